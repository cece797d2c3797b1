package model

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var numbered = regexp.MustCompile(`^(.+)-\d+$`)

// IsNumbered reports whether a name ends as generated ones do: app-1.
func IsNumbered(name string) bool { return numbered.MatchString(name) }

// IsGeneratedName reports whether a deploy of the image could have given a
// container this name. The console starts a service from an image named placeholder.
func IsGeneratedName(name, image string) bool {
	base, _, _ := strings.Cut(image, "@")
	base, _, _ = strings.Cut(base[strings.LastIndex(base, "/")+1:], ":")
	parts := numbered.FindStringSubmatch(name)
	return parts != nil && (parts[1] == base || parts[1] == "placeholder")
}

// A namedImage is what pairing needs to know of a container.
type namedImage struct{ name, image string }

func (c namedImage) isUnnamed() bool { return c.name == "" || IsGeneratedName(c.name, c.image) }

// nameInKey returns the configured name of the container with a key.
func nameInKey(key string) string {
	if IsUnknownKey(key) || strings.HasPrefix(key, unnamedPrefix) {
		return ""
	}
	return key
}

// ContainerKeys returns the keys of a resource's containers.
func (s *Shape) ContainerKeys(resource *Value) []string {
	var keys []string
	for _, container := range s.ContainersOf(resource).Parts() {
		keys = append(keys, container.key)
	}
	return keys
}

// WithContainerKeys returns a resource in which each container has the key of
// its twin among keys. The others get keys that are not among those.
func (s *Shape) WithContainerKeys(resource *Value, keys []string) *Value {
	list := s.ContainersOf(resource)
	containers := make([]namedImage, list.Len())
	for i, container := range list.Parts() {
		containers[i] = namedImage{container.Name(), container.Get("image").Text()}
	}
	return s.rekeyed(resource, twinKeys(containers, keys))
}

// RenameContainers returns, for each of the old keys, the key that its
// container has now.
func RenameContainers(old, now []string) []string {
	containers := make([]namedImage, len(old))
	for i, key := range old {
		containers[i].name = nameInKey(key)
	}
	return twinKeys(containers, now)
}

func (s *Shape) rekeyed(resource *Value, keys []string) *Value {
	if slices.Equal(s.ContainerKeys(resource), keys) {
		return resource
	}
	list := s.ContainersOf(resource)
	containers := make([]*Value, len(keys))
	for i, key := range keys {
		containers[i] = list.parts[i].WithKey(key)
	}
	return resource.With(s.Containers(), list.WithParts(containers), nil)
}

// twinKeys pairs containers with keys by name, and by position where one of the
// two has no name of its own. While a name is unknown, only names count.
func twinKeys(containers []namedImage, keys []string) []string {
	twins := slices.Repeat([]int{Unpaired}, len(keys))
	for n, key := range keys {
		for p, container := range containers {
			if twins[n] == Unpaired && container.name == key && !slices.Contains(twins, p) {
				twins[n] = p
			}
		}
	}
	if !slices.ContainsFunc(keys, IsUnknownKey) {
		pairUnnamed(containers, keys, twins)
	}
	out := make([]string, len(containers))
	for p, container := range containers {
		switch n := slices.Index(twins, p); {
		case n >= 0:
			out[p] = keys[n]
		case container.name != "":
			out[p] = container.name
		default:
			out[p] = unnamedPrefix + strconv.Itoa(len(keys)+p)
		}
	}
	return out
}

// pairUnnamed pairs the containers that names left over. Where both sides have
// equally many it goes by their order, so that adding or removing a named
// sidecar ahead of an unnamed container does not swap the two.
func pairUnnamed(containers []namedImage, keys []string, twins []int) {
	join := func(p, n int) {
		name := nameInKey(keys[n])
		// A generated name outlives the image that it was made from.
		leftOver := IsNumbered(containers[p].name) && !IsNumbered(name)
		if twins[n] == Unpaired && !slices.Contains(twins, p) && (containers[p].isUnnamed() || leftOver || name == "") {
			twins[n] = p
		}
	}
	for _, onlyUnnamed := range []bool{true, false} {
		var containersLeft, keysLeft []int
		for p, container := range containers {
			if !slices.Contains(twins, p) && (!onlyUnnamed || container.isUnnamed()) {
				containersLeft = append(containersLeft, p)
			}
		}
		for n, key := range keys {
			if twins[n] == Unpaired && (!onlyUnnamed || nameInKey(key) == "") {
				keysLeft = append(keysLeft, n)
			}
		}
		if len(containersLeft) == len(keysLeft) {
			for k := range keysLeft {
				join(containersLeft[k], keysLeft[k])
			}
		}
	}
	for i := range min(len(containers), len(keys)) {
		join(i, i)
	}
}
