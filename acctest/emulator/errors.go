package emulator

import (
	"fmt"
	"net/http"
)

// Error is a refusal, as Google's APIs word one.
type Error struct {
	Code    int    `json:"code"`
	Status  string `json:"status"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return fmt.Sprintf("%d %s: %s", e.Code, e.Status, e.Message) }

// aborted is the status of a write that was based on a stale read.
const aborted = "ABORTED"

func invalid(format string, args ...any) error {
	return &Error{http.StatusBadRequest, "INVALID_ARGUMENT", fmt.Sprintf(format, args...)}
}

func alreadyExists(format string, args ...any) error {
	return &Error{http.StatusConflict, "ALREADY_EXISTS", fmt.Sprintf(format, args...)}
}

func stale(ref Ref, sent, current string) error {
	return &Error{http.StatusConflict, aborted,
		fmt.Sprintf("Conflict for resource '%s': version '%s' was specified but current version is '%s'.", ref.Name, sent, current)}
}

func notFound(what fmt.Stringer) error {
	return &Error{http.StatusNotFound, "NOT_FOUND", fmt.Sprintf("%s does not exist.", what)}
}

func denied(message string) error {
	return &Error{http.StatusForbidden, "PERMISSION_DENIED", message}
}
