package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/merge"
)

// A list is an ignore block to be written.
type list struct {
	// address is set if the list names the instances of one resource block.
	address      string
	types, names []string
	fields       []merge.Field
}

// lists returns the shortest lists that cover the fields which leave ignore_changes.
func (p *planner) lists(h *home) []list {
	var general, named []list
	for _, r := range h.residents {
		own := list{address: r.address(), types: []string{r.resourceType()}, names: []string{r.family}}
		for _, field := range p.movingFields(r) {
			if types, ok := h.selector(r.resourceType(), field); ok {
				general = withList(general, list{types: types, fields: []merge.Field{field}})
			} else {
				own.fields = append(own.fields, field)
			}
		}
		if len(own.fields) > 0 {
			named = withList(named, own)
		}
	}
	slices.SortStableFunc(general, func(a, b list) int { return min(len(a.types), 1) - min(len(b.types), 1) })
	return append(general, named...)
}

// withList joins a list to one that differs only in its fields or only in its names.
func withList(lists []list, added list) []list {
	for i, l := range lists {
		switch {
		case l.address != added.address || !slices.Equal(l.types, added.types):
		case l.address == "":
			lists[i].fields = appendNew(l.fields, added.fields...)
			return lists
		case slices.Equal(l.fields, added.fields):
			lists[i].names = appendNew(l.names, added.names...)
			return lists
		}
	}
	return append(lists, added)
}

// String returns the list as `terraform fmt` would have it at the top of a file.
func (l list) String() string {
	var arguments []string
	for _, argument := range []struct{ name, value string }{{"types", quoteAll(l.types)}, {"names", quoteAll(l.names)}, {"fields", quoteAll(l.fields)}} {
		if argument.value != "[]" {
			arguments = append(arguments, argument.name+" = "+argument.value)
		}
	}
	body := strings.Join(arguments, "\n")
	text := "ignore { " + body + " }\n"
	if strings.Contains(body, "\n") {
		text = "ignore {\n" + body + "\n}\n"
	}
	if l.address != "" {
		text = fmt.Sprintf("# %s\n%s", strings.Join(strings.Fields(l.address), " "), text)
	}
	return string(hclwrite.Format([]byte(text)))
}

// textOf returns lists with a blank line between them.
func textOf(lists []list) string {
	texts := make([]string, len(lists))
	for i, l := range lists {
		texts[i] = l.String()
	}
	return strings.Join(texts, "\n")
}

// quoteAll writes an HCL list of strings, one to a line if it is long.
func quoteAll[T ~string](texts []T) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = string(hclwrite.TokensForValue(cty.StringVal(string(text))).Bytes())
	}
	if line := strings.Join(quoted, ", "); len(line) <= 80 {
		return "[" + line + "]"
	}
	return "[\n" + strings.Join(quoted, ",\n") + ",\n]"
}
