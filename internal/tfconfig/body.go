package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
)

// Attribute returns an attribute of a body, or nil.
func Attribute(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// Nested returns a body's blocks of a type that takes this many labels.
func Nested(body hcl.Body, blockType string, labels int) hcl.Blocks {
	header := hcl.BlockHeaderSchema{Type: blockType, LabelNames: slices.Repeat([]string{"label"}, labels)}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{header}})
	return content.Blocks
}

// Generated returns the content blocks of a body's dynamic blocks of a type.
func Generated(body hcl.Body, blockType string) hcl.Blocks {
	var contents hcl.Blocks
	for _, block := range Nested(body, "dynamic", 1) {
		if block.Labels[0] == blockType {
			contents = append(contents, Nested(block.Body, "content", 0)...)
		}
	}
	return contents
}

// literal returns a plain string's text, and "" for any other expression.
func literal(expr hcl.Expression) string {
	var text string
	_ = gohcl.DecodeExpression(expr, nil, &text)
	return text
}
