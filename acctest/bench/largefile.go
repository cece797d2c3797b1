package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// The numbers of services in one file.
var largeFiles = []int{400, 4000}

func largeFileTable() table {
	return table{
		"| Services in one file | `check` | `adopt` against `check` | A second `adopt` against the first |\n|--:|--:|--:|--:|\n",
		[]benchmark{{"large-file", runLargeFile}},
	}
}

func runLargeFile(ctx context.Context, b bench) (string, error) {
	w, err := b.workspace(ctx)
	if err != nil {
		return "", err
	}
	defer w.Close()
	w.Setenv("PATH", filepath.Dir(w.CLIPath))
	rows := ""
	for _, services := range largeFiles {
		var text strings.Builder
		text.WriteString(provider(false, ""))
		for i := range services {
			text.WriteString(strings.Replace(fleet{services: 1}.resource(ignoreChanges), `"app"`, fmt.Sprintf(`"app%d"`, i), 1))
		}
		// install comes first, so that no timed command runs init.
		commands := [][]string{{"install"}, {"check"}, {"adopt", "-auto-approve"}, {"adopt", "-auto-approve"}}
		costs := make([][]cost, len(commands))
		for range recursiveRuns {
			if err := w.Write("main.tf", text.String()); err != nil {
				return "", err
			}
			for i, args := range commands {
				took, err := measure(ctx, w, nil, b.runshim, args...)
				if err != nil {
					return "", err
				}
				costs[i] = append(costs[i], took)
			}
		}
		_, check := medians(costs[1])
		_, first := medians(costs[2])
		_, second := medians(costs[3])
		rows += fmt.Sprintf("| %d | %.2f s | **%.1f** | **%.1f** |\n", services, check, first/check, second/first)
	}
	return rows, nil
}
