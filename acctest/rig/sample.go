package rig

import "testing"

// Sample returns a test's matrix whole or, under -short, its first entry alone.
func Sample[T any](matrix ...T) []T {
	if testing.Short() {
		return matrix[:1]
	}
	return matrix
}

// short is false outside tests, as in the demo and the benchmarks.
func short() bool { return testing.Testing() && testing.Short() }
