package rules

import (
	"runshim/normalize/model"
	"runshim/normalize/rule"
)

func isMapping(s *model.Shape) bool   { return s.Mapping }
func isV1Service(s *model.Shape) bool { return s.Knative && !s.Mapping }
func isV2(s *model.Shape) bool        { return !s.Knative }
func serves(s *model.Shape) bool      { return s.Serves }

// on narrows a step to the types that pass a test.
func on(applies func(*model.Shape) bool, step rule.Step) rule.Step {
	return func(c rule.Change) []rule.Edit {
		if !applies(c.Shape) {
			return nil
		}
		return step(c)
	}
}
