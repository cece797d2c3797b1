// Package block tests the provider's runshim block with real CLIs and providers.
package block
