package rule

import "runshim/normalize/model"

// An Example is a difference between a state and a configuration. Its values are
// attributes in HCL, in which one object stands for a list of one block, and the
// word unknown for a value known only at apply. It applies to each type and pin
// that has those attributes.
type Example struct {
	// In says what the values are the attributes of.
	In            Place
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
	Where func(*model.Shape) bool

	// Want is the plan after the rules, where that is not "no change".
	Want string
	// Shows marks a near miss: a real change that no rule may touch.
	Shows bool
}

// A Place is a block that types keep in different places.
type Place int

// The places of an example.
const (
	Resource Place = iota
	Metadata
	TemplateMetadata
	Spec
	Container
)
