// Package status tests `runshim status` with real CLIs and providers.
package status
