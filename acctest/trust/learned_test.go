package trust

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"runshim/acctest/emulator"
	"runshim/acctest/plantext"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

var resourceTypes = map[emulator.Kind]string{
	emulator.Service:    "google_cloud_run_v2_service",
	emulator.Job:        "google_cloud_run_v2_job",
	emulator.WorkerPool: "google_cloud_run_v2_worker_pool",
	emulator.ServiceV1:  "google_cloud_run_service",
}

// An addition is a value that the server fills in, and another for someone to set.
type addition struct{ path, filled, edited string }

// TestLearningFromUpstreamsSchema has the server fill in a field of each of many
// resources, drawn from upstream's schema. No table of runshim's knows them.
func TestLearningFromUpstreamsSchema(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(t *testing.T, seed int) {
		w, random := newWorkspace(t, setups[seed%len(setups)]), rand.New(rand.NewPCG(uint64(seed), 1))
		w.Emulator.SetOptions(servers[seed%len(servers)])
		schemas := w.resourceSchemas()
		var models []*model
		drawn := map[emulator.Ref]addition{}
		for _, kind := range slices.Sorted(maps.Keys(resourceTypes)) {
			for i := 0; i < 6 && schemas[resourceTypes[kind]] != nil; i++ {
				m := &model{Ref: emulator.Ref{Kind: kind, Name: fmt.Sprint(kind, "-", i)}, Image: "app:1", Memory: "1Gi", Stage: "GA", Min: 1}
				a := pick(random, additions(schemas[resourceTypes[kind]].Block, "", kind)...)
				w.Emulator.Alter(m.Ref, emulator.Alteration{Action: emulator.Fill, Path: a.path, JSON: a.filled})
				models, drawn[m.Ref] = append(models, m), a
			}
		}
		configuration, err := render(models, 0, true)
		rt.Must(t, err)
		w.configure(configuration)
		w.must(rig.Runshim, "apply", "-auto-approve")
		if shown := plantext.Parse(w.must(rig.Upstream, "plan")); len(shown) < len(models)/2 {
			t.Errorf("upstream alone shows only %d of the %d additions", len(shown), len(models))
		}
		for ref := range drawn {
			rt.Must(t, w.Emulator.Deploy(emulator.CloudBuild, ref))
		}
		w.must(rig.Runshim, "plan", "-detailed-exitcode")

		for ref, a := range drawn {
			rt.Must(t, w.Emulator.Edit(ref, emulator.Change{Path: a.path, JSON: a.edited}))
		}
		alone, shimmed := w.must(rig.Upstream, "plan"), w.must(rig.Runshim, "plan")
		shows := regexp.MustCompile(`(?i)edited|4242`)
		if got, want := len(shows.FindAllString(shimmed, -1)), len(shows.FindAllString(alone, -1)); got != want || want < len(models)/2 {
			t.Errorf("runshim shows %d edits and upstream alone %d, of %v:\n%s", got, want, drawn, shimmed)
		}
	})
}

func (w workspace) resourceSchemas() map[string]*tfjson.Schema {
	w.configure("")
	result := w.On(rig.Upstream).TF(0, "providers", "schema", "-json")
	var schemas tfjson.ProviderSchemas
	rt.Must(w.T, json.Unmarshal([]byte(result.Stdout), &schemas))
	return schemas.Schemas[w.Registry()+"/hashicorp/google"].ResourceSchemas
}

var (
	// notFree are attributes that the API lacks or gives a meaning, marks that anyone may set,
	// and settings of access, which are never learned.
	notFree = anyOf(`name|id|project|location|namespace|deletion_.*|client.*|revision|timeouts?|.*_duration|env|volumes?(_mounts)?|traffic|instance_splits|ports|.*_probe|depends_on`,
		`custom_audiences|binary_authorization|service_account.*|encryption_key|vpc_access`)
	wordPart = regexp.MustCompile(`_[a-z]`)
)

// additions returns one for each attribute of a block that takes any text, number or key.
func additions(block *tfjson.SchemaBlock, at string, kind emulator.Kind) []addition {
	inAPI := func(name string) string {
		if at+name == "template" && kind == emulator.ServiceV1 {
			return "spec.template"
		}
		return at + wordPart.ReplaceAllStringFunc(name, func(part string) string { return strings.ToUpper(part[1:]) })
	}
	var all []addition
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		switch attr := block.Attributes[name]; {
		case attr.Computed || attr.Required || notFree.MatchString(name) || strings.Contains(attr.Description, "Possible values"):
		case attr.AttributeType == cty.String:
			all = append(all, addition{inAPI(name), `"filled"`, `"edited"`})
		case attr.AttributeType == cty.Number:
			all = append(all, addition{inAPI(name), `3`, `4242`})
		case attr.AttributeType.IsMapType():
			all = append(all, addition{inAPI(name) + ".added", `"filled"`, `"edited"`})
		case attr.AttributeType.IsListType():
			all = append(all, addition{inAPI(name), `["filled"]`, `["edited"]`})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		switch nested := block.NestedBlocks[name]; {
		case notFree.MatchString(name):
		case nested.MaxItems == 1 || name == "spec":
			all = append(all, additions(nested.Block, inAPI(name)+".", kind)...)
		default:
			all = append(all, additions(nested.Block, inAPI(name)+".0.", kind)...)
		}
	}
	return all
}
