package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// rows returns the headings of a root module's table, and its members by name.
func (r report) rows(short brevity) []row {
	labels, registry := labelsOf(r.fleet()), commonRegistry(r.fleet())
	members := slices.DeleteFunc(slices.Clone(r.resources), func(res resource) bool { return res.member == nil })
	slices.SortStableFunc(members, func(a, b resource) int { return cmp.Compare(labels[a.Address], labels[b.Address]) })
	rows := []row{{cells: cells{"NAME", "READY", "IMAGE", "TRAFFIC", "WRITTEN (UTC)", "BY"}}}
	for _, res := range members {
		m := res.member
		var images []string
		for _, i := range m.Images {
			images = append(images, short.image(printable(i.Image), registry))
		}
		own := m.servingRows(images, short)
		own[0].flagged = res.needsAttention()
		first := &own[0].cells
		first[nameColumn], first[readyColumn] = labels[res.Address], "NO"
		if m.Ready {
			first[readyColumn] = "yes"
		}
		first[writtenColumn], first[writerColumn] = m.written(), short.account(printable(cmp.Or(m.LastModifier, "-")))
		own[len(own)-1].notes = res.notes(images)
		rows = append(rows, own...)
	}
	return rows
}

// servingRows returns at least one row. An image stands beside the revision that runs it.
func (m member) servingRows(images []string, short brevity) []row {
	var rows []row
	add := func(traffic string, runsTemplate bool, otherwise string) {
		shown := images
		if !runsTemplate || len(images) == 0 {
			shown = []string{otherwise}
		}
		for _, image := range shown {
			rows = append(rows, row{cells: cells{imageColumn: image, trafficColumn: traffic}})
			traffic = ""
		}
	}
	for _, s := range m.Traffic {
		percent := "?"
		if s.Percent != nil {
			percent = fmt.Sprint(*s.Percent)
		}
		if percent != "0" {
			add(fmt.Sprintf("%3s%% %s", percent, short.revision(printable(s.Revision), m.Name)), s.Latest && m.ImagesServe, "(earlier revision)")
		}
	}
	if len(rows) == 0 {
		add("-", m.ImagesServe, "(none serving)")
	}
	return rows
}

func (m member) written() string {
	if when, err := time.Parse(time.RFC3339, m.UpdateTime); err == nil {
		return when.UTC().Format("2006-01-02 15:04")
	}
	return printable(cmp.Or(m.UpdateTime, "-"))
}

// notes returns the sentences that go below a member's rows. An untrusted image is never abbreviated.
func (r resource) notes(images []string) []string {
	m := r.member
	if r.Deleted {
		return []string{m.Reason}
	}
	var notes, unkept []string
	if !m.Ready {
		notes = append(notes, "Not ready: "+printable(m.Reason))
	}
	for _, i := range m.Images {
		if i.Untrusted {
			notes = append(notes, "Untrusted image: "+printable(i.Image))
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
	for _, f := range r.Fields {
		if !f.Kept {
			unkept = append(unkept, printable(f.Field))
		}
	}
	if r.tainted {
		notes = append(notes, "Tainted: the next apply replaces it.")
	} else if len(unkept) > 0 {
		notes = append(notes, "Drift that nothing keeps: "+strings.Join(unkept, ", "))
	}
	if r.Stops {
		notes = append(notes, "A plan stops here.")
	}
	return notes
}

// labelsOf returns, by address, the shortest text that tells each member from the others.
func labelsOf(fleet []member) map[string]string {
	label := func(m member, details ...string) string {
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
		case m.Name == sensitiveText || uses[label(m, m.Location)] > 1:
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
func commonRegistry(fleet []member) string {
	counts := map[string]int{}
	for _, m := range fleet {
		for _, i := range m.Images {
			if end := strings.LastIndex(i.Image, "/"); end > 0 && !i.Untrusted {
				counts[i.Image[:end]]++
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
