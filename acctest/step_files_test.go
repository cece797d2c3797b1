package acctest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
)

const (
	kindsDir    = "testdata/kinds"
	examplesDir = "../examples"
	stateFile   = "terraform.tfstate"
)

// use copies resources from testdata/kinds: those named, or all that this upstream has.
func (s step) use(kinds []string) {
	if len(kinds) == 0 {
		kinds = []string{"service", "job", "v1"}
		hasPools, err := upstreamIs(s.Mirror.Version, "upstream>=6.49")
		s.Check(err)
		if hasPools {
			kinds = append(kinds, "pool")
		}
	}
	s.kinds = kinds
	for _, name := range append([]string{"variables"}, kinds...) {
		content, err := os.ReadFile(filepath.Join(kindsDir, name+".tf"))
		s.Check(err)
		s.Check(s.Write(name+".tf", string(content)))
	}
}

func (s step) example(args []string) {
	s.Check(os.CopyFS(s.Dir, os.DirFS(filepath.Join(examplesDir, args[0]))))
}

func (s step) set(args []string) {
	for _, arg := range args {
		name, value := s.cut(arg)
		s.Workspace.Setenv("TF_VAR_"+name, value)
	}
}

func (s step) setenv(args []string) {
	for _, arg := range args {
		s.Workspace.Setenv(s.cut(arg))
	}
}

// windows saves a file again with a byte order mark and CRLF.
func (s step) windows(args []string) {
	s.Check(s.Write(args[0], "\ufeff"+strings.ReplaceAll(s.ReadFile(args[0]), "\n", "\r\n")))
}

// pad grows a file to a size with blank lines.
func (s step) pad(args []string) {
	size, err := strconv.Atoi(args[1])
	s.Check(err)
	content := s.ReadFile(args[0])
	s.Check(s.Write(args[0], content+strings.Repeat("\n", size-len(content))))
}

// unblock takes the runshim block out of a file that holds the output of providers schema -json.
func (s step) unblock(args []string) {
	schema := s.ReadFile(args[0])
	block := gjson.Get(schema, "provider_schemas.*.provider.block.block_types.runshim")
	if !block.Exists() {
		s.Fatalf("the provider's schema has no runshim block")
	}
	s.Check(s.Write(args[0], strings.ReplaceAll(schema, `,"runshim":`+block.Raw, "")))
}

type snapshot struct {
	state   string
	objects emulator.Snapshot
}

func (s step) snapshot([]string) {
	s.saved = snapshot{s.ReadFile(stateFile), s.Emulator.Snapshot()}
}

func (s step) restore([]string) {
	if s.saved.state == "" {
		s.Fatalf("there is no snapshot")
	}
	s.Check(s.Write(stateFile, s.saved.state))
	s.Emulator.Restore(s.saved.objects)
}
