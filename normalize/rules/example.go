package rules

import "runshim/normalize/cloudrun"

// An Example is a difference between a state and a configuration. Its values are
// attributes in HCL, in which one object stands for a list of one block, and the
// word unknown for a value known only at apply. It applies to each type and pin
// that has those attributes.
type Example struct {
	// In says what the values are the attributes of.
	In            Within
	State, Config string
	// Read is what upstream reads, where that is not State.
	Read string
	// Planned is what upstream plans, where that is not Config.
	Planned string
	// Stored is what the server made of Config at Terraform's last write. Without
	// it the resource has no record.
	Stored string
	// List holds the fields of a list of the rule's own kind.
	List string
	// Where narrows the types that the example applies to.
	Where func(*cloudrun.Shape) bool

	// Want is the plan after the rules, where that is not "no change".
	Want string
	// Shows marks a near miss: a real change that no rule may touch.
	Shows bool
}

// Within names the block that an example is set in. Each type keeps it in its own place.
type Within int

// The blocks that an example can be set in.
const (
	Resource Within = iota
	Metadata
	TemplateMetadata
	Spec
	Container
)
