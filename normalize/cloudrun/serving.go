package cloudrun

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"runshim/normalize/value"
)

// Latest stands for whichever revision is the latest that is ready.
const Latest = ""

// Shares holds the percentage of traffic, or of a pool's instances, that each revision
// gets. A revision that gets none is left out, so tags make no difference to it.
type Shares map[string]int

// Shares returns where a resource's settings send its traffic. It is nil for a type that
// has no traffic, and where that is known only at apply.
func (s *Shape) Shares(resource *value.Value) Shares {
	if s.Traffic == nil {
		return nil
	}
	targets := resource.At(s.Traffic)
	if !targets.IsKnown() {
		return nil
	}
	shares := Shares{}
	for _, target := range targets.Parts() {
		percent, name := target.Get("percent"), target.Get(s.TargetRevision)
		if !percent.IsKnown() || !name.IsKnown() {
			return nil
		}
		revision := name.Text()
		if !target.Get("latest_revision").IsEmpty() || strings.HasSuffix(target.Get("type").Text(), "_LATEST") {
			revision = Latest
		}
		if n, _ := strconv.Atoi(percent.Text()); n > 0 {
			shares[revision] += n
		}
	}
	if len(shares) == 0 {
		shares[Latest] = 100
	}
	return shares
}

// String returns a text that is the same for the same shares.
func (shares Shares) String() string {
	var parts []string
	for _, revision := range slices.Sorted(maps.Keys(shares)) {
		parts = append(parts, fmt.Sprintf("%s=%d", revision, shares[revision]))
	}
	return strings.Join(parts, ",")
}

// IsTraffic reports whether a path is at or below the traffic settings.
func (s *Shape) IsTraffic(at value.Path) bool {
	return s.Traffic != nil && len(at) > 0 && at[0] == s.Traffic[0]
}

// A Readiness is what the server says of the object's latest write.
type Readiness struct {
	// Failed says that it did not start, and Pending that the server is still trying.
	Failed, Pending bool
	// Reason is the server's own message. It may quote any setting.
	Reason string
}

// Readiness returns that of a state.
func (s *Shape) Readiness(resource *value.Value) Readiness {
	for _, condition := range resource.At(s.Conditions).Parts() {
		if s.Knative && condition.Get("type").Text() != "Ready" {
			continue
		}
		// v1 calls it the status, and v2 the state.
		switch reason := condition.Get("message").Text(); condition.Get("status").Text() + condition.Get("state").Text() {
		case "False", "CONDITION_FAILED":
			return Readiness{Failed: true, Reason: reason}
		case "Unknown", "CONDITION_PENDING", "CONDITION_RECONCILING":
			return Readiness{Pending: true, Reason: reason}
		}
	}
	if s.LatestCreated == nil {
		return Readiness{}
	}
	return Readiness{Pending: !value.Same(resource.At(s.LatestCreated), resource.At(s.LatestReady))}
}

// IsReady reports whether the latest write has started.
func (r Readiness) IsReady() bool { return !r.Failed && !r.Pending }
