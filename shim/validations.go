package shim

import (
	"context"
	"slices"
	"strings"
	"sync"

	"runshim/internal/upstream"
)

// Before it plans, Terraform validates the configuration in a provider process that
// it never configures. That process need not start upstream if each of its requests
// has passed before. A check may also read a file or the environment, and so fail
// now. But the plan validates all that it uses again, in another process, and there
// upstream is asked.

// The other validations that a plan repeats. It does not repeat those of actions.
const (
	validateDataSource = "ValidateDataSourceConfig"
	validateEphemeral  = "ValidateEphemeralResourceConfig"
)

// validations holds what one process has validated before it was configured.
type validations struct {
	mu         sync.Mutex
	configured bool
	// unaskedProvider is the provider's validation, if the cache answered it.
	unaskedProvider frame
}

// validating returns the handler of a validation that runshim has nothing to add to.
func validating(call string) func(*server, context.Context, frame) (frame, error) {
	return func(s *server, ctx context.Context, request frame) (frame, error) {
		return s.validateUpstream(ctx, call, request, request)
	}
}

// validateUpstream returns upstream's answer to request, from the cache where it
// can. The cache goes by what Terraform sent, since a request that runshim has
// encoded again has other bytes in each run.
func (s *server) validateUpstream(ctx context.Context, call string, fromTerraform, request frame) (frame, error) {
	v := &s.validations
	v.mu.Lock()
	configured := v.configured
	v.mu.Unlock()
	child, err := s.upstream()
	if configured || err != nil {
		return s.invoke(ctx, call, request)
	}

	passed := upstream.AnswerOf(call, fromTerraform, nil)
	if runningCommand().validatesAgain() && child.cache.HasGiven(passed) {
		s.log.Debug("runshim answers from its cache", "call", call)
		if call == validateProvider {
			v.mu.Lock()
			v.unaskedProvider = request
			v.mu.Unlock()
		}
		return frame{}, nil
	}
	reply, err := s.invoke(ctx, call, request)
	if err == nil && saysNothing(call, reply) {
		s.newAnswers.add(passed)
	}
	return reply, err
}

// validatesAgain reports whether the command goes on to plan the whole
// configuration, or applies a plan that did.
func (c cliCommand) validatesAgain() bool {
	narrows := func(arg string) bool {
		option := strings.TrimLeft(arg, "-")
		return option != arg && (strings.HasPrefix(option, "target") || strings.HasPrefix(option, "exclude"))
	}
	return (c.name == "plan" || c.name == "apply") && c.mayApplyPlan() && !slices.ContainsFunc(c.args, narrows)
}

// saysNothing reports whether an empty reply can stand for this one. Terraform
// makes no use of the configuration that a provider's validation sends back.
func saysNothing(call string, encoded frame) bool {
	if call != validateProvider {
		return len(encoded) == 0
	}
	reply, err := newReply(call).decode(encoded)
	reply.clear("prepared_config")
	rest, restErr := reply.encode()
	return err == nil && restErr == nil && len(rest) == 0
}

// validateAndConfigure makes up for a validation that the cache answered. The
// provider's comes before this call, and only this call shows that the process is
// the one that plans. Upstream checks there that the credentials file exists.
func (s *server) validateAndConfigure(ctx context.Context, request frame) (frame, error) {
	v := &s.validations
	v.mu.Lock()
	unasked := v.unaskedProvider
	v.configured, v.unaskedProvider = true, nil
	v.mu.Unlock()
	// What this process has validated holds the values of variables, such as a password.
	// It is not for the cache: whoever has the configuration could test a guess against its digest.
	s.newAnswers.discard()
	if unasked == nil {
		return s.configure(ctx, request)
	}

	encoded, err := s.invoke(ctx, validateProvider, unasked)
	if err != nil {
		return nil, err
	}
	validated, err := newReply(validateProvider).decode(encoded)
	if err != nil {
		return nil, err
	}
	reply := newReply(configure)
	reply.take("diagnostics", validated, "diagnostics")
	diagnostics, err := reply.encode()
	if err != nil || validated.err() != nil {
		return diagnostics, err
	}
	configured, err := s.configure(ctx, request)
	// Protobuf merges messages that follow one another.
	return slices.Concat(diagnostics, configured), err
}
