package emulator

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// FuturePrefix begins the name of each field that stands for one which Google has
// yet to add, such as "futureFlag". The server takes such a field in any message of
// a service, job or pool, with any value, though Google's Go types lack it.
const FuturePrefix = "future"

// A futureField is one such field of a body. Its path in the stored object
// differs from the one sent if the server moves the entry that holds it.
type futureField struct{ sentAt, storedAt, json string }

func futureFields(body []byte) []futureField {
	return futureFieldsIn(gjson.ParseBytes(body), "", "")
}

// futureFieldsIn searches a value. Its two paths end in a dot unless they are empty.
func futureFieldsIn(value gjson.Result, sentAt, storedAt string) []futureField {
	var found []futureField
	switch {
	case value.IsObject():
		for name, child := range value.ForEach {
			key := gjson.Escape(name.Str)
			if strings.HasPrefix(name.Str, FuturePrefix) {
				found = append(found, futureField{sentAt + key, storedAt + key, child.Raw})
			} else {
				found = append(found, futureFieldsIn(child, sentAt+key+".", storedAt+key+".")...)
			}
		}
	case value.IsArray():
		entries := value.Array()
		order := make([]int, len(entries))
		for i := range order {
			order[i] = i
		}
		if strings.HasSuffix(sentAt, ".volumes.") || strings.HasSuffix(sentAt, ".volumeMounts.") {
			cloudSQLLast(order, func(i int) string { return entries[i].Get("name").Str })
		}
		for stored, sent := range order {
			found = append(found, futureFieldsIn(entries[sent], sentAt+strconv.Itoa(sent)+".", storedAt+strconv.Itoa(stored)+".")...)
		}
	}
	return found
}

// liftFutureFields returns a body that Google's types can hold, and the alterations that put the rest back.
func liftFutureFields(body []byte) ([]byte, []Alteration, error) {
	d := &draft{json: slices.Clone(body)}
	var restore []Alteration
	for _, field := range futureFields(body) {
		d.setRaw(field.sentAt, "")
		if field.json != "null" {
			restore = append(restore, Alteration{Overwrite, field.storedAt, field.json})
		}
	}
	return d.json, restore, d.err
}

// futureFieldsMoved carries the future fields of a v2 message to the v1 message
// that takes its place. Each path ends in a dot unless it is empty.
func futureFieldsMoved(v2, v1 string) difference {
	move := func(from, to string) func(*draft) {
		return func(d *draft) {
			for name := range d.get(from + "@this").Map() {
				if strings.HasPrefix(name, FuturePrefix) {
					d.move(from+gjson.Escape(name), to+gjson.Escape(name), raw)
				}
			}
		}
	}
	return difference{move(v2, v1), move(v1, v2)}
}
