package term

// This file gives names to the Args of the operations that have fixed ones.

// Operand returns the value that an [OpSensitive], [OpConvert], [OpUnify],
// [OpNot] or call of one argument is applied to.
func (t *Term) Operand() *Term { return t.args[0] }

// Choice returns the operands of an [OpIf].
func (t *Term) Choice() (condition, then, otherwise *Term) { return t.args[0], t.args[1], t.args[2] }

// Indexed returns the operands of an [OpIndex].
func (t *Term) Indexed() (collection, key *Term) { return t.args[0], t.args[1] }

// Loop holds the operands of an [OpFor]: a for expression over an unknown collection.
type Loop struct {
	// Bound is the symbol for a key of Over, of which the rest may speak.
	Bound, Over *Term
	// Key is [Null] where the loop builds a tuple.
	Guard, Key, Value *Term
}

// Loop returns the operands of an [OpFor].
func (t *Term) Loop() Loop { return Loop{t.args[0], t.args[1], t.args[2], t.args[3], t.args[4]} }

// Term returns the loop as an [OpFor] whose Text is form.
func (l Loop) Term(form string) *Term {
	return Waiting(OpFor, form, Result{NonNull: true}, l.Bound, l.Over, l.Guard, l.Key, l.Value)
}

// Family returns the operands of an [OpFamily]: the symbol for an instance's key,
// the count or for_each, and the value of that instance.
func (t *Term) Family() (bound, over, each *Term) { return t.args[0], t.args[1], t.args[2] }

// At returns the operands of an [OpAt], which is value with key in place of bound.
func (t *Term) At() (bound, key, value *Term) { return t.args[0], t.args[1], t.args[2] }
