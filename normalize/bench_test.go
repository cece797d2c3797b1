package normalize

import (
	"fmt"
	"math"
	"testing"
)

// BenchmarkPlan adds one variable to n, of which a tenth are another owner's.
// The rules' cost grows no faster than n log n if ns/nlogn does not rise.
func BenchmarkPlan(b *testing.B) {
	for _, kind := range []struct{ name, schema string }{{"set", v2}, {"list", v2List}} {
		for _, n := range []int{10, 100, 1000} {
			b.Run(fmt.Sprintf("%s/%d", kind.name, n), func(b *testing.B) {
				s := schemaOf(b, kind.schema)
				live, declared := "", `{ name = "NEW", value = "1" },`
				for i := range n {
					const source = `value_source = { secret_key_ref = { secret = "s", version = "1" } } },`
					if i%10 == 0 {
						live += fmt.Sprintf(`{ name = "D%d", value = "1" },`, i)
						continue
					}
					live += fmt.Sprintf(`{ name = "V%d", value = "", %s`, i, source)
					declared += fmt.Sprintf(`{ name = "V%d", %s`, i, source)
				}
				prior, planned := s.value(b, framed(inContainer, "env = ["+live+"]")), s.value(b, framed(inContainer, "env = ["+declared+"]"))
				r := s.resourceWith(b, "image, env.D*, order")
				for b.Loop() {
					if len(r.Plan(prior, planned, planned).Hits) == 0 {
						b.Fatal("no rule fired")
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/(float64(n)*math.Log2(float64(n))), "ns/nlogn")
			})
		}
	}
}
