package rules

import (
	"math/big"
	"testing"
)

func TestSameQuantity(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"1", "1000m", true}, {"0.5", "500m", true}, {".5Gi", "512Mi", true}, {"1e3", "1k", true}, {"1E", "1e18", true},
		{"1Ei", "1024Pi", true}, {"010", "10", true}, {"1.", "1", true},
		{"1G", "1Gi", false}, {"1m", "1M", false}, {"1.0000000001", "1", false}, {"", "", false}, {"1 ", "1", false},
		{"1K", "1k", false}, {"0x10", "16", false}, {"1/2", "0.5", false}, {"1e999999999", "1e999999999", false},
	} {
		if got := sameQuantity(c.a, c.b); got != c.want {
			t.Errorf("sameQuantity(%q, %q) = %v", c.a, c.b, got)
		}
	}
}

// FuzzQuantity checks that a number keeps its amount under each unit, and that
// no text takes the parser down.
func FuzzQuantity(f *testing.F) {
	for _, seed := range []string{"1", "0.25", "512Mi", "1e3", "1000m", "", "1e-99", "010"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		amount := parseQuantity(text)
		if amount == nil {
			if sameQuantity(text, text) {
				t.Fatalf("%q is no quantity, yet equals itself", text)
			}
			return
		}
		for suffix, factor := range map[string]*big.Rat{"Ki": big.NewRat(1024, 1), "m": big.NewRat(1, 1000), "G": big.NewRat(1e9, 1)} {
			if scaled := parseQuantity(text + suffix); scaled != nil && scaled.Cmp(factor.Mul(factor, amount)) != 0 {
				t.Fatalf("%s is %v, but %s%s is %v", text, amount, text, suffix, scaled)
			}
		}
	})
}
