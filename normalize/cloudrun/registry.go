package cloudrun

// Rules returns the rules in the order in which they run. Those that add, rename or
// move list entries come before those that compare entries by position. The lists
// come before the rules that keep omitted values, so that those find what others own
// already in place. mapping-labels judges whole maps, so it follows the rules for single
// keys of a mapping. empty-values tidies up after all.
func Rules() []Rule {
	return []Rule{
		unknownKeys,
		containerMoves,
		secretVolumeName,
		cloudSQLMount,
		volumeOrder,
		envOrder,
		allow,
		share,
		ignore,
		enforce,
		sqlInstanceOrder,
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
