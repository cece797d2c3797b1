package normalize

import (
	"fmt"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty/msgpack"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// planOf returns one plan of n variables, from the wire to the wire as the provider
// does it. It adds a variable, and a tenth of the others are another owner's.
func planOf(b *testing.B, name string, n int) func() {
	s := schemaOf(b, name)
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
	encode := func(v *value.Value) []byte { return must(msgpack.Marshal(v.Cty(s.wire), s.wire)) }
	decode := func(data []byte) *value.Value { return cloudrun.FromCty(must(msgpack.Unmarshal(data, s.wire)), s.ty) }
	state, config := s.identified(s.value(b, framed(inContainer, "env = ["+live+"]")), 1), s.identified(s.value(b, framed(inContainer, "env = ["+declared+"]")), 0)
	r := s.resourceWith("share: image; allow: env.*; order")
	stateBytes, configBytes, private := encode(state), encode(config), r.recordOf(config, state, state)
	return func() {
		out := r.OnPlan(PlanCall{State: decode(stateBytes), Config: decode(configBytes), Planned: decode(configBytes), Private: private})
		if !fired(out.Hits, "allow") || len(encode(out.Value)) == 0 {
			b.Fatal("the list kept nothing")
		}
	}
}

// BenchmarkPlan reports what the rules cost where env is a set, against a list.
func BenchmarkPlan(b *testing.B) {
	for _, n := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			plans := []func(){planOf(b, v2, n), planOf(b, v2List, n)}
			var spent [2]time.Duration
			for b.Loop() {
				for i, plan := range plans {
					start := time.Now()
					plan()
					spent[i] += time.Since(start)
				}
			}
			b.ReportMetric(spent[0].Seconds()/spent[1].Seconds(), "set/list")
			b.ReportMetric(float64(spent[0].Microseconds())/float64(b.N*n), "µs/variable")
		})
	}
}
