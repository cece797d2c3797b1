package trust

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"text/template"

	"runshim/acctest/emulator"
)

// A model is the configuration of one resource in the differential test.
type model struct {
	Ref emulator.Ref

	Image, CPU, Memory, Stage, Team, Tier string
	Min, Max                              int
	Env                                   []variable
	Args, Volumes                         []string
	Sidecar, MountsSQL, Order             bool
	// Named gives the application's container its name also while it has no sidecar.
	Named bool
	// ImageList and EnvList name the kind of list that has image and env.D*, if any.
	// An image is always on one: otherwise a deploy would stop the plan.
	ImageList, EnvList string
	// Annotated puts the lists in the resource's annotations, in place of the provider's block.
	Annotated bool
	// applied holds what was declared of those fields when Terraform last wrote, and written their settings.
	applied map[string]string
	written map[string]map[string]string
	// Late names the values that the side with runshim learns only at apply.
	Late []string
}

type variable struct {
	Name, Value string
	Secret      bool
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// some returns a random selection in a random order.
func some(r *rand.Rand, choices ...string) []string {
	r.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return choices[:r.IntN(len(choices)+1)]
}

// edits are what a user may do to a configuration.
var edits = []func(*model, *rand.Rand){
	editImage,
	func(m *model, r *rand.Rand) { m.CPU = pick(r, "", "1", "2", "2000m") },
	func(m *model, r *rand.Rand) { m.Memory = pick(r, "512Mi", "1Gi", "1024Mi", "1G") },
	func(m *model, r *rand.Rand) { m.Stage = pick(r, "BETA", "GA") },
	func(m *model, r *rand.Rand) { m.Team = pick(r, "", "red", "blue") },
	func(m *model, r *rand.Rand) { m.Tier = pick(r, "", "front", "back") },
	func(m *model, r *rand.Rand) { m.Min, m.Max = r.IntN(3), pick(r, 0, 7, 100) },
	func(m *model, r *rand.Rand) { m.Args = some(r, "serve", "-v", "-q") },
	func(m *model, r *rand.Rand) { m.Volumes = some(r, "cloudsql", "website", "logs") },
	func(m *model, r *rand.Rand) { m.MountsSQL = r.IntN(2) == 0 },
	editSidecar,
	func(m *model, r *rand.Rand) { m.Order = r.IntN(2) == 0 },
	func(m *model, r *rand.Rand) { m.ImageList = pick(r, "enforce", "enforce", "share", "share", "ignore") },
	func(m *model, r *rand.Rand) { m.EnvList = pick(r, "", "allow", "share", "ignore") },
	editImage, editEnv, editEnv, editEnv, editEnv, editEnv,
}

func editImage(m *model, r *rand.Rand) { m.Image = pick(r, "app:1", "app:2", "web:1") }

// editSidecar leaves a name or a port to tell the application from its sidecar. With neither, runshim may stop.
func editSidecar(m *model, r *rand.Rand) {
	m.Sidecar = r.IntN(3) == 0 && (m.Named || m.Ref.Kind == emulator.Service || m.Ref.Kind == emulator.ServiceV1)
}

func editEnv(m *model, r *rand.Rand) {
	name := pick(r, "A", "B", "C", "D1", "D1", "D2")
	m.Env = slices.DeleteFunc(m.Env, func(v variable) bool { return v.Name == name })
	if r.IntN(4) > 0 {
		m.Env = slices.Insert(m.Env, r.IntN(len(m.Env)+1), variable{name, pick(r, "1", "2"), r.IntN(3) == 0})
	}
}

func newModel(ref emulator.Ref, r *rand.Rand) *model {
	m := &model{Ref: ref, Named: r.IntN(2) == 0}
	for _, edit := range edits {
		edit(m, r)
	}
	return m
}

func (m *model) edit(r *rand.Rand) {
	for range r.IntN(5) {
		pick(r, edits...)(m, r)
	}
	m.Late = nil
	if r.IntN(3) == 0 {
		m.Late = some(r, "image", "memory", "value", "name", "volume", "team")
	}
}

// A deploy is an outside process's change.
type deploy struct {
	tool    emulator.Tool
	changes []emulator.Change
}

// deploy changes fields that a pipeline may own and others. Where a plan has been
// saved, it changes only what that plan must leave to it.
func (m *model) deploy(r *rand.Rand, live map[string]string, afterPlan bool) deploy {
	d := deploy{tool: pick(r, emulator.Gcloud, emulator.Console, emulator.GitHubAction, emulator.CloudBuild, emulator.CloudDeploy)}
	change := func(field string, values ...string) {
		value := pick(r, values...)
		if r.IntN(2) == 0 && (!afterPlan || m.keepsLive(field, value != "") && !m.unsettles(field, value, live)) {
			d.changes = append(d.changes, emulator.Change{Path: field, JSON: value})
		}
	}
	// The base name stays, as in a pipeline.
	change("image", `"example.com/app:7"`, `"example.com/app:8"`)
	for _, variable := range []string{"env.D1", "env.D2"} {
		change(variable, `"deployed"`, `"again"`, ``)
	}
	change("env.STRAY", `"x"`)
	change("template.label.stray", `"x"`)
	return d
}

// unsettles reports whether a deploy of a value leaves a harmless update for the next plan. A declared
// variable that comes back is last in a list, and a deletion that catches up with the user's is recorded.
func (m *model) unsettles(field, value string, live map[string]string) bool {
	if m.declared()[field] != "" {
		return len(partOf(live, field)) == 0
	}
	return m.applied[field] != "" && value == ""
}

// A view is a model as one side sees it.
type view struct {
	*model
	Shimmed bool
}

// Value quotes a value, and hides it until apply if it is one of the late ones.
func (v view) Value(kind, value string) string {
	if v.Shimmed && slices.Contains(v.Late, kind) {
		return fmt.Sprintf(`"${substr(terraform_data.step.output, 0, 0)}%s"`, value)
	}
	return fmt.Sprintf("%q", value)
}

func (v view) V1() bool { return v.Ref.Kind == emulator.ServiceV1 }

// List returns the value of the annotation for one kind of list.
func (v view) List(kind string) string { return strings.Join(v.fieldsOn(kind), ", ") }

func (m *model) fieldsOn(kind string) []string {
	var fields []string
	for field, listed := range map[string]bool{"image": m.ImageList == kind, "env.D*": m.EnvList == kind, "order": m.Order && kind == "ignore"} {
		if listed {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return fields
}

// blockOf returns the content of a runshim block that gives each model its lists.
func blockOf(models []*model) string {
	var b strings.Builder
	for _, m := range models {
		for _, kind := range []string{"allow", "share", "ignore", "enforce"} {
			if fields := m.fieldsOn(kind); len(fields) > 0 {
				fmt.Fprintf(&b, "%s {\n  names  = [%q]\n  fields = [\"%s\"]\n}\n", kind, m.Ref.Name, strings.Join(fields, `", "`))
			}
		}
	}
	return b.String()
}

var hcl = template.Must(template.ParseFiles("testdata/model.tf.tmpl"))

func render(models []*model, step int, shimmed bool) (string, error) {
	var b strings.Builder
	fmt.Fprintf(&b, "resource \"terraform_data\" \"step\" {\n  input = \"%d\"\n}\n", step)
	for _, m := range models {
		if err := hcl.ExecuteTemplate(&b, string(m.Ref.Kind), view{m, shimmed}); err != nil {
			return "", err
		}
	}
	return b.String(), nil
}
