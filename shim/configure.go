package shim

import (
	"context"
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/internal/settings"
	"runshim/normalize/ignorechanges"
)

// A configuration is what holds for resources once the provider is configured.
type configuration struct {
	settings settings.Settings
	// otherTypes holds the types that a list names and that are not Cloud Run's.
	otherTypes map[string]*ignorechanges.Type
	// unusable refuses each call for a Cloud Run resource, if it is set.
	unusable error
}

// settings returns those of the environment, and once the provider is configured
// those of its block too.
func (s *server) settings() (settings.Settings, error) {
	if c := s.configured.Load(); c != nil {
		return c.settings, c.unusable
	}
	return s.environment()
}

// validateProvider checks what is known of the block.
func (s *server) validateProvider(ctx context.Context, request frame) (frame, error) {
	config, err := splitConfig(validateProvider, request)
	if err == nil {
		err = s.validateBlock(ctx, config.block)
	}
	if err != nil {
		return refusal(validateProvider, err, nil)
	}
	upstream, err := s.validateUpstream(ctx, validateProvider, request, config.request)
	if err != nil {
		return nil, err
	}
	reply, err := newReply(validateProvider).decode(upstream)
	if err != nil || !reply.has("prepared_config") {
		return upstream, err
	}
	// It lacks the block, so Terraform could not decode it. Terraform makes no use of it.
	reply.clear("prepared_config")
	return reply.encode()
}

func (s *server) validateBlock(ctx context.Context, block cty.Value) error {
	known, err := settings.OfUnfinishedBlock(block)
	if err != nil {
		return err
	}
	return s.validate(ctx, known)
}

// configure reports what is wrong with the settings: once, and before anything
// is read, planned or applied.
func (s *server) configure(ctx context.Context, request frame) (frame, error) {
	config, err := splitConfig(configure, request)
	if err != nil {
		return refusal(configure, err, nil)
	}
	loaded, err := s.usableSettings(ctx, config)
	if err != nil {
		return refusal(configure, err, loaded.Warnings)
	}
	otherTypes, err := s.otherTypes(ctx, loaded, config.defaultLabels)
	if err != nil {
		return refusal(configure, err, loaded.Warnings)
	}
	configured := &configuration{settings: loaded, otherTypes: otherTypes}
	if unnamed := loaded.UnnamedFile(); unnamed != nil {
		// A provider that manages no Cloud Run resource may have no need of the file.
		if configured.unusable = unnamed; !unnamed.OnlyCloudRun {
			return refusal(configure, unnamed, loaded.Warnings)
		}
	}
	s.configured.Store(configured)
	s.writer.configuration.Store(&config.request)
	reply, err := s.invoke(ctx, configure, config.request)
	if err != nil {
		return nil, err
	}
	return withWarnings(configure, reply, loaded.Warnings)
}

func (s *server) usableSettings(ctx context.Context, config providerConfig) (settings.Settings, error) {
	loaded, err := s.environment()
	if err == nil {
		loaded, err = loaded.WithBlock(config.block)
	}
	if err == nil {
		err = s.validate(ctx, loaded)
	}
	return loaded, err
}

// refusal answers a provider call whose settings cannot be used.
func refusal(call string, cause error, warnings []string) (frame, error) {
	if _, down := errors.AsType[noUpstreamError](cause); down {
		return nil, cause
	}
	return withWarnings(call, badSettings(call, cause), warnings)
}

// badSettings returns a reply that holds nothing but the error. If that is in the
// block, the reply says where, and Terraform then prints the line.
func badSettings(call string, err error) frame {
	reply := newReply(call)
	diagnostic := reply.addDiagnostic(severityError, "runshim cannot use its settings", err.Error())
	for _, step := range settings.PathInBlock(err) {
		encoded := diagnostic.mutable("attribute").add("steps")
		switch step := step.(type) {
		case cty.GetAttrStep:
			encoded.setText("attribute_name", step.Name)
		case cty.IndexStep:
			position, _ := step.Key.AsBigFloat().Int64()
			encoded.setNumber("element_key_int", int(position))
		}
	}
	f, _ := reply.encode() // It holds only valid text and numbers.
	return f
}

// withWarnings adds them as one diagnostic, since of several with the same
// summary Terraform prints only the first.
func withWarnings(call string, encoded frame, warnings []string) (frame, error) {
	if len(warnings) == 0 {
		return encoded, nil
	}
	reply, err := newReply(call).decode(encoded)
	if err != nil {
		return nil, err
	}
	reply.addDiagnostic(severityWarning, "runshim: a list may not count", strings.Join(warnings, "\n\n"))
	return reply.encode()
}
