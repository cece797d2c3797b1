// Package guard tests that no mistake of set-up lets a guarded root module undo
// a deploy, and runs the recipes of docs/ci.md.
package guard
