package shim

import "context"

// configure reports broken settings: once, and before anything is planned.
func (s *server) configure(ctx context.Context, request frame) (frame, error) {
	if _, err := s.settings(); err != nil {
		return badSettings(configure, err), nil
	}
	// Only a process that is configured reads and plans, and so may need types.
	if child, err := s.upstream(); err == nil {
		child.cache.Warm()
	}
	return s.invoke(ctx, configure, request)
}

func badSettings(call string, err error) frame {
	reply, _ := failure(call, "runshim cannot use its settings", err.Error())
	return reply
}
