package trust

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
)

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join(patterns, "|") + `)$`)
}

var (
	// bookkeeping is what the server writes about an object, and is no setting.
	bookkeeping = anyOf(
		`\.(status|conditions|terminalCondition|etag|uid|generation|observedGeneration|updateTime|createTime)`,
		`\.(latest\w+Revision|trafficStatuses|instanceSplitStatuses)`,
		`\.metadata\.(resourceVersion|generation|uid|creationTimestamp)`,
		`.*\.run\.googleapis\.com/(operation-id|lastUpdatedTime)`,
		// Emptied, the list leaves the object through runshim and stays with upstream alone.
		`.*\.runshim/ignore`)

	// marks are what docs/rules.md says that runshim leaves live and upstream
	// alone removes.
	marks = anyOf(
		`\.(client|clientVersion|template\.revision|spec\.template\.metadata\.name)`,
		`.*\.(run\.googleapis\.com/client-(name|version)|client\.knative\.dev/(user-image|nonce))`,
		`.*\.labels\.(commit-sha|managed-by|gcb-[a-z-]+|delivery-pipeline-id|release-id|target-id|project-id|location)`,
		`.*template\.(metadata\.)?labels\.(team|goog-terraform-provisioned)`)

	generatedName = regexp.MustCompile(`^(app|web)-\d+$`)
	spellings     = map[string]string{"1000m": "1", "2000m": "2", "1024Mi": "1Gi"}
)

// liveSettings flattens an object to what it makes Cloud Run do. Variables,
// volumes and mounts go by name, as their order has no meaning.
func liveSettings(api *emulator.Emulator, ref emulator.Ref) map[string]string {
	settings := map[string]string{}
	var walk func(at string, v gjson.Result)
	walk = func(at string, v gjson.Result) {
		switch name := at[strings.LastIndex(at, ".")+1:]; {
		case bookkeeping.MatchString(at), marks.MatchString(at):
		case v.IsObject() || v.IsArray():
			byName := slices.Contains([]string{"env", "volumes", "volumeMounts"}, name)
			v.ForEach(func(key, value gjson.Result) bool {
				if byName {
					key = value.Get("name")
				}
				walk(at+"."+key.String(), value)
				return true
			})
		case name == "name" && generatedName.MatchString(v.String()):
		case spellings[v.String()] != "":
			settings[at] = spellings[v.String()]
		default:
			settings[at] = v.String()
		}
	}
	object, _ := api.Get(ref)
	walk("", gjson.ParseBytes(object))
	return settings
}

var (
	appImage  = anyOf(`.*containers\.0\.image`)
	deployVar = regexp.MustCompile(`^.*containers\.0\.env\.D\d\.`)
)

// withKept returns upstream's settings with the values that the model's ignore
// list keeps from the object as it was before the apply.
func (m *model) withKept(upstream, before map[string]string) map[string]string {
	keepsEnv := slices.Contains(m.Ignore, "env.D*")
	for at := range before {
		if variable := deployVar.FindString(at); keepsEnv && variable != "" {
			maps.DeleteFunc(upstream, func(at, _ string) bool { return strings.HasPrefix(at, variable) })
		}
	}
	for at, value := range before {
		if keepsEnv && deployVar.MatchString(at) || slices.Contains(m.Ignore, "image") && appImage.MatchString(at) {
			upstream[at] = value
		}
	}
	return upstream
}
