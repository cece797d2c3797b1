package settings

import (
	"fmt"
	"regexp"
	"strings"
)

// addOption reads one of the arguments that stand beside the lists.
func (s *source) addOption(name string, arg argument) error {
	var err error
	switch name {
	case DisableArgument:
		s.disabled, err = parseEach(arg, rulesNamed)
	case IncludeArgument:
		s.include = &arg
	case TrustedArgument:
		var patterns []string
		patterns, err = parseEach(arg, parseImagePattern)
		s.trusted = append([]string{}, patterns...)
	}
	return err
}

// imagePattern has the characters of an image's name, tag and digest, and the wildcard.
var imagePattern = regexp.MustCompile(`^[A-Za-z0-9*][A-Za-z0-9*._:/@-]*$`)

// parseImagePattern refuses an entry of trusted_images that no image could match.
func parseImagePattern(e entry) ([]string, error) {
	pattern := strings.TrimSpace(e.text)
	var mistake string
	switch {
	case strings.Contains(pattern, "://"):
		mistake = "an image has no scheme such as https://"
	case !imagePattern.MatchString(pattern):
		mistake = "give each pattern a string of its own, with * as the only wildcard"
	case strings.ContainsAny(pattern[len(pattern)-1:], "/:@"):
		mistake = "a pattern must match the whole image, so end it with *"
	default:
		return []string{pattern}, nil
	}
	return nil, fmt.Errorf(`entry %d of %s can match no image: %s. An example is "europe-docker.pkg.dev/acme/*"`,
		e.number, TrustedArgument, mistake)
}
