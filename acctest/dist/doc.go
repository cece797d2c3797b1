// Package dist tests `make dist`.
package dist
