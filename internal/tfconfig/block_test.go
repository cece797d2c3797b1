package tfconfig

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	rt "runshim/internal/repotest"
	"runshim/internal/settings"
	"runshim/internal/tfcli"
)

func TestTheSettingsOfAWrittenBlock(t *testing.T) {
	for text, want := range map[string]string{
		"\nshare { fields = [\"image\"] }\nenforce {\nfields = [\"image\"]\nnames = var.roll_back\n}": "2 share [image] []",
		"dynamic \"share\" {\nfor_each = var.lists\ncontent { fields = [\"image\"] }\n}":              "",
		`share { fields = concat(["image"], local.more) }`:                                            "",
		`share { fields = ["env.${var.name}"] }`:                                                      "",
		`{"share": [{"fields": ["image"]}, {"fields": "${var.fields}"}]}`:                             "1 share [image] []",
		`share { fields = [var.field, "imgae"] }`:                                                     `main.tf:1: unknown field "imgae"`,
		"dynamic \"share\" {\nfor_each = var.lists\ncontent { fields = [\"imgae\"] }\n}":              `main.tf:3: unknown field "imgae"`,
		"dynamic \"shar\" {\nfor_each = var.lists\ncontent { fields = [\"image\"] }\n}":               `main.tf:1: "shar" is no kind of list`,
		`share { fields = "image" }`:                                                                  "main.tf:1: fields must be a list of string",
		`shared { fields = ["image"] }`:                                                               "main.tf:1: Unsupported block type",
		`include = ["${path.module}/more.hcl", var.other]`:                                            "1 allow [env.*] []",
		"\ninclude = [\"gone.hcl\"]":                                                                  "main.tf:2: cannot read gone.hcl",
		`share { names = ["api"] }`:                                                                   "main.tf:1: Missing required argument",
		`disable = ["quantity"]`:                                                                      `main.tf:1: unknown rule "quantity"`,
	} {
		name, file := "main.tf", "provider \"google\" {\nrunshim {\n"+text+"\n}\n}"
		if text[0] == '{' {
			name, file = "main.tf.json", `{"provider": {"google": {`+"\n\n"+`"runshim": `+text+`}}}`
		}
		root := load(t, tfcli.Terraform, map[string]string{name: file, "more.hcl": "\n\n" + `allow { fields = ["env.*"] }`})
		s, err := Configuration{Provider: root.Providers[0], Module: root}.Settings(settings.Settings{})
		var lists []string
		for _, list := range s.Lists {
			lists = append(lists, fmt.Sprintf("%d %s %v %v", list.Line-linesAbove, list.Mode, list.Fields, list.Names))
		}
		if place, mistake, wantsError := strings.Cut(want, ": "); wantsError {
			line, _ := strconv.Atoi(strings.TrimPrefix(place, "main.tf:"))
			rt.Fails(t, err, fmt.Sprintf("main.tf:%d: %s", line+linesAbove, mistake))
		} else if got := strings.Join(lists, "; "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %s", text, got, err, want)
		}
	}
}

// linesAbove is the number of lines above a block's content.
const linesAbove = 2
