// Package carry completes the body of an update. Upstream builds that body from the
// attributes of its schema, and Cloud Run deletes whatever the body lacks. So each field
// of the live object for which the pinned schema has no attribute is copied in.
package carry

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/value"
)

// A Plan is what must be known of an update besides its JSON.
type Plan struct {
	// Before and After are the resource as the plan showed it. Their type is the pinned schema.
	Before, After *value.Value
	// Origins holds, for each container that is sent, its position in the live object.
	// A negative number stands for a new container.
	Origins []int
}

// Complete returns the sent body with the live object's unknown fields in it, and the
// paths of those fields. All that upstream sent stays, byte for byte.
func (p Plan) Complete(live, sent []byte) (body []byte, paths []string, err error) {
	if !gjson.ValidBytes(live) || !gjson.ValidBytes(sent) {
		return nil, nil, errors.New("the live object or upstream's request is not JSON")
	}
	root := place{schema: apiSchema(p.Before.Type()), live: gjson.ParseBytes(live), sent: gjson.ParseBytes(sent)}
	if sent := containersOf(root.sent); len(sent) != len(p.Origins) {
		return nil, nil, errors.New("upstream's request has other containers than runshim gave it")
	}
	body = sent
	for _, f := range p.fieldsIn(root) {
		if isRuntimeOfLostBaseImage(f, root.sent) {
			continue
		}
		if body, err = sjson.SetRawBytes(body, f.path, []byte(f.json)); err != nil {
			return nil, nil, err
		}
		paths = append(paths, f.path)
	}
	return body, paths, nil
}

// A field is a piece of the live object's JSON, with its path in the body.
type field struct{ path, json string }

// A place is one part of the live object, with what upstream sent for it.
type place struct {
	// path leads to the place in the body. name is the field that holds it, or holds its list.
	path, name string
	// schema is the type of the block that the pin has for it.
	schema     cty.Type
	live, sent gjson.Result
}

func (at place) pathOf(step string) string {
	return strings.TrimPrefix(at.path+"."+gjson.Escape(step), ".")
}

// child returns the place of a field. Its schema is cty.NilType if the pin lacks the field.
func (at place) child(name string) place {
	return place{
		path: at.pathOf(name), name: name, schema: attributeType(at.schema, name),
		live: at.live.Get(gjson.Escape(name)), sent: at.sent.Get(gjson.Escape(name)),
	}
}

// children returns the place of each field that the live object has here.
func (at place) children() []place {
	var places []place
	at.live.ForEach(func(name, json gjson.Result) bool {
		if json.Type != gjson.Null {
			places = append(places, at.child(name.Str))
		}
		return true
	})
	return places
}

// fieldsIn returns what is to be copied into one JSON object.
func (p Plan) fieldsIn(at place) []field {
	if slices.Contains(choices, at.name) && at.isChanged() {
		return nil
	}
	var fields []field
	for _, child := range at.children() {
		switch {
		case isNoSetting(child.path):
		case !child.isKnown():
			if !child.sent.Exists() && !isOutdated(at, child) {
				fields = append(fields, field{child.path, adapted(at, child)})
			}
		case !child.schema.IsObjectType():
			// Upstream sends all of a text, a number, a map or a list of those.
		case child.live.IsArray():
			fields = append(fields, p.fieldsInList(child)...)
		case child.live.IsObject() && (child.sent.IsObject() || p.isOnlyOmitted(child)):
			fields = append(fields, p.fieldsIn(child)...)
		}
	}
	return fields
}

// isOnlyOmitted reports whether a block that upstream did not send is still wanted. It is
// if upstream had nothing to put in it. Two blocks are also left out when the settings that
// the pin knows are all the server's defaults.
func (p Plan) isOnlyOmitted(block place) bool {
	switch {
	case !block.holdsKnownSetting():
		return true
	case block.name == "scaling":
		at := value.To(strings.ReplaceAll(block.path, ".", ".0."))
		return p.Before.At(at).IsEmpty() || !p.After.At(at).IsEmpty()
	}
	// Cloud Run gives every container this block, so an update cannot remove it.
	return block.name == "resources"
}

// fieldsInList returns what is to be copied into a list of blocks.
func (p Plan) fieldsInList(list place) []field {
	live, sent := list.live.Array(), list.sent.Array()
	origins := p.Origins
	if !slices.Contains(containerLists, list.path) {
		origins = list.pairEntries()
	}
	var fields []field
	for i, origin := range origins {
		if origin >= 0 && origin < len(live) {
			fields = append(fields, p.fieldsIn(list.entry(i, live[origin], sent[i]))...)
		}
	}
	// Upstream leaves out an entry in which it knows nothing.
	end := len(sent)
	for i, json := range live {
		if entry := list.entry(end, json, gjson.Result{}); !slices.Contains(origins, i) && entry.isWhollyUnknown() {
			fields = append(fields, field{entry.path, json.Raw})
			end++
		}
	}
	return fields
}

func (at place) entry(position int, live, sent gjson.Result) place {
	return place{path: at.pathOf(strconv.Itoa(position)), name: at.name, schema: at.schema, live: live, sent: sent}
}
