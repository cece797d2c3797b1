package shim

import (
	"context"
	"errors"
	"strings"

	"runshim/internal/settings"
)

// configure reports what is wrong with the settings: once, and before anything
// is read, planned or applied.
func (s *server) configure(ctx context.Context, request frame) (frame, error) {
	request, guarded := withoutGuard(configure, request)
	// Only a process that is configured reads and plans, and so may need types.
	if child, err := s.upstream(); err == nil {
		child.cache.Warm()
	}
	loaded, err := s.usableSettings(ctx, guarded)
	if _, down := errors.AsType[noUpstreamError](err); down {
		return nil, err
	}
	if err != nil {
		return withWarnings(badSettings(configure, err), loaded.Warnings)
	}
	reply, err := s.invoke(ctx, configure, request)
	if err != nil {
		return nil, err
	}
	return withWarnings(reply, loaded.Warnings)
}

func (s *server) usableSettings(ctx context.Context, guarded bool) (settings.Settings, error) {
	loaded, err := s.settings()
	if err == nil {
		loaded, err = loaded.ForConfiguration(".", guarded)
	}
	if err == nil && loaded.HasPaths() {
		err = s.validatePaths(ctx, loaded)
	}
	return loaded, err
}

func badSettings(call string, err error) frame {
	reply, _ := failure(call, "runshim cannot use its settings", err.Error())
	return reply
}

// withWarnings adds them as one diagnostic, since of several with the same
// summary Terraform prints only the first.
func withWarnings(configureReply frame, warnings []string) (frame, error) {
	if len(warnings) == 0 {
		return configureReply, nil
	}
	reply, err := newReply(configure).decode(configureReply)
	if err != nil {
		return nil, err
	}
	reply.addDiagnostic(severityWarning, "runshim: a list may not count", strings.Join(warnings, "\n\n"))
	return reply.encode()
}
