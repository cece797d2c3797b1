package rules

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"runshim/normalize/value"
)

var quantities = Rule{
	Name:    "quantities",
	Summary: "The same amount in another unit, such as 2000m and 2",
	Doc: "Cloud Run may return a quantity respelt: `2000m` as `2`, `1Gi` as `1024Mi`. Limits, requests and a " +
		"volume's `size_limit` keep the state's spelling while the amount is exactly the same.\n\n" +
		"Still shows: `1G` against `1Gi`.",
	Plan: keepQuantities,
	Read: keepQuantities,
	Examples: []Example{
		{In: Container, State: `resources = { limits = { cpu = "2", memory = "1024Mi" } }`, Config: `resources = { limits = { cpu = "2000m", memory = "1Gi" } }`},
		{In: Spec, State: `volumes = { name = "tmp", empty_dir = { size_limit = "512Mi" } }`, Config: `volumes = { name = "tmp", empty_dir = { size_limit = "0.5Gi" } }`},
		{In: Container, State: `resources = { limits = { memory = "1G" } }`, Config: `resources = { limits = { memory = "1Gi" } }`, Shows: true},
		{In: Container, State: `env = { name = "CPU", value = "2" }`, Config: `env = { name = "CPU", value = "2000m" }`, Shows: true},
	},
}

var keepQuantities = respellTexts(func(_ Change, at value.Path, state, next string) bool {
	return slices.Contains([]string{"limits", "requests", "size_limit"}, at.Attribute()) && sameQuantity(state, next)
})

// sameQuantity reports whether both texts are quantities of one exact amount.
func sameQuantity(a, b string) bool { return sameAmount(parseQuantity(a), parseQuantity(b)) }

func sameAmount(a, b *big.Rat) bool { return a != nil && b != nil && a.Cmp(b) == 0 }

// quantitySyntax is Kubernetes' notation, with bounds that keep the arithmetic
// small. Kubernetes' own parser rounds, and so would call unequal amounts equal.
var quantitySyntax = regexp.MustCompile(`^(\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})([KMGTPE]i|[eE][-+]?\d{1,2}|[numkMGTPE])?$`)

var decimalSuffixes = map[string]string{
	"n": "e-9", "u": "e-6", "m": "e-3", "k": "e3", "M": "e6", "G": "e9", "T": "e12", "P": "e15", "E": "e18",
}

// parseQuantity returns nil for anything that is not a quantity.
func parseQuantity(s string) *big.Rat {
	parts := quantitySyntax.FindStringSubmatch(s)
	if parts == nil {
		return nil
	}
	number, suffix, scale := parts[1], parts[2], int64(1)
	if exponent, ok := decimalSuffixes[suffix]; ok {
		suffix = exponent
	} else if prefix, ok := strings.CutSuffix(suffix, "i"); ok {
		suffix, scale = "", 1<<(10*(1+strings.Index("KMGTPE", prefix)))
	}
	amount, ok := new(big.Rat).SetString(number + suffix)
	if !ok {
		return nil
	}
	return amount.Mul(amount, big.NewRat(scale, 1))
}
