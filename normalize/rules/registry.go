package rules

// A Set is some of the rules, in the order in which they run within a phase.
type Set []Rule

// All returns every rule. mapping-labels judges whole maps, so it follows the rules
// for single keys of a mapping, and derived-values follows those that keep the old value.
func All() Set {
	return Set{
		unknownKeys,
		containerMoves,
		sandboxOrder,
		secretVolumeName,
		cloudSQLMount,
		volumeOrder,
		envOrder,
		sqlInstanceOrder,
		omittedSettings,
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
		executionTokens,
		learned,
		derivedValues,
		emptyValues,

		allow, share, ignore, enforce, proxy,
	}
}
