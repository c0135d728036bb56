package sink

import (
	"math/big"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

const productPrefix = "times "

// Scaled reads a term as an operand times a constant other than 0.
func Scaled(t *term.Term) (operand *term.Term, factor *big.Rat) {
	t = t.Bare()
	if text, ok := strings.CutPrefix(t.Text(), productPrefix); ok && t.Op() == term.OpSymbol {
		factor, _ = new(big.Rat).SetString(text)
		return t.Args()[0].Bare(), factor
	}
	if !t.IsCall("*") && !t.IsCall("/") {
		return t, big.NewRat(1, 1)
	}
	operand, constant := t.Args()[0], t.Args()[1]
	if t.IsCall("*") && operand.Known() {
		operand, constant = constant, operand
	}
	by, isNumber := new(big.Rat).SetString(constant.Text())
	if constant.Op() != term.OpNumber || !isNumber || by.Sign() == 0 {
		return t, big.NewRat(1, 1)
	}
	operand, factor = Scaled(operand)
	if t.IsCall("/") {
		return operand, factor.Quo(factor, by)
	}
	return operand, factor.Mul(factor, by)
}

// gatherFactors stands one symbol for a product, so that x * 24 * 60 and x * 1440 are the same term.
// It returns nil for any other term.
func gatherFactors(t *term.Term) *term.Term {
	if !t.IsCall("*") && !t.IsCall("/") {
		return nil
	}
	switch operand, factor := Scaled(t); {
	case operand == t:
		return nil
	case factor.RatString() == "1":
		return operand
	default:
		return term.Symbol(productPrefix+factor.RatString(), term.Result{Type: cty.Number, NonNull: true}, operand)
	}
}
