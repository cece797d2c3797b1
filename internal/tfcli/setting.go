package tfcli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/token"
)

// A setting is an attribute or a block of a CLI configuration file. Files are
// HCL 1 or JSON; this form can be merged, and written as HCL 1 from either.
type setting struct {
	keys []string  // the name, then any labels
	expr string    // an attribute's value as HCL; empty for a block
	text string    // an attribute's value, if it is a string
	body []setting // a block's content
}

func block(name string, body ...setting) setting { return setting{keys: []string{name}, body: body} }

func attribute(name, text string) setting {
	return setting{keys: []string{name}, expr: strconv.Quote(text), text: text}
}

func parse(src []byte) (settings []setting, err error) {
	// HCL 1 panics on some literals, and the message would quote what may be a token.
	defer func() {
		if recover() != nil {
			err = errors.New("it holds a malformed string or number")
		}
	}()
	file, err := hcl.ParseBytes(src)
	if err != nil {
		return nil, err
	}
	return settingsOf(file.Node.(*ast.ObjectList)), nil
}

func settingsOf(list *ast.ObjectList) []setting {
	var settings []setting
	for _, item := range list.Items {
		var s setting
		for _, key := range item.Keys {
			s.keys = append(s.keys, fmt.Sprint(key.Token.Value()))
		}
		if object, ok := item.Val.(*ast.ObjectType); ok {
			s.body = settingsOf(object.List)
		} else {
			s.expr = exprOf(item.Val)
		}
		if literal, ok := item.Val.(*ast.LiteralType); ok {
			s.text, _ = literal.Token.Value().(string)
		}
		settings = append(settings, s)
	}
	return settings
}

func exprOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.ObjectType:
		return "{\n" + format(settingsOf(node.List)) + "}"
	case *ast.ListType:
		elements := make([]string, len(node.List))
		for i, element := range node.List {
			elements[i] = exprOf(element)
		}
		return "[" + strings.Join(elements, ", ") + "]"
	default:
		literal := node.(*ast.LiteralType).Token
		if text, ok := literal.Value().(string); ok && (literal.JSON || literal.Type == token.HEREDOC) {
			return strconv.Quote(text)
		}
		return literal.Text
	}
}

func format(settings []setting) string {
	var out strings.Builder
	for _, s := range settings {
		for _, key := range s.keys {
			out.WriteString(strconv.Quote(key) + " ")
		}
		if s.expr != "" {
			out.WriteString("= " + s.expr + "\n")
		} else {
			out.WriteString("{\n" + format(s.body) + "}\n")
		}
	}
	return out.String()
}
