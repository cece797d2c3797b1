package rules

import (
	"math/big"
	"regexp"

	"runshim/normalize/value"
)

var durations = Rule{
	Name:    "durations",
	Summary: "The same timeout with other digits, such as 3.5s and 3.500s",
	Doc: "Cloud Run returns a duration with 0, 3, 6 or 9 decimals, so `3.5s` comes back as `3.500s`. A `timeout` keeps " +
		"the state's spelling while it is exactly as long.\n\n" +
		"Still shows: `3.5s` against `3.501s`.",
	Plan: keepDurations,
	Read: keepDurations,
	Examples: []Example{
		{In: Spec, State: `timeout = "3.500s"`, Config: `timeout = "3.5s"`},
		{In: Spec, State: `timeout = "60.0s"`, Read: `timeout = "60s"`, Config: `timeout = "60.0s"`},
		{In: Spec, State: `timeout = "3.501s"`, Config: `timeout = "3.5s"`, Shows: true},
		{State: `description = "3.500s"`, Config: `description = "3.5s"`, Shows: true},
	},
}

var keepDurations = respellTexts(func(_ Change, at value.Path, state, next string) bool {
	return at.Attribute() == "timeout" && sameAmount(seconds(state), seconds(next))
})

var durationSyntax = regexp.MustCompile(`^(\d{1,12}(?:\.\d{1,9})?)s$`)

// seconds returns nil for anything that is not a duration as the API writes it.
func seconds(text string) *big.Rat {
	parts := durationSyntax.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	amount, _ := new(big.Rat).SetString(parts[1])
	return amount
}
