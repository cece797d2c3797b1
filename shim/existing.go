package shim

import (
	"sync"

	"github.com/vmihailenco/msgpack/v5"

	"runshim/normalize"
)

// An objectName says which Cloud Run object a value stands for. What the value omits,
// or knows only at apply, is empty.
type objectName struct{ Name, Location, Project string }

// nameIn needs no schema, and decodes nothing else of the value.
func nameIn(field valueField) objectName {
	var attrs struct {
		Name     msgpack.RawMessage `msgpack:"name"`
		Location msgpack.RawMessage `msgpack:"location"`
		Project  msgpack.RawMessage `msgpack:"project"`
	}
	_ = msgpack.Unmarshal(field.msgpack(), &attrs) // what is no object has no name
	return objectName{textOf(attrs.Name), textOf(attrs.Location), textOf(attrs.Project)}
}

// existingObjects holds the objects that Terraform has loaded from state or refreshed, and
// has not yet planned or deleted. It plans a tainted resource as a plain creation, so this
// is the only way to know what that creation replaces.
type existingObjects struct {
	mu      sync.Mutex
	objects map[objectKey]existingObject
}

type objectKey struct {
	typeName string
	objectName
}

type existingObject struct {
	state   valueField
	private []byte
}

func (e *existingObjects) remember(typeName string, object existingObject) {
	key := objectKey{typeName, nameIn(object.state)}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.objects == nil {
		e.objects = map[objectKey]existingObject{}
	}
	if key.Name != "" {
		e.objects[key] = object
	}
}

func (e *existingObjects) forget(typeName string, state valueField) {
	key := objectKey{typeName, nameIn(state)}
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.objects, key)
}

// replacedBy returns the object that has the name of a planned creation. Older pins plan
// an omitted project as unknown, and then the object's will do.
func (e *existingObjects) replacedBy(typeName string, planned valueField) (existingObject, bool) {
	want := objectKey{typeName, nameIn(planned)}
	e.mu.Lock()
	defer e.mu.Unlock()
	var found []existingObject
	for key, object := range e.objects {
		if want.Project == "" {
			key.Project = ""
		}
		if key == want {
			found = append(found, object)
		}
	}
	if len(found) != 1 {
		return existingObject{}, false
	}
	return found[0], true
}

// tainted returns the object that a creation replaces, or nil.
func (c *resourceCall) tainted(planned valueField) (*normalize.Existing, error) {
	object, found := c.existing.replacedBy(c.rules.Type, planned)
	if !found {
		return nil, nil
	}
	values, err := c.codec.decode(object.state)
	if err != nil {
		return nil, err
	}
	return &normalize.Existing{State: values[0], Private: object.private}, nil
}
