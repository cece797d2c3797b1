package settings

import (
	"fmt"
	"strings"
	"testing"
)

func TestAConfigurationThatTheGuardMisses(t *testing.T) {
	const line = `  ml_engine_custom_endpoint = "` + GuardSentence + "\"\n"
	type files = map[string]string
	for name, c := range map[string]struct {
		files        files
		guarded      bool
		warns, fails bool
	}{
		"no guard":                {},
		"a guard commented out":   {files: files{GuardFileName: "#" + line + " //" + line}},
		"guarded":                 {files: files{GuardFileName: line, FileName: ""}, guarded: true},
		"guarded by a saved plan": {guarded: true, fails: true},
		"missed":                  {files: files{GuardFileName: line, FileName: ""}, warns: true},
		"missed, with no file":    {files: files{GuardFileName: line}, warns: true, fails: true},
	} {
		dir := tree(t, c.files)
		s, err := Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		s, err = s.ForConfiguration(dir, c.guarded)
		if strings.Contains(fmt.Sprint(s.Warnings), "the guard misses") != c.warns || (err != nil) != c.fails {
			t.Errorf("%s: got %q, %v", name, s.Warnings, err)
		}
	}
}
