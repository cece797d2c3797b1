package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// containerPaths returns the path of each container in next.
func (c change) containerPaths() []cty.Path {
	if c.shape.spec == nil {
		return nil
	}
	list := c.shape.spec.GetAttr("containers")
	paths := make([]cty.Path, size(get(c.next, list)))
	for i := range paths {
		paths[i] = list.IndexInt(i)
	}
	return paths
}

// inContainers returns the path of a field in each container of next.
func (c change) inContainers(dotted string) []cty.Path {
	paths := c.containerPaths()
	for i, at := range paths {
		paths[i] = under(at, dotted)
	}
	return paths
}

// containersOf returns the containers of a state or configuration.
func (c change) containersOf(v cty.Value) []cty.Value {
	if c.shape.spec == nil {
		return nil
	}
	return items(get(v, c.shape.spec.GetAttr("containers")))
}

// A container is one of next's, with its twin in the prior state.
type container struct {
	at cty.Path
	// prior is absent for a new container.
	prior cty.Value
	// undecided is set while an unknown name leaves the twin open.
	undecided bool
}

// containers pairs the containers by name, and by position where one of the two
// has no name of its own.
func (c change) containers() []container {
	prior, next := c.containersOf(c.prior), c.declaredContainers()
	twins := pair(prior, next, func(p, _ cty.Value) bool { return nameOf(p) != "" })
	undecided := hasUnknownName(next)
	if !undecided {
		pairUnnamed(prior, next, twins)
	}
	out := make([]container, len(next))
	for i, at := range c.containerPaths() {
		out[i] = container{at: at, prior: absent, undecided: undecided && twins[i] == unpaired}
		if twins[i] != unpaired {
			out[i].prior = prior[twins[i]]
		}
	}
	return out
}

// declaredContainers returns next's containers under the names that the user
// gave: v1 fills in a missing name from whichever container had that position.
// Under ignore_changes, Apply's configuration may not describe next at all.
func (c change) declaredContainers() []cty.Value {
	next, config := c.containersOf(c.next), c.containersOf(c.config)
	describes := slices.EqualFunc(config, next, func(declared, planned cty.Value) bool {
		return nameOf(declared) == "" || nameOf(declared) == nameOf(planned)
	})
	if describes {
		return config
	}
	return next
}

// pairUnnamed pairs the containers that names left over. Where both sides have
// equally many it goes by their order, so that adding or removing a named
// sidecar ahead of an unnamed container does not swap the two.
func pairUnnamed(prior, next []cty.Value, twins []int) {
	unnamed := func(v cty.Value) bool { return nameOf(v) == "" || generatedFor(nameOf(v), attr(v, "image")) }
	join := func(p, n int) {
		// A generated name outlives the image that it was made from.
		leftOver := numbered.MatchString(nameOf(prior[p])) && !numbered.MatchString(nameOf(next[n]))
		if twins[n] == unpaired && !slices.Contains(twins, p) && (unnamed(prior[p]) || leftOver || nameOf(next[n]) == "") {
			twins[n] = p
		}
	}
	for _, onlyUnnamed := range []bool{true, false} {
		var priorLeft, nextLeft []int
		for p, v := range prior {
			if !slices.Contains(twins, p) && (!onlyUnnamed || unnamed(v)) {
				priorLeft = append(priorLeft, p)
			}
		}
		for n, v := range next {
			if twins[n] == unpaired && (!onlyUnnamed || nameOf(v) == "") {
				nextLeft = append(nextLeft, n)
			}
		}
		if len(priorLeft) == len(nextLeft) {
			for k := range nextLeft {
				join(priorLeft[k], nextLeft[k])
			}
		}
	}
	for i := range min(len(prior), len(next)) {
		join(i, i)
	}
}
