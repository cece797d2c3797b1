package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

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

// CreateSettings gives a root module a settings file with no lists, unless one
// is found from there. It goes by the files alone, since other machines do not
// share this one's RUNSHIM_CONFIG. In Terragrunt's cache it creates none, which
// would only mask that the unit's is missing.
func CreateSettings(dir string) ([]Change, error) {
	found, inheritable := settings.Nearest(dir)
	if found != "" || settings.InTerragruntCache(dir) {
		return nil, nil
	}
	text := firstSettings
	if inheritable {
		text += inheritLine
	}
	if err := replace(filepath.Join(dir, settings.FileName), text); err != nil {
		return nil, fmt.Errorf("cannot create the settings file: %w", err)
	}
	return []Change{{File: settings.FileName}}, nil
}

// RemoveSettings deletes the file that CreateSettings wrote, unless it was edited.
func RemoveSettings(dir string) ([]Change, error) {
	path := filepath.Join(dir, settings.FileName)
	if text, _ := readText(path); strings.TrimSuffix(text, inheritLine) != firstSettings {
		return nil, nil
	}
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	return []Change{{settings.FileName, true}}, nil
}
