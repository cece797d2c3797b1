// Package install tests each way of getting runshim into a repository and out
// again, with real CLIs, a real google provider and the emulator.
package install
