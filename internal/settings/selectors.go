package settings

import (
	"fmt"
	"regexp"
	"strings"

	"runshim/normalize/merge"
)

// domainMapping is the one type whose names hold dots.
const domainMapping = "google_cloud_run_domain_mapping"

// What a pattern must look like to match anything that Google accepts.
var (
	namePart   = regexp.MustCompile(`^[a-z0-9*]([a-z0-9*-]*[a-z0-9*])?$`)
	labelKey   = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_./-]*$`)
	labelValue = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{N}_*-]*$`)
)

// parseName reads an entry of names. Other types than Cloud Run's have names of many forms.
func (s *source) parseName(e entry, list merge.List) ([]string, error) {
	name, onlyCloudRun := strings.TrimSpace(e.text), len(otherTypes(list)) == 0
	if name == "" || strings.Contains(name, ",") || onlyCloudRun && strings.ContainsAny(name, " /") {
		return nil, fmt.Errorf(`%s cannot match a name: give each name on its own, as in ["api", "web-*"]`, e)
	}
	if onlyCloudRun && !canMatchName(name, list.CoversType(domainMapping)) {
		s.warn(e.place, "no Cloud Run name can match %s. Give the value of the resource's name argument: "+
			"up to 63 lower-case letters, digits and hyphens, with * for any run of characters.", e)
	}
	return []string{name}, nil
}

func canMatchName(pattern string, mayBeDomain bool) bool {
	const longest = 63
	parts := strings.Split(pattern, ".")
	for _, part := range parts {
		if !namePart.MatchString(part) || len(strings.ReplaceAll(part, "*", "")) > longest {
			return false
		}
	}
	return len(parts) == 1 || mayBeDomain
}

// parseLabels reads a list's labels. With none, it selects all resources.
func (s *source) parseLabels(arg argument, list merge.List) (map[string]string, error) {
	if len(arg.entries) == 0 {
		return nil, nil
	}
	labels := map[string]string{}
	for _, e := range arg.entries {
		if _, repeated := labels[e.key]; repeated {
			return nil, at(e.place, fmt.Errorf("label %q is given twice: write one block for each value", e.key))
		}
		if len(otherTypes(list)) == 0 && (!labelKey.MatchString(e.key) || !labelValue.MatchString(e.text)) {
			label := fmt.Sprintf("%+q = %+q", e.key, e.text)
			if e.mayBeSensitive() {
				label = fmt.Sprintf("(entry %d, in the order of the keys)", e.number)
			}
			s.warn(e.place, "no Cloud Run label can match %s. A label has lower-case letters, digits, hyphens and underscores, "+
				"and * is a wildcard only in the value.", label)
		}
		labels[e.key] = e.text
	}
	return labels, nil
}
