// Package rules lists and describes the rules.
package rules

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"runshim/normalize"
	"runshim/normalize/suggest"
)

// Command returns `runshim rules`.
func Command() *cobra.Command {
	var markdown bool
	cmd := &cobra.Command{
		Use:   "rules [RULE...]",
		Short: "List the rules, or describe some",
		Long: `Lists the rules that runshim applies, or describes the named ones. Switch one off
with RUNSHIM_DISABLE=NAME or with disable = ["NAME"] in the runshim block or in
a file that it includes.`,
		Example: `  runshim rules
  runshim rules server-defaults`,
		Args: func(_ *cobra.Command, names []string) error {
			_, err := rulesNamed(names)
			return err
		},
		ValidArgsFunction: completeRules,
		RunE: func(cmd *cobra.Command, names []string) error {
			out := cmd.OutOrStdout()
			rules, err := rulesNamed(names)
			switch {
			case err != nil:
				return err
			case len(names) > 0:
				_, err = io.WriteString(out, strings.TrimPrefix(describeRules(rules), "\n"))
			case markdown:
				_, err = io.WriteString(out, rulesPage(rules))
			default:
				err = listRules(out, rules)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print the whole reference, as in docs/rules.md")
	return cmd
}

// rulesNamed returns the named rules, or with no names all of them, sorted.
func rulesNamed(names []string) ([]normalize.Rule, error) {
	rules := normalize.Rules()
	slices.SortFunc(rules, func(a, b normalize.Rule) int { return strings.Compare(a.Name, b.Name) })
	var valid []string
	for _, rule := range rules {
		valid = append(valid, rule.Name)
	}
	for _, name := range names {
		if !slices.Contains(valid, name) {
			return nil, fmt.Errorf("unknown rule %q. %s", name, suggest.Hint(name, "rules", valid))
		}
	}
	return slices.DeleteFunc(rules, func(r normalize.Rule) bool { return len(names) > 0 && !slices.Contains(names, r.Name) }), nil
}

func completeRules(_ *cobra.Command, named []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	rules, _ := rulesNamed(nil)
	var completions []cobra.Completion
	for _, rule := range rules {
		if strings.HasPrefix(rule.Name, typed) && !slices.Contains(named, rule.Name) {
			completions = append(completions, cobra.CompletionWithDesc(rule.Name, rule.Summary))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}

func listRules(out io.Writer, rules []normalize.Rule) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, rule := range rules {
		if _, err := fmt.Fprintf(table, "%s\t%s\n", rule.Name, rule.Summary); err != nil {
			return err
		}
	}
	return table.Flush()
}

func describeRules(rules []normalize.Rule) string {
	var b strings.Builder
	for _, rule := range rules {
		fmt.Fprintf(&b, "\n## %s\n\n%s\n", rule.Name, rule.Doc)
	}
	return b.String()
}

func rulesPage(rules []normalize.Rule) string {
	var b strings.Builder
	b.WriteString(`# Rules

<!-- Generated from normalize/rules/ by "make docs". -->

Each rule applies to every Cloud Run resource type and upstream version that has the field. All are on by default, and
[you can switch any off](lists.md#where-to-write-a-list).

| Rule | Keeps out of the plan |
|---|---|
`)
	for _, rule := range rules {
		fmt.Fprintf(&b, "| [`%s`](#%[1]s) | %s |\n", rule.Name, rule.Summary)
	}
	return b.String() + describeRules(rules)
}
