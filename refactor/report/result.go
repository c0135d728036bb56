// Package report holds the result of a run, and renders it in every format.
//
// A result is decided once and only read here, so the formats cannot disagree.
// It holds no sensitive value; what it does hold is users' text, which each
// format escapes.
package report

import "github.com/hashicorp/hcl/v2"

// Command says whether a result judges the tree as it stands or as patched.
type Command string

// The commands.
const (
	Check Command = "check"
	Patch Command = "patch"
)

// Result is all that a run decided.
type Result struct {
	Command Command
	// Compared names the old tree, or is "" where a plan stood alone.
	Compared string
	// Deployments are those that the change can affect, and Unaffected counts the rest.
	Deployments []Deployment
	Unaffected  int

	// Blocks and Edits are what Diff adds. Written says that it was applied.
	Blocks  []Block
	Edits   []Edit
	Diff    string
	Written bool

	// Findings are what remains, after the patch if there is one.
	Findings []Finding
	// Assumptions are what a pass rests on, besides the claim itself: that if
	// the old tree plans empty, then with the same inputs, providers and
	// outside data, so does the new one.
	Assumptions []string
}

// Deployment is one state, or a library that stands for its unknown callers.
type Deployment struct {
	Name    string
	Library bool
	// Planned says that a plan gave the verdict, and not the two trees.
	Planned bool
	// Instances counts the objects that it declares, and Moved those that change address.
	Instances, Moved int
}

// Position is a place in a file. The zero value means none.
type Position struct {
	File         string // slash-separated, from the repository's top or else the current folder
	Line, Column int
}

// PositionOf returns the start of a range.
func PositionOf(r hcl.Range) Position { return Position{r.Filename, r.Start.Line, r.Start.Column} }

// BlockKind is the type of a block that tfshift writes.
type BlockKind string

// The kinds of block.
const (
	Moved   BlockKind = "moved"
	Import  BlockKind = "import"
	Removed BlockKind = "removed"
)

// Block is a block that the patch adds or corrects.
type Block struct {
	Kind     BlockKind
	From, To string // as written; one is "" for import and removed
	File     string
	Evidence string // in a few words
}

// Edit is a change to an existing argument, value or reference.
type Edit struct {
	Position Position
	Summary  string
	// Pin says that the edit keeps a default which the module has changed.
	Pin bool
}

// Finding is one thing that a person should know.
type Finding struct {
	Rule *Rule
	// Deployments names those in which it arises, or none if it is about the tree.
	Deployments []string
	Address     string // of what it is about, or ""
	Message     string // a clause that follows the address, or else a sentence
	Position    Position
	// Was is the position in the old tree.
	Was         Position
	Differences []Difference
	// Help is the next step, and Snippet is HCL or shell commands to paste for it.
	Help, Snippet string
	// KnockOn says that the object differs only in reading from one that is destroyed, which another finding reports.
	KnockOn bool
	// Waived is the reason why the finding does not count, or "".
	Waived string
}

// Difference is an argument that is not the same on both sides.
type Difference struct {
	Argument string // such as tags.Name or ingress[0].port
	// Old and New sketch the values. Both are "" where they must not be shown.
	Old, New string
	Position Position
}
