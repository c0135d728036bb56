package term_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

func ref(name string) *term.Term {
	return term.Ref(&term.Target{Addr: addr.Instance{Resource: addr.Resource{Type: "thing", Name: name}}})
}

func TestConstantsKeepTheirValueAndStayApart(t *testing.T) {
	one, text := cty.NumberIntVal(1), cty.StringVal("1")
	seen := map[term.Digest]cty.Value{}
	for _, value := range []cty.Value{
		one, text, cty.True, cty.StringVal("true"), cty.MustParseNumberVal("0.1"), cty.MustParseNumberVal("1e5000"),
		cty.NullVal(cty.String), cty.NullVal(cty.DynamicPseudoType),
		cty.EmptyTupleVal, cty.EmptyObjectVal, cty.ListValEmpty(cty.String), cty.ListValEmpty(cty.Number), cty.SetValEmpty(cty.String),
		cty.TupleVal([]cty.Value{text}), cty.ListVal([]cty.Value{text}), cty.SetVal([]cty.Value{text}),
		cty.ObjectVal(map[string]cty.Value{"a": one, "bc": one}), cty.ObjectVal(map[string]cty.Value{"ab": one, "c": one}),
		cty.MapVal(map[string]cty.Value{"a": one, "bc": one}),
	} {
		constant := term.FromValue(value)
		if !constant.Value().RawEquals(value) {
			t.Errorf("%#v comes back as %#v", value, constant.Value())
		}
		if other, repeated := seen[constant.Digest()]; repeated {
			t.Errorf("%#v has the digest of %#v", value, other)
		}
		seen[constant.Digest()] = value
	}
}

func TestHasherFollowsARename(t *testing.T) {
	before, after, other := ref("before"), ref("after"), ref("other")
	hasher := term.NewHasher(func(r *term.Term) term.Digest {
		if r == before {
			return after.Digest()
		}
		return r.Digest()
	})
	equal := func(a, b *term.Term) *term.Term {
		return term.Tuple(term.Waiting(term.OpEqual, "", term.Condition, a, b))
	}
	if hasher.Digest(equal(before, other)) != equal(other, after).Digest() {
		t.Error("the renamed term differs")
	}
	if hasher.Digest(equal(before, other)) == equal(other, other).Digest() {
		t.Error("a reference to another object is taken for the same")
	}
}

func TestSketchIsShortAndKeepsSecrets(t *testing.T) {
	for want, value := range map[string]*term.Term{
		"(sensitive)":                         term.Tuple(term.Mark(term.String("hunter2"), true)),
		"{password}":                          term.Object(map[string]*term.Term{"password": term.String("hunter2")}),
		`["\x1b[0m", thing.a]`:                term.Tuple(term.String("\x1b[0m"), ref("a")),
		`"` + strings.Repeat("é", 56) + "...": term.String(strings.Repeat("é", 1000)),
	} {
		if got := value.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
