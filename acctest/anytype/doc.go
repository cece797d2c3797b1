// Package anytype tests ignore lists on resource types that are not Cloud Run's,
// with real CLIs and providers.
package anytype
