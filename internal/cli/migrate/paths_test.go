package migrate

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	rt "runshim/internal/repotest"
	"runshim/internal/settings"
	"runshim/normalize/cloudrun"
)

// entriesFor returns each path below a value that ignore_changes accepts.
func entriesFor(at string, ty cty.Type) []string {
	paths := []string{at}
	switch {
	case ty.IsObjectType():
		for name, attribute := range ty.AttributeTypes() {
			paths = append(paths, entriesFor(at+"."+name, attribute)...)
		}
	case ty.IsListType():
		paths = append(paths, entriesFor(at+"[0]", ty.ElementType())...)
	case ty.IsMapType():
		paths = append(paths, at+`["a.example/b"]`, at+".key", at+`["0"]`)
	}
	return paths
}

func TestEveryPathOfAPinBecomesAListThatThePinAccepts(t *testing.T) {
	for _, version := range []string{"5.42.0", "7.33.0"} {
		var types map[string]cty.Type
		rt.Must(t, json.Unmarshal([]byte(rt.Read(t, "../../../normalize/testdata/types-"+version+".json")), &types))
		for name, ty := range types {
			t.Run(version+"/"+name, func(t *testing.T) {
				entries := strings.ReplaceAll("\n"+strings.Join(entriesFor("", ty)[1:], ",\n"), "\n.", "\n")
				repository(t, files{"main.tf": fmt.Sprintf("resource %q \"this\" {\nlifecycle {\nignore_changes = [%s]\n}\n}\n", name, entries)})
				left := migrate(t, ".")
				loaded, err := settings.Load(".")
				rt.Must(t, err)
				if len(loaded.Lists) != 1 || strings.Contains(left, "cannot name") {
					t.Fatalf("%d lists, and this stayed:\n%s", len(loaded.Lists), left)
				}
				for i := range loaded.Lists[0].Fields {
					if err := cloudrun.ValidateFields(loaded.Lists[0].Fields[i:i+1], map[string]cty.Type{name: ty}); err != nil {
						t.Error(err)
					}
				}
			})
		}
	}
}
