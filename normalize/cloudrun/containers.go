package cloudrun

import (
	"regexp"
	"slices"
	"strings"

	"runshim/normalize/value"
)

var numbered = regexp.MustCompile(`^(.+)-\d+$`)

// IsNumbered reports whether a name ends in a dash and digits, as a generated one does.
func IsNumbered(name string) bool { return numbered.MatchString(name) }

// BaseName returns app for example.com/team/app:2.
func BaseName(image string) string {
	base, _, _ := strings.Cut(image, "@")
	base, _, _ = strings.Cut(base[strings.LastIndex(base, "/")+1:], ":")
	return base
}

// IsGeneratedName reports whether a deploy of the image could have given a
// container this name. The console starts a service from an image named placeholder.
func IsGeneratedName(name, image string) bool {
	parts := numbered.FindStringSubmatch(name)
	return parts != nil && (parts[1] == BaseName(image) || parts[1] == "placeholder")
}

// A container is what pairing needs to know of one.
type container struct {
	key, name, image string
	// takesPort says that it gets the requests. openPort and openImage say that those are known only at apply.
	takesPort, openPort, openImage bool
}

func (c container) isUnnamed() bool { return c.name == "" || IsGeneratedName(c.name, c.image) }

func (s *Shape) containersIn(resource *value.Value) []container {
	list := s.ContainersOf(resource).Parts()
	containers := make([]container, len(list))
	for i, c := range list {
		ports, image := c.Get("ports"), c.Get("image")
		containers[i] = container{c.Key(), c.Name(), image.Text(), s.Serves && (ports.Len() > 0 || len(list) == 1), !ports.IsKnown(), !image.IsKnown()}
	}
	return containers
}

func keysOfContainers(containers []container) []string {
	keys := make([]string, len(containers))
	for i, c := range containers {
		keys[i] = c.key
	}
	return keys
}

// ContainerKeysOf returns the key of each of a resource's containers.
func (s *Shape) ContainerKeysOf(resource *value.Value) []string {
	return keysOfContainers(s.containersIn(resource))
}

// withContainerKeys returns a resource whose first containers have the keys.
func (s *Shape) withContainerKeys(resource *value.Value, keys []string) *value.Value {
	list := s.ContainersOf(resource)
	containers := slices.Clone(list.Parts())
	for i := range min(len(containers), len(keys)) {
		containers[i] = containers[i].WithKey(keys[i])
	}
	if slices.Equal(containers, list.Parts()) {
		return resource
	}
	return resource.With(s.Containers(), list.WithParts(containers))
}

// A pairing finds each old container's twin: the current container that it has become.
type pairing struct {
	// old and now hold those that have no twin yet.
	old, now []*container
	// twins holds the key of each old one's twin.
	twins map[*container]string
}

// keysAfter returns, for each old container, the key of its twin among the current
// ones, or else a key that is not among theirs. If a pair depends on a value that is
// known only at apply, the current ones that it leaves open get unknown keys.
func keysAfter(old, now []container) []string {
	p := pairing{twins: map[*container]string{}}
	for i := range old {
		p.old = append(p.old, &old[i])
	}
	for i := range now {
		p.now = append(p.now, &now[i])
	}
	p.join(func(o, n *container) bool { return n.name != "" && o.name == n.name })
	if !slices.ContainsFunc(p.now, func(n *container) bool { return value.IsUnknownKey(n.key) }) && !p.joinLeftovers() {
		for i, n := range p.now {
			n.key = value.UnknownKey(len(now) + i)
		}
	}
	keys := make([]string, len(old))
	for i := range old {
		if keys[i] = p.twins[&old[i]]; keys[i] != "" {
			continue
		}
		if keys[i] = old[i].name; keys[i] == "" || slices.Contains(keysOfContainers(now), keys[i]) {
			keys[i] = value.UnnamedKey(len(now) + i)
		}
	}
	return keys
}

// joinLeftovers pairs what names did not, and reports whether it had all the values
// that it needs. Containers that it leaves unpaired have more than one reading.
func (p *pairing) joinLeftovers() bool {
	anyTwo := func(_, _ *container) bool { return true }
	bothUnnamed := func(o, n *container) bool { return o.isUnnamed() && n.name == "" }
	// A generated name outlives the image that it was made from.
	eitherUnnamed := func(o, n *container) bool { return o.name == "" || n.name == "" || IsNumbered(o.name) }
	if p.join(anyTwo); len(p.old) == 0 || len(p.now) == 0 {
		return true
	}
	// An unnamed container that gains a sidecar may keep its port or hand it over, so its image comes first.
	byImage := !p.fitInOrder(bothUnnamed)
	if slices.ContainsFunc(p.now, func(n *container) bool { return n.openPort || n.openImage && byImage }) {
		return false
	}
	p.join(func(o, n *container) bool {
		return byImage && eitherUnnamed(o, n) && n.image != "" && (BaseName(o.image) == BaseName(n.image) || IsGeneratedName(o.name, n.image))
	})
	p.join(func(o, n *container) bool { return o.takesPort && n.takesPort })
	p.join(bothUnnamed)
	for p.fitInOrder(eitherUnnamed) && len(p.old) > 0 {
		p.pair(0, 0)
	}
	p.join(anyTwo)
	return true
}

// join pairs each two containers that pass a test with each other and with no third.
func (p *pairing) join(alike func(o, n *container) bool) {
	for _, n := range slices.Clone(p.now) {
		olds := slices.DeleteFunc(slices.Clone(p.old), func(o *container) bool { return !alike(o, n) })
		if len(olds) == 1 && !slices.ContainsFunc(p.now, func(other *container) bool { return other != n && alike(olds[0], other) }) {
			p.pair(slices.Index(p.old, olds[0]), slices.Index(p.now, n))
		}
	}
}

// fitInOrder reports whether equally many are left, and each passes a test with the one in its place.
func (p *pairing) fitInOrder(alike func(o, n *container) bool) bool {
	return slices.EqualFunc(p.old, p.now, alike)
}

func (p *pairing) pair(o, n int) {
	p.twins[p.old[o]] = p.now[n].key
	p.old, p.now = slices.Delete(p.old, o, o+1), slices.Delete(p.now, n, n+1)
}
