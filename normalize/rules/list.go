// Package rules holds one file for each rule, and the list of them.
//
// Most rules are one idea with their own test of sameness: where upstream's new
// value means the same as the state's, keep the state's.
package rules

import "runshim/normalize/rule"

// All returns the rules in the order in which they run. Those that add, rename or
// move list entries come before those that compare entries by position. The lists
// come before the rules that keep omitted values, which so see what others own as
// settled. mapping-labels judges whole maps, so it follows the rules for single
// keys of a mapping. empty-values tidies up after all.
func All() []rule.Rule {
	return []rule.Rule{
		unknownKeys,
		containerMoves,
		secretVolumeName,
		cloudSQLMount,
		volumeOrder,
		envOrder,
		allow,
		share,
		ignore,
		quantities,
		durations,
		connectorName,
		serverDefaults,
		serverKeys,
		launchStage,
		mappingLabels,
		mappingSpec,
		clientMarks,
		deployLabels,
		containerName,
		revisionName,
		learned,
		emptyValues,
	}
}
