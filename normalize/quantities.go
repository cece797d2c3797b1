package normalize

import (
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

var quantities = Rule{
	Name:    "quantities",
	Summary: "The same amount in another unit, such as 2000m and 2",
	Doc: "Cloud Run may return a quantity respelt: `2000m` as `2`, `1Gi` as `1024Mi`. Limits, requests and a " +
		"volume's `size_limit` keep the state's spelling while the amount is exactly the same.\n\n" +
		"Still shows: `1G` against `1Gi`.",
	plan: []step{keepQuantities},
	read: []step{keepQuantities},
}

func keepQuantities(c change) []edit {
	var paths []cty.Path
	for _, at := range append(c.inContainers("resources.0.limits"), c.inContainers("resources.0.requests")...) {
		for _, key := range slices.Sorted(maps.Keys(entries(get(c.next, at)))) {
			paths = append(paths, at.IndexString(key))
		}
	}
	for _, at := range c.shape.volumes() {
		for i := range size(get(c.next, at)) {
			paths = append(paths, under(at.IndexInt(i), "empty_dir.0.size_limit"))
		}
	}
	var edits []edit
	for _, at := range paths {
		if prior, next := text(get(c.prior, at)), text(get(c.next, at)); prior != next && sameQuantity(prior, next) {
			edits = append(edits, c.keep(at))
		}
	}
	return edits
}

// sameQuantity reports whether both texts are quantities of one exact amount.
func sameQuantity(a, b string) bool {
	x, y := parseQuantity(a), parseQuantity(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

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
