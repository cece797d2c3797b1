package cli

import (
	"encoding/json"
	"io"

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

// outcomeJSON is how each root module's entry starts.
type outcomeJSON struct {
	Path   string   `json:"path"`
	OK     bool     `json:"ok"`
	Errors []string `json:"errors"`
}

func printJSON[R report, RootModule any](cmd *cobra.Command, outcomes []outcome[R], err error, entry func(outcomeJSON, R) RootModule) error {
	out := documentJSON[RootModule]{FormatVersion: "1.0", Errors: messages(err), RootModules: []RootModule{}}
	for _, o := range outcomes {
		out.RootModules = append(out.RootModules, entry(outcomeJSON{o.Path, o.Err == nil, messages(o.Err)}, o.Report))
	}
	if err == nil {
		err = failure(cmd, outcomes)
	}
	out.OK = err == nil
	if err := writeIndented(cmd.OutOrStdout(), out); err != nil {
		return err
	}
	return err
}

// orEmpty makes an absent list an empty one, over which a script can loop.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// messages returns one text for each error that was joined.
func messages(err error) []string {
	texts := []string{}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			texts = append(texts, messages(part)...)
		}
	} else if err != nil {
		texts = append(texts, err.Error())
	}
	return texts
}

func writeIndented[Document any](out io.Writer, document Document) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// printOutcomesOrJSON prints what runJob returned, and returns the command's error.
func printOutcomesOrJSON[R report, RootModule any](cmd *cobra.Command, asJSON bool, outcomes []outcome[R], err error, entry func(outcomeJSON, R) RootModule) error {
	switch {
	case asJSON:
		return printJSON(cmd, outcomes, err, entry)
	case err != nil:
		return err
	}
	return printOutcomes(cmd, outcomes)
}
