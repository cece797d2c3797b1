// Package guard says whether a root module stops when it is run without runshim,
// and writes the override file that makes it stop where it has no runshim block.
package guard

import (
	"fmt"
	"path/filepath"
	"slices"

	"runshim/internal/fileedit"
	"runshim/internal/locate"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
)

// IsOwn reports whether a file has the name of one that [Adding] writes.
func IsOwn(file *tfconfig.File) bool { return slices.Contains(ownFiles, file.Name) }

// Adding returns the edits that guard each configuration that an override file
// can reach; [Survey.Check] says whether that is all. It fails if they would overwrite
// the user's text.
func Adding(repo locate.Repository, pinned Arguments) ([]fileedit.Edit, error) {
	wanted, err := overrideFiles(repo, pinned)
	if err != nil {
		return nil, err
	}
	return reconcile(repo.Dir, wanted)
}

// Removing returns the edits that delete what [Adding] wrote.
func Removing(dir string) ([]fileedit.Edit, error) { return reconcile(dir, nil) }

// overrideFiles returns the guard's files by name.
func overrideFiles(repo locate.Repository, pinned Arguments) (map[string]string, error) {
	own := tfcli.Choose(repo)
	flavors := []tfcli.Flavor{own}
	if hasTofuFiles(repo.Dir) {
		flavors = []tfcli.Flavor{tfcli.Terraform, tfcli.OpenTofu}
	}
	var texts []string
	for _, flavor := range flavors {
		s := take(repo, flavor, ownFiles...)
		err := s.Err()
		if err != nil && flavor != own || err == nil && len(s.Configurations) == 0 {
			continue // the module is not written for this CLI
		}
		if err != nil {
			return nil, err
		}
		text, err := s.overrideFile(pinned)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	if len(texts) == 0 {
		return nil, fmt.Errorf("found no use of google or google-beta in %s: run this in a root module, or in a Terragrunt unit after `terragrunt init`", repo.Dir)
	}
	files := map[string]string{}
	if texts[0] != heading {
		files[fileName] = texts[0]
	}
	if last := texts[len(texts)-1]; last != texts[0] {
		files[tofuFileName] = last
	}
	return files, nil
}

// reconcile returns the edits that make the guard's files those that are wanted, and no others.
func reconcile(dir string, wanted map[string]string) ([]fileedit.Edit, error) {
	var edits []fileedit.Edit
	for _, name := range ownFiles {
		edit := fileedit.Edit{Path: filepath.Join(dir, name)}
		present, err := readOwn(edit.Path)
		if err != nil {
			return nil, err
		}
		if present.text == wanted[name] {
			continue
		}
		if edit.Before = present.source; wanted[name] != "" {
			edit.After = []byte(present.preamble + wanted[name])
		}
		edits = append(edits, edit)
	}
	return edits, nil
}
