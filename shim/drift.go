package shim

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"runshim/normalize"
	"runshim/normalize/value"
)

// DriftVariable is how `runshim status` asks for drift. It names a file that
// exists, to which each planned resource appends a DriftReport as a line of JSON.
// The lines hold live values, so the file must be private.
const DriftVariable = "RUNSHIM_INTERNAL_DRIFT"

// A DriftReport says where one resource's live object differs from its
// configuration. A provider is not told addresses, so it names the resource by id.
type DriftReport struct {
	Type, ID string
	Rows     []normalize.Drift
}

// driftFailure is the summary of the error on a report that cannot be made.
const driftFailure = "runshim cannot tell what is live"

func wantsDrift() bool { return os.Getenv(DriftVariable) != "" }

// existingState returns the object that a plan updates or replaces.
func existingState(call normalize.PlanCall) *value.Value {
	if call.Tainted != nil {
		return call.Tainted.State
	}
	return call.State
}

// reportDrift makes one write to a file that is open for appending, so the lines
// of parallel providers do not mix.
func reportDrift(resourceType string, state *value.Value, rows []normalize.Drift) error {
	if state.IsNull() {
		return nil
	}
	file, err := os.OpenFile(os.Getenv(DriftVariable), os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(DriftReport{resourceType, idOf(state), rows}), file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot report drift to the file that %s names: %w", DriftVariable, err)
	}
	return nil
}
