package acctest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// block sets what the provider's runshim block holds from here on. An argument is a file
// of HCL, or WORD=ENTRY,... With no argument the block is empty, and "none" removes it.
func (s step) block(args []string) {
	if len(args) == 1 && args[0] == "none" {
		s.Check(s.RemoveBlock())
		return
	}
	var parts []string
	for _, arg := range args {
		parts = append(parts, s.blockPart(arg))
	}
	s.Check(s.SetBlock(strings.Join(parts, "\n")))
}

func (s step) blockPart(arg string) string {
	word, entries, isShort := strings.Cut(arg, "=")
	if !isShort {
		return s.ReadFile(arg)
	}
	list, err := json.Marshal(strings.Split(entries, ","))
	s.Check(err)
	switch word {
	case "allow", "share", "ignore":
		return fmt.Sprintf("%s { fields = %s }", word, list)
	case "enforce":
		return fmt.Sprintf("enforce {\n  fields = %s\n  names  = [\"*\"]\n}", list)
	default:
		return fmt.Sprintf("%s = %s", word, list)
	}
}

// advice saves the lists of each kind that the last command's errors printed, word for word, as KIND.hcl.
func (s step) advice(kinds []string) {
	for _, kind := range kinds {
		lists := regexp.MustCompile(`\b`+kind+` \{[^}]*\}`).FindAllString(s.ReadFile("stderr"), -1)
		if len(lists) == 0 {
			s.Fatalf("the last command advised no %s list", kind)
		}
		s.Check(s.Write(kind+".hcl", strings.Join(lists, "\n")))
	}
}
