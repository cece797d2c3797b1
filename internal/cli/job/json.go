package job

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/spf13/cobra"
)

// documentJSON is what check and status print, for one root module or many.
type documentJSON[RootModule any] struct {
	FormatVersion string `json:"format_version"`
	OK            bool   `json:"ok"`
	// Errors are those that belong to no root module.
	Errors      []string     `json:"errors"`
	RootModules []RootModule `json:"root_modules"`
}

// OutcomeJSON is how each root module's entry starts.
type OutcomeJSON struct {
	Path   string   `json:"path"`
	OK     bool     `json:"ok"`
	Errors []string `json:"errors"`
}

// PrintOutcomesOrJSON prints what Run returned, and returns the command's error.
func PrintOutcomesOrJSON[R Report, RootModule any](cmd *cobra.Command, asJSON bool, outcomes []Outcome[R], err error, entry func(OutcomeJSON, R) RootModule) error {
	if !asJSON {
		if err != nil {
			return err
		}
		return PrintOutcomes(cmd, outcomes)
	}
	out := documentJSON[RootModule]{FormatVersion: "1.0", Errors: Messages(err), RootModules: []RootModule{}}
	for _, o := range outcomes {
		out.RootModules = append(out.RootModules, entry(OutcomeJSON{o.Path, o.Err == nil, Messages(o.Err)}, o.Report))
	}
	if err == nil {
		err = Failure(cmd, outcomes)
	}
	out.OK = err == nil
	if err := WriteIndented(cmd.OutOrStdout(), out); err != nil {
		return err
	}
	return err
}

// OrEmpty makes an absent list an empty one, over which a script can loop.
func OrEmpty[T any](list []T) []T { return append([]T{}, list...) }

// Causes returns each error that was joined.
func Causes(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return slices.DeleteFunc([]error{err}, func(err error) bool { return err == nil })
	}
	var causes []error
	for _, part := range joined.Unwrap() {
		causes = append(causes, Causes(part)...)
	}
	return causes
}

// Messages returns one text for each error that was joined.
func Messages(err error) []string {
	texts := []string{}
	for _, cause := range Causes(err) {
		texts = append(texts, cause.Error())
	}
	return texts
}

// WriteIndented writes a document as JSON.
func WriteIndented[Document any](out io.Writer, document Document) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
