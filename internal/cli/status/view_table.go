package status

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The columns of the fleet's table.
const (
	nameColumn = iota
	readyColumn
	imageColumn
	trafficColumn
	writtenColumn
	writerColumn
	columns
)

type cells [columns]string

// A row is a line of the table, and the sentences below it. A flag says that it needs attention.
type row struct {
	cells   cells
	flagged bool
	notes   []string
}

// A brevity says how much the table abbreviates. Each includes those before it.
type brevity int

const (
	inFull brevity = iota
	shortHashes
	shortServiceAccounts
	shortRegistry
	shortRevisions
	shortAccounts
)

// registrySign stands for the folder that has most of a root module's images.
const registrySign = "~"

var longHash = regexp.MustCompile(`([0-9a-f]{8})[0-9a-f]{24,}`)

func (b brevity) image(image, registry string) string {
	if name, inRegistry := strings.CutPrefix(image, registry+"/"); b >= shortRegistry && registry != "" && inRegistry {
		image = registrySign + "/" + name
	}
	if b >= shortHashes {
		image = longHash.ReplaceAllString(image, "$1...")
	}
	return image
}

func (b brevity) revision(revision, service string) string {
	if b >= shortRevisions {
		return strings.TrimPrefix(revision, service+"-")
	}
	return revision
}

// account keeps a person's domain, which may tell a stranger.
func (b brevity) account(account string) string {
	inProject, isServiceAccount := strings.CutSuffix(account, ".iam.gserviceaccount.com")
	switch name, _, _ := strings.Cut(account, "@"); {
	case isServiceAccount && b >= shortAccounts:
		return name + "@..."
	case isServiceAccount && b >= shortServiceAccounts:
		return inProject
	}
	return account
}

// A layout is how the tables of all root modules are written, so that their columns line up.
// It does what text/tabwriter cannot: it keeps to a width, and puts notes between the rows.
type layout struct {
	short  brevity
	widths [columns]int
}

// layoutFor abbreviates no more than it must to fit the screen. If all of that is not enough,
// the widest columns give way, and their longest cells take more lines.
func layoutFor(outcomes []outcome) layout {
	l := measure(outcomes, inFull)
	for l.excess() > 0 && l.short < shortAccounts {
		l = measure(outcomes, l.short+1)
	}
	for range l.excess() {
		l.widths[slices.Index(l.widths[:], slices.Max(l.widths[:]))]--
	}
	return l
}

func measure(outcomes []outcome, short brevity) layout {
	l := layout{short: short}
	for _, o := range outcomes {
		for _, r := range o.Report.rows(short) {
			for column, cell := range r.cells {
				l.widths[column] = max(l.widths[column], width(cell))
			}
		}
	}
	return l
}

// excess returns by how much the table is wider than the screen. Two spaces come before each column.
func (l layout) excess() int {
	total := 0
	for _, w := range l.widths {
		total += 2 + w
	}
	return total - screenWidth
}

// table returns a root module's fleet.
func (l layout) table(r report) string {
	var text strings.Builder
	for _, row := range r.rows(l.short) {
		for rest, first := row.cells, true; rest != (cells{}); first = false {
			line := ""
			for column, cell := range rest {
				runes := []rune(cell)
				cut := min(len(runes), l.widths[column])
				line += fmt.Sprintf("  %-*s", l.widths[column], string(runes[:cut]))
				rest[column] = string(runes[cut:])
			}
			if first && row.flagged {
				line = "!" + line[1:]
			}
			text.WriteString(strings.TrimRight(line, " ") + "\n")
		}
		for _, note := range row.notes {
			text.WriteString(hanging(noteIndent, note))
		}
	}
	if registry := commonRegistry(r.fleet()); l.short >= shortRegistry && registry != "" {
		fmt.Fprintf(&text, "  %s is %s\n", registrySign, printable(registry))
	}
	return text.String()
}
