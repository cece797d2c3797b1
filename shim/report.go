package shim

import (
	"encoding/json"
	"errors"
	"os"
	"slices"

	"runshim/normalize/explain"
)

// A reportLine is one line of the file that RUNSHIM_REPORT names.
type reportLine struct {
	FormatVersion string `json:"format_version"`
	Type          string `json:"type"`
	Name          string `json:"name"`
	// ID is empty for a resource that is yet to be created.
	ID string `json:"id"`
	// Rules holds the paths at which each rule fired.
	Rules map[string][]string `json:"rules"`
}

// appendReport makes one write to a file that is open for appending, so the lines
// of parallel providers do not mix.
func appendReport(path string, about subject, hits []explain.Hit) error {
	line := reportLine{"1.0", about.resourceType, about.name, about.id, map[string][]string{}}
	for _, hit := range hits {
		if !slices.Contains(line.Rules[hit.Rule], hit.Path) {
			line.Rules[hit.Rule] = append(line.Rules[hit.Rule], hit.Path)
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(line), file.Close())
}
