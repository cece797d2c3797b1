package settings

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
)

// domainMapping is the one type whose names hold dots.
const domainMapping = "google_cloud_run_domain_mapping"

// What a pattern must look like to match anything that Google accepts.
var (
	namePart   = regexp.MustCompile(`^[a-z0-9*]([a-z0-9*-]*[a-z0-9*])?$`)
	labelKey   = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_./-]*$`)
	labelValue = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{N}_*-]*$`)
)

// parseName reads an entry of names.
func (f *file) parseName(text string, place hcl.Range, mayBeDomain bool) ([]string, error) {
	name := strings.TrimSpace(text)
	if name == "" || strings.ContainsAny(name, ", /") {
		return nil, fmt.Errorf(`%q cannot match a Cloud Run name: give each name on its own, as in ["api", "web-*"]`, text)
	}
	if !canMatchName(name, mayBeDomain) {
		f.warn(place, "no Cloud Run name can match %+q. Give the value of the resource's name argument: "+
			"up to 63 lower-case letters, digits and hyphens, with * for any run of characters.", name)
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

// parseLabels reads a block's labels. A nil attribute selects all resources.
func (f *file) parseLabels(attr *hcl.Attribute) (map[string]string, error) {
	if attr == nil {
		return nil, nil
	}
	pairs, diags := hcl.ExprMap(attr.Expr)
	if diags.HasErrors() {
		return nil, at(attr.Range, errors.New(`labels must be a map of strings: write labels = { env = "prod" }`))
	}
	if len(pairs) == 0 {
		return nil, at(attr.Range, errors.New("labels is empty: give some, or delete the line to select all"))
	}
	labels := map[string]string{}
	for _, pair := range pairs {
		var key, value string
		place := pair.Key.Range()
		if gohcl.DecodeExpression(pair.Key, nil, &key).HasErrors() || gohcl.DecodeExpression(pair.Value, nil, &value).HasErrors() {
			return nil, at(place, errors.New(`each label must be plain text, as in "env" = "prod"`))
		}
		if _, repeated := labels[key]; repeated {
			return nil, at(place, fmt.Errorf("label %q is given twice: write one block for each value", key))
		}
		if !labelKey.MatchString(key) || !labelValue.MatchString(value) {
			f.warn(place, "no Cloud Run label can match %+q = %+q. A label has lower-case letters, digits, hyphens and underscores, "+
				"and * is a wildcard only in the value.", key, value)
		}
		labels[key] = value
	}
	return labels, nil
}
