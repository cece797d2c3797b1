package migrate

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"runshim/internal/settings"
)

// A list is an ignore block to be written, for instances of one resource block.
type list struct {
	address, resourceType string
	names, fields         []string
}

func addToLists(lists []list, r resource, fields []string) []list {
	i := slices.IndexFunc(lists, func(l list) bool { return l.address == r.address() && slices.Equal(l.fields, fields) })
	switch {
	case len(fields) == 0:
	case i < 0:
		lists = append(lists, list{r.address(), r.resourceType(), []string{r.name}, fields})
	default:
		lists[i].names = appendNew(lists[i].names, r.name)
	}
	return lists
}

func (l list) String() string {
	return string(hclwrite.Format(fmt.Appendf(nil, "# %s\nignore {\ntypes = %s\nnames = %s\nfields = %s\n}\n",
		strings.Join(strings.Fields(l.address), " "), quoteAll(l.resourceType), quoteAll(l.names...), quoteAll(l.fields...))))
}

// quoteAll writes an HCL list of strings, one to a line if it is long.
func quoteAll(texts ...string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
	}
	if line := strings.Join(quoted, ", "); len(line) <= 80 {
		return "[" + line + "]"
	}
	return "[\n" + strings.Join(quoted, ",\n") + ",\n]"
}

// addLists appends to the root module's own settings file, which no sibling reads.
func (p *planner) addLists(root *Root, lists []list) *Edit {
	before := root.settingsText
	var sections []string
	if before == nil && (len(root.settings.Files) > 0 || p.writesSettingsAbove(root.dir)) {
		sections = append(sections, "# The settings file further up counts here too.\ninherit = true\n")
	}
	for _, l := range lists {
		sections = append(sections, l.String())
	}
	added := strings.Join(sections, "\n")
	if len(before) > 0 {
		added = "\n" + added
		if !bytes.HasSuffix(before, []byte("\n")) {
			added = "\n" + added
		}
	}
	if bytes.Contains(before, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	edit := p.newEdit(root.settingsPath(), before, slices.Concat(before, []byte(added)))
	edit.isSettings, edit.isNew = true, before == nil
	return edit
}

// writesSettingsAbove relies on root modules being planned from the top down.
func (p *planner) writesSettingsAbove(dir string) bool {
	for filepath.Dir(dir) != dir {
		if dir = filepath.Dir(dir); p.edits[filepath.Join(dir, settings.FileName)] != nil {
			return true
		}
	}
	return false
}
