package normalize

import (
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

var serverDefaults = Rule{
	Name:    "server-defaults",
	Summary: "Defaults that the server filled in for omitted fields",
	Doc: "A field keeps its live value while the configuration omits it and that value is the server's default:\n\n" +
		"| Field | Default |\n|---|---|\n" +
		"| limits, each key on its own | `cpu` `1000m`; `memory` `512Mi`, on v1 also `256M` |\n" +
		"| maximum instances (`max_instance_count`, `maxScale`) | 100, on v1 also 1000 |\n" +
		"| `scaling_mode` | `AUTOMATIC` on a service, `MANUAL` on a pool; configuring it where the server returns none is no change either |\n" +
		"| a `scaling` block | all zeros |\n" +
		"| service account | the project's default compute account |\n" +
		"| service | timeout 300 s, concurrency 80, port `http1` 8080, the TCP startup probe, ingress all, all traffic to the latest revision |\n" +
		"| job | 1 task, timeout 600 s, second-generation environment |\n\n" +
		"Still shows: the removal of any other value, such as `cpu = \"2\"` or `max_instance_count = 7`; and a " +
		"maximum that a quota holds below 100, which is best written into the configuration.",
	plan: []step{planFieldDefaults, planDefaultLimits, planDefaultAccount, planScalingMode, planDefaultBlocks},
}

// A fieldDefault lists the values that the server gives an omitted field.
type fieldDefault struct {
	at     cty.Path
	values []string
}

// keepDefault keeps the prior value of an omitted field, if it is the default.
// The API reads a zero as omitted.
func (c change) keepDefault(at cty.Path, isDefault func(live string) bool) []edit {
	if isEmpty(get(c.next, at)) && isDefault(text(get(c.prior, at))) {
		return []edit{c.keep(at)}
	}
	return nil
}

func planFieldDefaults(c change) []edit {
	defaults := slices.Clone(c.shape.defaults)
	if c.shape.serves {
		for _, at := range c.inContainers("ports.0") {
			if present(get(c.next, at)) {
				defaults = append(defaults,
					fieldDefault{at.GetAttr("name"), []string{"http1"}},
					fieldDefault{at.GetAttr("container_port"), []string{"8080"}})
			}
		}
	}
	var edits []edit
	for _, d := range defaults {
		edits = append(edits, c.keepDefault(d.at, func(live string) bool { return slices.Contains(d.values, live) })...)
	}
	return edits
}

func planDefaultLimits(c change) []edit {
	anyOf := func(defaults ...string) func(string) bool {
		return func(live string) bool {
			return slices.ContainsFunc(defaults, func(d string) bool { return sameQuantity(d, live) })
		}
	}
	var edits []edit
	for _, at := range c.inContainers("resources.0.limits") {
		edits = append(edits, c.keepDefault(at.IndexString("cpu"), anyOf("1000m"))...)
		edits = append(edits, c.keepDefault(at.IndexString("memory"), anyOf(c.shape.memory...))...)
	}
	return edits
}

var (
	computeAccount = regexp.MustCompile(`^(\d+)-compute@developer\.gserviceaccount\.com$`)
	projectInLink  = regexp.MustCompile(`/namespaces/(\d+)/`)
)

func planDefaultAccount(c change) []edit {
	if c.shape.spec == nil {
		return nil
	}
	// Another project's compute account is no default. Only v1 tells the
	// project's number.
	project := projectInLink.FindStringSubmatch(text(get(c.prior, c.shape.metadata.GetAttr("self_link"))))
	isDefault := func(live string) bool {
		account := computeAccount.FindStringSubmatch(live)
		return account != nil && (project == nil || project[1] == account[1])
	}
	return append(
		c.keepDefault(c.shape.spec.GetAttr("service_account"), isDefault),
		c.keepDefault(c.shape.spec.GetAttr("service_account_name"), isDefault)...)
}

func planScalingMode(c change) []edit {
	at := path("scaling.0.scaling_mode")
	prior, next := get(c.prior, at), get(c.next, at)
	isDefault := func(mode cty.Value) bool { return isEmpty(mode) || text(mode) == c.shape.scalingMode }
	if present(get(c.prior, at[:2])) && text(prior) != text(next) && isDefault(prior) && isDefault(next) {
		return []edit{c.keep(at)}
	}
	return nil
}

// planDefaultBlocks keeps a whole omitted block in which all is as the server
// would put it back.
func planDefaultBlocks(c change) []edit {
	var edits []edit
	keep := func(at cty.Path, isDefault func(block cty.Value) bool) {
		if prior := items(get(c.prior, at)); len(prior) == 1 && isEmpty(get(c.next, at)) && isDefault(prior[0]) {
			edits = append(edits, c.keep(at))
		}
	}
	for _, at := range c.shape.scaling {
		keep(at, holds(nil))
	}
	if !c.shape.serves {
		return edits
	}
	keep(c.shape.template.GetAttr("metadata"), func(block cty.Value) bool { return equivalent(block, blank(block)) })
	keep(c.shape.traffic, holds(map[string]string{
		"percent": "100", "latest_revision": anything, "type": "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST",
	}))
	// Among several containers, the port says which one takes requests.
	if containers := c.containerPaths(); len(containers) == 1 {
		keep(containers[0].GetAttr("ports"), holds(map[string]string{"name": "http1", "container_port": "8080"}))
		keep(containers[0].GetAttr("startup_probe"), func(probe cty.Value) bool {
			onOwnPort := equivalent(get(probe, path("tcp_socket.0.port")), get(c.prior, under(containers[0], "ports.0.container_port")))
			return onOwnPort && holds(map[string]string{
				"timeout_seconds": "240", "period_seconds": "240", "failure_threshold": "1", "tcp_socket": anything,
			})(probe)
		})
	}
	return edits
}

// anything stands for a value that is not empty.
const anything = "*"

// holds tests that a block's attributes have the given values, and that the
// others are empty.
func holds(want map[string]string) func(cty.Value) bool {
	return func(block cty.Value) bool {
		for name, value := range block.AsValueMap() {
			wanted, listed := want[name]
			if listed == isEmpty(value) || listed && wanted != anything && wanted != text(value) {
				return false
			}
		}
		return true
	}
}
