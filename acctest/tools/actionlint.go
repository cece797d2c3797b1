package tools

// Actionlint checks the documented workflows. It comes only from conda-forge.
var Actionlint = Tool{"actionlint", "1.7.12"}
