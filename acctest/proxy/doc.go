// Package proxy tests, with real CLIs and providers, what passes through the proxy for
// updates of protected resources, where it goes, and what the user sees of it.
package proxy
