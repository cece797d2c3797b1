package compare

// Combined is the comparisons of several root modules, and the document that
// --recursive --json prints.
type Combined struct {
	FormatVersion string       `json:"format_version"`
	RootModules   []RootModule `json:"root_modules"`
	Total         Total        `json:"total"` // of the comparisons that succeeded
}

// RootModule has either a comparison or an error.
type RootModule struct {
	Path      string     `json:"path"`
	Resources []Resource `json:"resources,omitzero"`
	Warnings  []Warning  `json:"warnings,omitempty"`
	Total     *Total     `json:"total,omitzero"`
	Error     string     `json:"error,omitzero"`
}

// Add appends a root module's report, or the error that it has instead.
func (c *Combined) Add(path string, report *Report, err error) {
	c.FormatVersion = formatVersion
	if err != nil {
		c.RootModules = append(c.RootModules, RootModule{Path: path, Error: err.Error()})
		return
	}
	c.RootModules = append(c.RootModules, RootModule{Path: path, Resources: report.Resources, Warnings: report.Warnings, Total: &report.Total})
	for _, resource := range report.Resources {
		c.Total.add(resource)
	}
}
