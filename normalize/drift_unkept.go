package normalize

import (
	"slices"
	"strings"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/rules"
	"runshim/normalize/value"
)

// unkept returns what the plan would be if no list kept anything, and ignore_changes did not keep
// the given paths. The rules have to go over it, since they were not asked about the kept values.
func (p *plan) unkept(ignored []value.Path) *value.Value {
	if !p.Decisions.HandOver(nil) && len(ignored) == 0 {
		return p.Next
	}
	d := cloudrun.Draft{Change: p.Change}
	d.Next, d.Decisions, d.AfterIgnoreChanges = p.beforeLists, merge.Decisions{}, p.Config
	if len(ignored) > 0 {
		for _, at := range ignored {
			d.Edit(IgnoreChanges, d.PutSetting(at, p.Config.At(at))...)
		}
		p.rules.Plan(rules.BeforeLists, &d)
	}
	p.rules.Plan(rules.AfterLists, &d)
	p.rules.Plan(rules.Last, &d)
	return d.Next
}

// ignoredPaths returns where ignore_changes has put a live value in place of the configured one.
func (p *plan) ignoredPaths() []value.Path {
	var paths []value.Path
	if p.Config == p.AfterIgnoreChanges {
		return nil
	}
	for _, at := range cloudrun.Layout.Changed(p.Config, p.AfterIgnoreChanges) {
		isCopyOfKeys := strings.HasPrefix(at.Attribute(), "effective_") || strings.HasPrefix(at.Attribute(), "terraform_")
		if at = p.wholeIfOneSided(at); !isCopyOfKeys && !p.isFilledIn(at) && !slices.ContainsFunc(paths, at.Equal) {
			paths = append(paths, at)
		}
	}
	return paths
}

// wholeIfOneSided returns the outermost block on the way to a path that is only configured or
// only live, or else the path. A block of unrelated settings that is only live is not one thing.
func (p *plan) wholeIfOneSided(at value.Path) value.Path {
	for end := 1; end < len(at); end++ {
		block := at[:end]
		configured, live := p.Config.At(block), p.AfterIgnoreChanges.At(block)
		role := cloudrun.Layout.RoleOf(block)
		if live == nil || configured == nil && role != value.Group && role != value.Loose {
			return block
		}
	}
	return at
}

// filledIn holds the values that upstream plans for attributes that the configuration omits.
// No rule knows them, since they make no diff. Under ignore_changes upstream is not asked.
var filledIn = map[string]string{
	"max_retries": "3", "cpu_idle": "true", "launch_stage": "GA",
	"timeout_seconds": "1", "period_seconds": "10", "failure_threshold": "3", "path": "/", "port": "8080",
}

func (p *plan) isFilledIn(at value.Path) bool {
	text, has := filledIn[at.Last().Name]
	return has && at.Last().Kind == value.Attr && p.Config.At(at).IsNull() && p.State.At(at).Text() == text
}

// overlap reports whether one path leads to the other, or both are the same.
func overlap(a, b value.Path) bool {
	shared := min(len(a), len(b))
	return a[:shared].Equal(b[:shared])
}
