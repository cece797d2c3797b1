// Package team tests what a team does to adopt runshim, with real CLIs: the
// commands of docs/guide.md on several root modules, and plans after adopt.
package team
