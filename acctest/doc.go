// Package acctest holds the acceptance scenarios: each file in testdata drives
// a real CLI and a real google provider, alone and through runshim, against
// the emulator. README.md describes the script language.
package acctest
