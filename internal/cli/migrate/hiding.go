package migrate

import "slices"

// Hiding returns the addresses of the Cloud Run resources of the root module in dir
// whose ignore_changes can hide a live setting that no rule would.
func Hiding(dir string) ([]string, error) {
	root, err := read(dir, dir)
	if err != nil {
		return nil, err
	}
	var addresses []string
	for _, r := range root.resources {
		if slices.ContainsFunc(r.entries, func(e entry) bool { return e.path == nil || isSetting(e.path) && r.coveringRule(e.path) == "" }) {
			addresses = appendNew(addresses, r.address())
		}
	}
	return addresses, nil
}
