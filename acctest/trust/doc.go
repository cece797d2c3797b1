// Package trust tests, with real CLIs and real providers, that runshim hides
// nothing, leaks nothing and fails as upstream alone would.
package trust
