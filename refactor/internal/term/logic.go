package term

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Condition is the result of a test: a bool that is not null.
var Condition = Result{cty.Bool, true}

// Not negates a condition.
func Not(condition *Term) *Term {
	switch condition.op {
	case OpBool:
		return Bool(condition != True)
	case OpNot:
		return condition.args[0]
	}
	return Waiting(OpNot, "", Condition, condition)
}

// And returns the conjunction of conditions.
func And(conditions ...*Term) *Term {
	switch len(conditions) {
	case 0:
		return True
	case 1:
		return conditions[0]
	}
	var parts []*Term
	seen := map[Digest]bool{}
	for _, condition := range conditions {
		for _, part := range Conjuncts(condition) {
			if part == False {
				return False
			}
			if !seen[part.digest] {
				seen[part.digest] = true
				parts = append(parts, part)
			}
		}
	}
	isOpen := func(t *Term) bool { return !seen[t.digest] }
	for _, part := range parts {
		// a && b && !(a && b)
		if part.op == OpNot && !slices.ContainsFunc(Conjuncts(part.Operand()), isOpen) {
			return False
		}
	}
	switch len(parts) {
	case 0:
		return True
	case 1:
		return parts[0]
	}
	return Waiting(OpAnd, "", Condition, parts...)
}

// Or returns the disjunction of two conditions.
func Or(a, b *Term) *Term { return Not(And(Not(a), Not(b))) }

// Conjuncts lists the conditions that all hold where condition does.
func Conjuncts(condition *Term) []*Term {
	switch {
	case condition == True:
		return nil
	case condition.op == OpAnd:
		return condition.args
	}
	return []*Term{condition}
}

// If chooses between two values. Unlike HCL's conditional it converts neither.
func If(condition, then, otherwise *Term) *Term {
	switch {
	case condition == True:
		return then
	case condition == False:
		return otherwise
	case condition.op == OpNot:
		return If(condition.args[0], otherwise, then)
	}
	if then.op == OpIf && Same(then.args[0], condition) {
		then = then.args[1]
	}
	if otherwise.op == OpIf && Same(otherwise.args[0], condition) {
		otherwise = otherwise.args[2]
	}
	switch {
	case Same(then, otherwise):
		return then
	case then.op == OpSensitive && otherwise.op == OpSensitive:
		return Mark(If(condition, then.args[0], otherwise.args[0]), true)
	case isCondition(then) && isCondition(otherwise) && (then.Known() || otherwise.Known()):
		return chooseCondition(condition, then, otherwise)
	case then.op == OpIf && Same(then.args[2], otherwise):
		return If(And(condition, then.args[0]), then.args[1], otherwise)
	}
	result := Result{NonNull: then.nonNull && otherwise.nonNull}
	if then.exact && otherwise.exact && then.Type().Equals(otherwise.Type()) {
		result.Type = then.Type()
	}
	return Waiting(OpIf, "", result, condition, then, otherwise)
}

func isCondition(t *Term) bool { return t.nonNull && t.ty == cty.Bool && !t.Has(Failed) }

// chooseCondition is [If] for two conditions of which one is constant.
func chooseCondition(condition, then, otherwise *Term) *Term {
	switch {
	case then == True:
		return Or(condition, otherwise)
	case then == False:
		return And(Not(condition), otherwise)
	case otherwise == True:
		return Or(Not(condition), then)
	}
	return And(condition, then)
}
