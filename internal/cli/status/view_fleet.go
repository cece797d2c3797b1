package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// fleetEntries returns the table's entries for a root module's members, by name.
func fleetEntries(r Report, short brevity) []entry {
	var entries []entry
	labels, registry := labelsOf(r.Fleet), commonRegistry(r.Fleet)
	for _, m := range r.Fleet {
		cells := memberCells{m, short, registry}
		images, traffic := cells.imagesAndTraffic()
		problems := r.problemsAt(m.Address)
		entries = append(entries, entry{
			flagged: len(problems) > 0,
			cells:   row{{labels[m.Address]}, {cells.ready()}, images, traffic, {cells.written()}, {cells.writer()}},
			notes:   cells.notes(problems, r.unkeptFields(m.Address)),
		})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.cells[0][0], b.cells[0][0]) })
	return entries
}

// labelsOf returns, by address, the shortest text that tells each member from the others.
func labelsOf(fleet []Member) map[string]string {
	label := func(m Member, details ...string) string {
		if kind := kinds[m.Type]; kind != "" {
			details = append([]string{kind}, details...)
		}
		if len(details) == 0 {
			return printable(m.Name)
		}
		return printable(m.Name + " (" + strings.Join(details, ", ") + ")")
	}
	uses := map[string]int{}
	for _, m := range fleet {
		uses[label(m)]++
		uses[label(m, m.Location)]++
	}
	labels := map[string]string{}
	for _, m := range fleet {
		switch {
		case m.Name == hiddenText || uses[label(m, m.Location)] > 1:
			labels[m.Address] = m.Address
		case uses[label(m)] > 1:
			labels[m.Address] = label(m, m.Location)
		default:
			labels[m.Address] = label(m)
		}
	}
	return labels
}

// kinds has the word for each type of member that is no service.
var kinds = map[string]string{
	"google_cloud_run_v2_job": "job", "google_cloud_run_v2_worker_pool": "pool", "google_cloud_run_domain_mapping": "mapping",
}

// commonRegistry returns the folder that has the most images, if it has several.
func commonRegistry(fleet []Member) string {
	counts := map[string]int{}
	for _, m := range fleet {
		for _, image := range m.Images {
			if end := strings.LastIndex(image.Image, "/"); end > 0 && !image.Untrusted {
				counts[image.Image[:end]]++
			}
		}
	}
	common, most := "", 1
	for _, folder := range slices.Sorted(maps.Keys(counts)) {
		if counts[folder] > most {
			common, most = folder, counts[folder]
		}
	}
	return common
}

// memberCells writes a member's part of the table.
type memberCells struct {
	Member
	short    brevity
	registry string
}

func (m memberCells) ready() string {
	if m.Ready {
		return "yes"
	}
	return "NO"
}

// imagesAndTraffic returns two cells whose lines pair up: an image stands beside the revision that runs it.
func (m memberCells) imagesAndTraffic() (images, traffic []string) {
	var template []string
	for _, image := range m.Images {
		template = append(template, m.short.image(printable(image.Image), m.registry))
	}
	if !slices.ContainsFunc(m.Traffic, Share.serves) {
		if m.ImagesServe {
			return template, []string{"-"}
		}
		return []string{"(none serving)"}, []string{"-"}
	}
	for _, share := range m.Traffic {
		switch {
		case !share.serves():
			continue
		case share.Latest && m.ImagesServe:
			images = append(images, template...)
		default:
			images = append(images, "(earlier revision)")
		}
		traffic = append(traffic, fmt.Sprintf("%4s %s", share.percent(), m.short.revision(printable(share.Revision), m.Name)))
		traffic = append(traffic, make([]string, max(len(images)-len(traffic), 0))...)
	}
	return images, traffic
}

func (s Share) serves() bool { return s.Percent == nil || *s.Percent > 0 }

func (s Share) percent() string {
	if s.Percent == nil {
		return "?%"
	}
	return fmt.Sprint(*s.Percent, "%")
}

func (m memberCells) written() string {
	if when, err := time.Parse(time.RFC3339, m.UpdateTime); err == nil {
		return when.UTC().Format("2006-01-02 15:04")
	}
	return printable(cmp.Or(m.UpdateTime, "-"))
}

func (m memberCells) writer() string { return m.short.account(printable(cmp.Or(m.LastModifier, "-"))) }

// unkeptFields returns the names of a resource's fields that an apply would revert.
func (r Report) unkeptFields(address string) []string {
	var names []string
	if i := slices.IndexFunc(r.Resources, func(resource Resource) bool { return resource.Address == address }); i >= 0 {
		for _, f := range r.Resources[i].Fields {
			if !f.Kept {
				names = append(names, printable(f.Field))
			}
		}
	}
	return names
}

// notes returns the sentences that go below a member's line. An untrusted image is never abbreviated.
func (m memberCells) notes(problems []Problem, unkept []string) []string {
	if m.deleted {
		return []string{m.Reason}
	}
	var notes, images []string
	if !m.Ready {
		notes = append(notes, "Not ready: "+printable(m.Reason))
	}
	for _, image := range m.Images {
		if images = append(images, m.short.image(printable(image.Image), m.registry)); image.Untrusted {
			notes = append(notes, "Untrusted image: "+printable(image.Image))
		}
	}
	if !m.ImagesServe {
		work := "traffic"
		if kinds[m.Type] == "pool" {
			work = "instances"
		}
		notes = append(notes, fmt.Sprintf("The template's image gets no %s: %s, in revision %s.",
			work, strings.Join(images, " and "), printable(cmp.Or(m.LatestRevision, "(none)"))))
	}
	switch {
	case slices.Contains(problems, Tainted):
		notes = append(notes, "Tainted: the next apply replaces it.")
	case len(unkept) > 0:
		notes = append(notes, "Drift that nothing keeps: "+strings.Join(unkept, ", "))
	}
	if slices.Contains(problems, Stops) {
		notes = append(notes, "A plan stops here.")
	}
	return notes
}
