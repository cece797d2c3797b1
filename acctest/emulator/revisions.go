package emulator

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// revisions are an object's revisions, the latest last.
type revisions []revision

type revision struct {
	name     string
	template [sha256.Size]byte
}

func (r revisions) latest() string { return r[len(r)-1].name }

func (r revisions) index(name string) int {
	return slices.IndexFunc(r, func(other revision) bool { return other.name == name })
}

// nextName returns the name that the server or a deploy tool gives the next revision.
func (r revisions) nextName(ref Ref) string { return fmt.Sprintf("%s-%05d-rev", ref.Name, len(r)+1) }

// revise returns the revisions after a write of a template, given as JSON. An
// unchanged template makes no new revision, and a name serves one template only.
func (w write) revise(name string, template []byte) (revisions, error) {
	sum, err := fingerprint(template)
	if err != nil {
		return nil, err
	}
	all := w.previous.revisions
	if len(all) > 0 && all[len(all)-1].template == sum {
		return all, nil
	}
	if name != "" && !strings.HasPrefix(name, w.ref.Name+"-") {
		return nil, invalid("The revision name must begin with %q.", w.ref.Name+"-")
	}
	name = cmp.Or(name, all.nextName(w.ref))
	if i := all.index(name); i >= 0 {
		if all[i].template != sum {
			return nil, alreadyExists("Revision named %q with different configuration already exists.", name)
		}
		all = slices.Delete(slices.Clone(all), i, i+1)
	}
	return append(slices.Clip(all), revision{name, sum}), nil
}

// fingerprint ignores the order of env, which has no meaning between different names.
func fingerprint(template []byte) ([sha256.Size]byte, error) {
	var tree any
	if err := json.Unmarshal(template, &tree); err != nil {
		return [sha256.Size]byte{}, err
	}
	sortEnv(tree)
	canonical, err := json.Marshal(tree)
	return sha256.Sum256(canonical), err
}

func sortEnv(tree any) {
	switch node := tree.(type) {
	case []any:
		for _, child := range node {
			sortEnv(child)
		}
	case map[string]any:
		if env, ok := node["env"].([]any); ok {
			name := func(variable any) string {
				fields, _ := variable.(map[string]any)
				return fmt.Sprint(fields["name"])
			}
			slices.SortStableFunc(env, func(a, b any) int { return cmp.Compare(name(a), name(b)) })
			return
		}
		for _, child := range node {
			sortEnv(child)
		}
	}
}

// A share is one entry of a service's traffic or a pool's instance splits.
type share struct {
	revision string // empty for the latest
	percent  int64
}

func (r revisions) checkShares(shares []share) error {
	var total int64
	for _, s := range shares {
		if s.revision != "" && r.index(s.revision) < 0 {
			return invalid("Revision %q does not exist.", s.revision)
		}
		total += s.percent
	}
	if total != 100 {
		return invalid("The percentages add up to %d, not 100.", total)
	}
	return nil
}
