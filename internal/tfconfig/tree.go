package tfconfig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/tfcli"
	"runshim/normalize"
)

// A Node is a module as one chain of calls reaches it from a root module.
type Node struct {
	Module
	// Address is empty for the root module, and otherwise like module.app.module.run.
	Address string
	// Parent is nil for the root module, and otherwise holds Call.
	Parent *Node
	Call   Call
	// Downloaded is true in and below a module whose source is not a path.
	Downloaded bool
	// Missing is true if the module is not on disk. It then has no files.
	Missing  bool
	Children []*Node

	fault error
}

// A Loader reads trees of modules, and each directory once. The zero Loader
// reads the files of both CLIs. It is not safe for concurrent use.
type Loader struct {
	Flavor tfcli.Flavor
	// PathsOnly leaves every downloaded module missing.
	PathsOnly bool

	modules map[string]Module
}

// Read returns the module in dir alone.
func (l *Loader) Read(dir string) Module {
	module, ok := l.modules[dir]
	if ok {
		return module
	}
	if module = Read(dir); l.Flavor != "" {
		module = module.For(l.Flavor)
	}
	if l.modules == nil {
		l.modules = map[string]Module{}
	}
	l.modules[dir] = module
	return module
}

// Load reads what it can of the root module in dir and of all that it calls, by
// path or through init's downloads. [Node.Faults] says what it could not.
func (l *Loader) Load(dir string) *Node {
	root := &Node{Module: l.Read(dir)}
	var downloads map[string]string
	if !l.PathsOnly {
		downloads, root.fault = readDownloads(root.Dir)
	}
	l.addChildren(root, downloads)
	return root
}

func (l *Loader) addChildren(parent *Node, downloads map[string]string) {
	for _, call := range parent.calls() {
		child := &Node{Parent: parent, Call: call, Downloaded: parent.Downloaded || call.Dir == ""}
		child.Address = parent.Qualify("module." + call.Declaration[0].Labels[0])
		parent.Children = append(parent.Children, child)
		dir := cmp.Or(call.Dir, downloads[child.Address])
		switch {
		case dir == "":
			child.Missing = true
		case parent.isInside(dir):
			child.fault = fmt.Errorf("%s: the module calls itself: correct its source", call.Declaration[0].DefRange)
		default:
			child.Module = l.Read(dir)
			l.addChildren(child, downloads)
		}
	}
}

func (n *Node) isInside(dir string) bool {
	return n != nil && (n.Dir == dir || n.Parent.isInside(dir))
}

// readDownloads returns the directories that init has recorded and that exist, by address.
func readDownloads(root string) (map[string]string, error) {
	within := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(root, path)
	}
	path := filepath.Join(within(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")), "modules", "modules.json")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	if err == nil {
		err = json.Unmarshal(text, &manifest)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s (delete it and run `init`): %w", path, err)
	}
	dirs := map[string]string{}
	for _, module := range manifest.Modules {
		dirs["module."+strings.ReplaceAll(module.Key, ".", ".module.")], _ = RealPath(within(module.Dir))
	}
	return dirs, nil
}

// Qualify returns the address of something in the module, given its address there.
func (n *Node) Qualify(address string) string {
	return strings.TrimPrefix(n.Address+"."+address, ".")
}

// All returns the node and all below it, each before those that it calls.
func (n *Node) All() []*Node {
	all := []*Node{n}
	for _, child := range n.Children {
		all = append(all, child.All()...)
	}
	return all
}

// Faults returns what could not be read in and below the node. A module that is
// missing is no fault.
func (n *Node) Faults() error {
	var faults []error
	for _, node := range n.All() {
		err := errors.Join(node.fault, node.Err())
		if err != nil && node.Parent != nil {
			err = fmt.Errorf("cannot read %s: %w", node.Address, err)
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// MissingModules returns the addresses of the modules below the node that are not on disk.
func (n *Node) MissingModules() []string {
	var addresses []string
	for _, node := range n.All() {
		if node.Missing {
			addresses = append(addresses, node.Address)
		}
	}
	return addresses
}

// Resources returns the module's own resources of the given types.
func (m Module) Resources(types []string) []Declaration {
	return slices.DeleteFunc(m.Declarations("resource"), func(d Declaration) bool { return !slices.Contains(types, d[0].Labels[0]) })
}

// CloudRun returns the module's own resources of the types that runshim's rules know.
func (m Module) CloudRun() []Declaration { return m.Resources(normalize.Types()) }
