package anytype

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	tfjson "github.com/hashicorp/terraform-json"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
	"runshim/normalize"
)

const (
	// unsplitUpstream keeps labels in one attribute, and has no default labels.
	unsplitUpstream = "4.84.0"
	providerFile    = "provider.tf.json"
)

var seed = flag.Uint64("seed", 1, "the seed of the random types, paths and values")

// onFramework are the types that upstream 7 builds on the plugin framework.
var onFramework = []string{"google_storage_notification", "google_apigee_keystores_aliases_key_cert_file"}

// pathsAsSet is for the paths that force a replacement, which Terraform prints in no fixed order.
var pathsAsSet = cmp.FilterPath(func(at cmp.Path) bool { return at.Last().String() == ".ReplacePaths" },
	cmpopts.SortSlices(func(a, b any) bool { return fmt.Sprint(a) < fmt.Sprint(b) }))

// Terraform's own ignore_changes is the oracle: from one state and configuration, a
// list through runshim must plan what ignore_changes plans with upstream alone.
func TestAListPlansWhatIgnoreChangesPlans(t *testing.T) {
	t.Parallel()
	setups, drawn, needed := []rig.Setup{{CLI: tools.Terraform115, Upstream: tools.LatestUpstream}}, 20, 8
	if !testing.Short() {
		setups = append(setups, rig.Setup{CLI: tools.OpenTofu111, Upstream: "5.42.0"}, rig.Setup{CLI: tools.Terraform15, Upstream: unsplitUpstream})
		drawn, needed = 130, 50
	}
	for i, setup := range setups {
		t.Run(fmt.Sprint(setup.CLI, "/", setup.Upstream), func(t *testing.T) {
			t.Parallel()
			setup.Plain = true
			r := newRoot(t, setup)
			provider := object{}
			if setup.Upstream != unsplitUpstream {
				// No state has this label, so the copies of the labels differ too.
				provider["default_labels"] = object{"team": "web"}
			}
			r.writeJSON(providerFile, object{"provider": object{"google": provider}})
			samples := r.planAlone(r.draw(generator{rand.New(rand.NewPCG(*seed, uint64(i)))}, drawn), false)
			unlisted := r.changes(rig.Upstream)
			samples = r.planAlone(samples, true)
			want := r.changes(rig.Upstream)

			r.configure(samples, false)
			provider["runshim"] = object{"ignore": listsOf(samples)}
			r.writeJSON(providerFile, object{"provider": object{"google": provider}})
			r.On(rig.Runshim).TF(0, "plan", "-refresh=false", "-out=tfplan")
			got := r.changes(rig.Runshim)

			types, mattered, actions := map[string]bool{}, map[string]bool{}, map[string]int{}
			for _, s := range samples {
				address := s.address()
				if diff := cmp.Diff(want[address], got[address], pathsAsSet); diff != "" || got[address] == nil {
					t.Errorf("%s with %q (-ignore_changes +list):\n%s", address, fieldsOf(s), diff)
				}
				if types[s.resourceType] = true; !cmp.Equal(want[address], unlisted[address], pathsAsSet) {
					mattered[s.resourceType] = true
				}
				actions[fmt.Sprint(unlisted[address].Actions, " to ", want[address].Actions)]++
			}
			t.Logf("compared %d resources of %d types; ignoring made a difference in %d types; actions: %v", len(samples), len(types), len(mattered), actions)
			if len(mattered) < needed {
				t.Errorf("ignoring made a difference in only %d types, want %d", len(mattered), needed)
			}
		})
	}
}

// draw returns samples of random types.
func (r root) draw(g generator, types int) []sample {
	r.write("main.tf", `resource "terraform_data" "later" { input = { key = "value" } }`)
	var schemas tfjson.ProviderSchemas
	rt.Must(r.T, json.Unmarshal([]byte(r.On(rig.Upstream).TF(0, "providers", "schema", "-json").Stdout), &schemas))
	resources := schemas.Schemas[r.Registry()+"/hashicorp/google"].ResourceSchemas
	// The many IAM types are all alike.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(resources)), func(name string) bool {
		return slices.Contains(normalize.Types(), name) || slices.Contains(onFramework, name) || strings.Contains(name, "_iam_")
	})
	var samples []sample
	for _, i := range g.Perm(len(names))[:types] {
		samples = append(samples, g.samples(names[i], resources[names[i]])...)
	}
	return samples
}

// planAlone drops the samples that upstream refuses, as it does many a random
// value, until it can plan the rest. It leaves that plan in tfplan.
func (r root) planAlone(samples []sample, ignoreChanges bool) []sample {
	for {
		r.configure(samples, ignoreChanges)
		result, err := r.Run(r.T.Context(), rig.Upstream, "plan", "-refresh=false", "-out=tfplan", "-json")
		if rt.Must(r.T, err); result.ExitCode == 0 {
			return samples
		}
		before := len(samples)
		for line := range strings.Lines(result.Stdout) {
			var message struct{ Diagnostic tfjson.Diagnostic }
			if json.Unmarshal([]byte(line), &message) == nil && message.Diagnostic.Severity == tfjson.DiagnosticSeverityError && message.Diagnostic.Range != nil {
				samples = slices.DeleteFunc(samples, func(s sample) bool { return s.address()+".tf.json" == message.Diagnostic.Range.Filename })
			}
		}
		if len(samples) == before || strings.Contains(result.Output(), "panic:") {
			r.T.Fatalf("upstream alone cannot plan:\n%.3000s", result.Stderr+result.Stdout)
		}
	}
}

// configure writes the state, and a file for each sample.
func (r root) configure(samples []sample, ignoreChanges bool) {
	old, _ := filepath.Glob(filepath.Join(r.Dir, "google_*.tf.json"))
	for _, path := range old {
		rt.Must(r.T, os.Remove(path))
	}
	var state []stored
	for _, s := range samples {
		config := maps.Clone(s.config)
		if ignoreChanges {
			config["lifecycle"] = lifecycleOf(s)
		}
		r.writeJSON(s.address()+".tf.json", object{"resource": object{s.resourceType: object{s.name: config}}})
		if s.attributes != nil {
			state = append(state, s.stored)
		}
	}
	r.writeState(state...)
}

func lifecycleOf(s sample) object {
	if s.list == nil {
		return object{"ignore_changes": "all"}
	}
	var entries []string
	for _, l := range s.list {
		entries = append(entries, l.entries...)
	}
	return object{"ignore_changes": entries}
}

func fieldsOf(s sample) []string {
	if s.list == nil {
		return []string{"*"}
	}
	var fields []string
	for _, l := range s.list {
		fields = append(fields, l.field)
	}
	return fields
}

// listsOf returns an ignore block for each type.
func listsOf(samples []sample) []object {
	var lists []object
	for _, s := range slices.CompactFunc(slices.Clone(samples), func(a, b sample) bool { return a.resourceType == b.resourceType }) {
		lists = append(lists, object{"types": []string{s.resourceType}, "fields": fieldsOf(s)})
	}
	return lists
}
