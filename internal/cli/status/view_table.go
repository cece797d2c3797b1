package status

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A row has one cell for each column, and a cell has lines.
type row [6][]string

var headings = row{{"NAME"}, {"READY"}, {"IMAGE"}, {"TRAFFIC"}, {"WRITTEN (UTC)"}, {"BY"}}

// An entry is one member's part of the table.
type entry struct {
	flagged bool
	cells   row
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
type layout struct {
	short  brevity
	widths [len(row{})]int
}

const (
	gap = "  "
	// room is what the screen leaves for the cells. A gap before each column holds the flag, or parts it from the last.
	room = screenWidth - len(row{})*len(gap)
)

// layoutFor abbreviates no more than it must to fit the screen. If all of that is not enough,
// the widest columns give way, and their longest cells take more lines.
func layoutFor(reports []Report) layout {
	var l layout
	for l.short = inFull; ; l.short++ {
		l.widths = widthsFor(reports, l.short)
		if l.excess() <= 0 || l.short == shortAccounts {
			break
		}
	}
	for range l.excess() {
		l.widths[slices.Index(l.widths[:], slices.Max(l.widths[:]))]--
	}
	return l
}

func widthsFor(reports []Report, short brevity) (widths [len(row{})]int) {
	entries := []entry{{cells: headings}}
	for _, report := range reports {
		entries = append(entries, fleetEntries(report, short)...)
	}
	for _, e := range entries {
		for column, cell := range e.cells {
			for _, line := range cell {
				widths[column] = max(widths[column], width(line))
			}
		}
	}
	return widths
}

func (l layout) excess() int {
	total := 0
	for _, w := range l.widths {
		total += w
	}
	return total - room
}

// table returns a root module's fleet.
func (l layout) table(r Report) string {
	var text strings.Builder
	for _, e := range append([]entry{{cells: headings}}, fleetEntries(r, l.short)...) {
		for i, line := range l.lines(e.cells) {
			if i == 0 && e.flagged {
				line = "!" + line[1:]
			}
			text.WriteString(line + "\n")
		}
		for _, note := range e.notes {
			text.WriteString(hanging("      ", note))
		}
	}
	if registry := commonRegistry(r.Fleet); l.short >= shortRegistry && registry != "" {
		fmt.Fprintf(&text, "%s%s is %s\n", gap, registrySign, printable(registry))
	}
	return text.String()
}

// lines writes cells side by side. Where a cell's line must be cut, all go on after its rest, so they still pair up.
func (l layout) lines(cells row) []string {
	var lines []string
	height := len(slices.MaxFunc(cells[:], func(a, b []string) int { return len(a) - len(b) }))
	for i := range height {
		var rests [len(row{})][]rune
		for column, cell := range cells {
			if i < len(cell) {
				rests[column] = []rune(cell[i])
			}
		}
		for slices.ContainsFunc(rests[:], func(rest []rune) bool { return len(rest) > 0 }) {
			line := ""
			for column, rest := range rests {
				cut := min(len(rest), l.widths[column])
				line += fmt.Sprintf("%s%-*s", gap, l.widths[column], string(rest[:cut]))
				rests[column] = rest[cut:]
			}
			lines = append(lines, strings.TrimRight(line, " "))
		}
	}
	return lines
}
