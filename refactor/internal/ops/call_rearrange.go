package ops

import (
	"slices"
	"strconv"

	"github.com/tfshift/tfshift/refactor/internal/funcs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// rearranging holds the functions that only rearrange members, each with the
// position of the argument that holds them; -1 stands for all.
var rearranging = map[string]int{
	"chunklist": 0, "keys": 0, "reverse": 0, "slice": 0, "values": 0, "zipmap": 1, "setproduct": -1,
}

// rearrange swaps members for tokens, lets cty call the function, and swaps them back.
func (m *Machine) rearrange(name string, args []*term.Term, position int) *term.Term {
	var originals []*term.Term
	tokenised := slices.Clone(args)
	nested := name == "chunklist" || name == "setproduct"
	plain := !nested
	for i, arg := range args {
		if position >= 0 && i != position {
			continue
		}
		members := arg.Members()
		if members == nil || members.Op() == term.OpSet {
			return nil
		}
		plain = plain && (arg.Op() == term.OpTuple || arg.Op() == term.OpObject)
		tokenised[i] = members.Plain(mapTerms(members.Args(), func(member *term.Term) *term.Term {
			originals = append(originals, member)
			return term.String(strconv.Itoa(len(originals) - 1))
		}))
	}
	f, _ := funcs.Lookup(name)
	if !all(tokenised, (*term.Term).Known) {
		return nil
	}
	result := m.apply(name, f, tokenised)
	if result.Members() == nil {
		return result
	}
	whole := call(name, anyValue, args...)
	if name != "keys" {
		result = restore(result, originals, whole, nested)
	}
	if plain {
		return result
	}
	if ty := resultType(name, f, args); all(args, (*term.Term).Exact) && !ty.HasDynamicTypes() && !nested {
		return m.ConvertTo(result, ty)
	}
	return like(result, m.risk(whole))
}

// restore swaps tokens back. In nested results the function may have converted the members.
func restore(result *term.Term, originals []*term.Term, whole *term.Term, nested bool) *term.Term {
	original := func(token *term.Term) *term.Term {
		i, _ := strconv.Atoi(token.Text())
		return originals[i]
	}
	return result.Plain(mapTerms(result.Args(), func(member *term.Term) *term.Term {
		if !nested {
			return original(member)
		}
		return pendingMembers(member.Plain(mapTerms(member.Args(), original)), shareOf(whole, member))
	}))
}
