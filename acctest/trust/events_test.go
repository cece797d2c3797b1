package trust

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
)

// This file is the table of events in docs/lists.md, for an image and two
// variables. It shares no code with runshim.

// listable holds where each field is among an object's settings.
var listable = map[string]*regexp.Regexp{
	"image":  anyOf(`.*containers\.0\.image`),
	"env.D1": anyOf(`.*containers\.0\.env\.D1\..*`),
	"env.D2": anyOf(`.*containers\.0\.env\.D2\..*`),
}

// declared returns what the configuration says of each field that it has.
func (m *model) declared() map[string]string {
	fields := map[string]string{"image": m.Image}
	for _, v := range m.Env {
		fields["env."+v.Name] = fmt.Sprint(v)
	}
	return fields
}

// keepsLive reports whether an apply must leave a field as others have left it.
func (m *model) keepsLive(field string, isLive bool) bool {
	list := m.ImageList
	if strings.HasPrefix(field, "env.") {
		list = m.EnvList
	}
	now, before := m.declared()[field], m.applied[field]
	switch {
	case listable[field] == nil || m.applied == nil:
		return false
	case list == "allow":
		return now == "" && before == ""
	case list == "share":
		return now == before
	}
	return list == "ignore" && (isLive || now == "")
}

// planKeeps is keepsLive for a plan that saw these settings. Under ignore, a deletion
// lands if the field still holds what Terraform wrote.
func (m *model) planKeeps(field string, atPlan map[string]string) bool {
	live := partOf(atPlan, field)
	deletesOwn := m.declared()[field] == "" && m.applied[field] != "" && len(live) > 0 && maps.Equal(live, m.written[field])
	return !deletesOwn && m.keepsLive(field, len(live) > 0)
}

// withKept returns upstream's settings with the values that the model's lists
// keep from the object as it was before the apply. The plan has decided which.
func (m *model) withKept(upstream, atPlan, before map[string]string) map[string]string {
	for field, place := range listable {
		if m.planKeeps(field, atPlan) {
			maps.DeleteFunc(upstream, func(at, _ string) bool { return place.MatchString(at) })
			maps.Copy(upstream, partOf(before, field))
		}
	}
	return upstream
}

// record notes a write, from the settings that its plan saw and those that the
// configuration stands for. An edit that a list kept from the server is not made.
func (m *model) record(atPlan, configured map[string]string) {
	made, written := m.declared(), map[string]map[string]string{}
	for field := range listable {
		written[field] = partOf(configured, field)
		if m.planKeeps(field, atPlan) && !maps.Equal(partOf(atPlan, field), written[field]) {
			made[field], written[field] = m.applied[field], m.written[field]
		}
	}
	m.applied, m.written = made, written
}

// partOf returns the settings that make up a field.
func partOf(settings map[string]string, field string) map[string]string {
	part := maps.Clone(settings)
	maps.DeleteFunc(part, func(at, _ string) bool { return !listable[field].MatchString(at) })
	return part
}
