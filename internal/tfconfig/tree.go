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
)

// A Node is a module as one chain of calls reaches it from a root module.
type Node struct {
	*Module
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

// Load reads what it can of the root module in dir and of all that it calls, by path
// or through the downloads in a data directory. With "" for that, every downloaded module
// is missing. [Node.Faults] says what it could not read.
func (l *Loader) Load(dir string, flavor tfcli.Flavor, dataDir string) *Node {
	root := &Node{Module: l.Read(dir, flavor)}
	// Downloads belong to one root module, so they need not stay in memory for the next.
	walk := treeWalk{own: l, downloaded: new(Loader)}
	if dataDir != "" {
		walk.downloads, root.fault = readDownloads(root.Dir, dataDir)
	}
	walk.addChildren(root)
	return root
}

type treeWalk struct {
	own, downloaded *Loader
	// downloads holds directories by the address of their module.
	downloads map[string]string
}

func (w treeWalk) addChildren(parent *Node) {
	for _, call := range parent.calls {
		child := &Node{Module: &Module{}, Parent: parent, Call: call, Downloaded: parent.Downloaded || call.Dir == ""}
		child.Address = parent.Qualify("module." + call.Declaration[0].Labels[0])
		parent.Children = append(parent.Children, child)
		dir, loader := cmp.Or(call.Dir, w.downloads[child.Address]), w.own
		if child.Downloaded {
			loader = w.downloaded
		}
		switch {
		case dir == "":
			child.Missing = true
		case parent.isInside(dir):
			child.fault = fmt.Errorf("%s: the module calls itself: correct its source", call.Declaration[0].DefRange)
		default:
			child.Module = loader.Read(dir, parent.flavor)
			w.addChildren(child)
		}
	}
}

// readDownloads returns the directories that init has recorded and that exist, by address.
func readDownloads(root, dataDir string) (map[string]string, error) {
	path := filepath.Join(dataDir, "modules", "modules.json")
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
		if !filepath.IsAbs(module.Dir) {
			module.Dir = filepath.Join(root, module.Dir)
		}
		dirs["module."+strings.ReplaceAll(module.Key, ".", ".module.")], _ = RealPath(module.Dir)
	}
	return dirs, nil
}

func (n *Node) isInside(dir string) bool {
	return n != nil && (n.Dir == dir || n.Parent.isInside(dir))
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

// UsesGoogle reports whether a module in or below the node mentions google or google-beta.
func (n *Node) UsesGoogle() bool {
	return slices.ContainsFunc(n.All(), func(node *Node) bool { return len(node.Sources) > 0 })
}

// UsesCloudRun reports whether a module in or below the node has a Cloud Run resource.
func (n *Node) UsesCloudRun() bool {
	return slices.ContainsFunc(n.All(), func(node *Node) bool { return len(node.CloudRun) > 0 })
}
