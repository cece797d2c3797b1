package guard

import (
	"os"
	"path/filepath"
	"strings"

	"runshim/internal/fileedit"
	"runshim/internal/settings"
)

const (
	firstSettings = `# What others may change on Cloud Run resources. Commit this file: the guard stops
# a run that cannot find it. For a pipeline that deploys images and adds variables:
#
#   allow { fields = ["env.*"] }
#   share { fields = ["image"] }
`
	inheritLine = "\ninherit = true\n"
)

// AddingSettings returns the edit that gives a root module a settings file with
// no lists, unless one is found from there. It goes by the files alone, since
// other machines do not share this one's RUNSHIM_CONFIG. In Terragrunt's cache it
// adds none, which would only mask that the unit's is missing.
func AddingSettings(dir string) []fileedit.Edit {
	found, inheritable := settings.Nearest(dir)
	if found != "" || settings.InTerragruntCache(dir) {
		return nil
	}
	text := firstSettings
	if inheritable {
		text += inheritLine
	}
	return []fileedit.Edit{{Path: filepath.Join(dir, settings.FileName), After: []byte(text)}}
}

// RemovingSettings returns the edit that deletes that file, unless it was edited.
func RemovingSettings(dir string) []fileedit.Edit {
	path := filepath.Join(dir, settings.FileName)
	source, _ := os.ReadFile(path)
	if strings.TrimSuffix(cleanText(source), inheritLine) != firstSettings {
		return nil
	}
	return []fileedit.Edit{{Path: path, Before: source}}
}
