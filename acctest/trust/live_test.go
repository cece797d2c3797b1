package trust

import (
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
		`.*[./]lastModifier`,
		// Emptied, the list leaves the object through runshim and stays with upstream alone.
		`.*\.runshim/(allow|share|ignore)`)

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
	object, _ := api.Get(ref)
	return settingsOf(object)
}

// sentSettings flattens the last write of an object among requests. It returns nil if there is none.
func sentSettings(requests []emulator.Request, ref emulator.Ref) map[string]string {
	for _, request := range slices.Backward(requests) {
		if request.IsWrite() && request.Ref.Name == ref.Name {
			return settingsOf(request.Body)
		}
	}
	return nil
}

func settingsOf(object []byte) map[string]string {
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
		case slices.Contains([]string{"", "0", "false"}, v.String()) && name != "maxRetries":
		case name == "name" && generatedName.MatchString(v.String()):
		case spellings[v.String()] != "":
			settings[at] = spellings[v.String()]
		default:
			settings[at] = v.String()
		}
	}
	walk("", gjson.ParseBytes(object))
	return settings
}
