package restate

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
)

// item is a member of a collection to write. key is nil in a tuple.
type item struct {
	key, value *node
	from       *origin
	// parallel is the element of another list that the value is made from, or nil.
	parallel *origin
}

// containerOf returns the items of a tuple or object that the caller wrote out, or nil.
func (r reducer) containerOf(n *node) *container {
	expr := n.bare()
	if c := r.containers[expr]; c != nil || expr == nil {
		return c
	}
	c := &container{node: n}
	add := func(key hcl.Range, whole hcl.Range, value hclsyntax.Expression) {
		item := newOrigin(n.src, key, whole, value)
		item.in, item.entry = c, n.from.entry
		c.items = append(c.items, item)
	}
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range expr.Exprs {
			add(hcl.Range{}, element.Range(), element)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, each := range expr.Items {
			add(each.KeyExpr.Range(), hcl.RangeBetween(each.KeyExpr.Range(), each.ValueExpr.Range()), each.ValueExpr)
		}
	default:
		return nil
	}
	r.containers[expr] = c
	return c
}

// keys returns the keys of an object, or nil if it is a tuple or computes any.
func (c *container) keys() []string {
	object, ok := c.node.bare().(*hclsyntax.ObjectConsExpr)
	if !ok {
		return nil
	}
	keys := make([]string, len(object.Items))
	for i, each := range object.Items {
		if keys[i], ok = staticKey(each.KeyExpr); !ok {
			return nil
		}
	}
	return keys
}

var (
	lineComment   = regexp.MustCompile(`^[ \t]*((?:#|//)[^\r\n]*)`)
	commentBeside = regexp.MustCompile(`^[ \t]*,?[ \t]*((?:#|//)[^\r\n]*)`)
)

// newOrigin finds the comments of an item that starts a line: those directly above it, and one at its end.
func newOrigin(src []byte, key, whole hcl.Range, value hclsyntax.Expression) *origin {
	o := &origin{key: key, whole: whole, value: value, span: whole}
	start := hclwrite.LineStart(src, whole.Start.Byte)
	if len(bytes.TrimSpace(src[start:whole.Start.Byte])) > 0 {
		return o
	}
	for start > hclwrite.LineStart(src, 0) {
		start = hclwrite.LineStart(src, start-1)
		match := lineComment.FindSubmatchIndex(src[start:])
		if match == nil || bytes.Contains(src[start+match[2]:start+match[3]], []byte("*/")) {
			break
		}
		o.above, o.span.Start.Byte = append([]string{string(src[start+match[2] : start+match[3]])}, o.above...), start+match[2]
	}
	if match := commentBeside.FindSubmatch(src[whole.End.Byte:]); match != nil {
		o.beside, o.span.End.Byte = string(match[1]), whole.End.Byte+len(match[0])
	}
	return o
}

// comments returns an item's comments if they have not been written yet. o may be nil.
func (o *origin) comments() (above []string, beside string) {
	if o == nil || o.printed {
		return nil, ""
	}
	o.printed = true
	return o.above, o.beside
}

// comments returns those of an item and of its parallel element. Only one can stand beside it.
func (each item) comments() (above []string, beside string) {
	above, beside = each.from.comments()
	otherAbove, otherBeside := each.parallel.comments()
	if beside != "" && otherBeside != "" {
		above = append(slices.Clip(above), beside)
	}
	return slices.Concat(above, otherAbove), cmp.Or(otherBeside, beside)
}

func (o *origin) position() int {
	if o == nil {
		return math.MaxInt
	}
	return o.whole.Start.Byte
}

// spellKey returns a node as the key of an object.
func spellKey(key *node) string {
	_, isTemplate := key.bare().(*hclsyntax.TemplateExpr)
	switch name := asText(cmp.Or(key.value, null)); {
	case key.isLiteral() && hclsyntax.ValidIdentifier(name) && name != "for":
		return name
	case key.isLiteral():
		return spell(cty.StringVal(name))
	case isTemplate:
		return key.text
	}
	return "(" + key.text + ")"
}

// layOut writes a tuple or object. base is the caller's collection that it replaces, if that is known.
func (r reducer) layOut(keyed bool, items []item, base *container) *node {
	origins := originsOf(items)
	if base == nil && keyed && slices.ContainsFunc(items, func(each item) bool { return each.value.written }) {
		base = wholeObject(origins)
	}
	n := &node{binds: primary, declared: untyped, value: valueOf(keyed, items)}
	switch {
	case base != nil:
		n = n.madeOf(base.node)
	case len(origins) == 1: // the comments stay outside, with the only thing that they are about
		n.from = origins[0]
		for i := range items {
			items[i].from = nil
		}
	case len(origins) > 1:
		first := slices.MinFunc(origins, func(a, b *origin) int { return cmp.Compare(a.position(), b.position()) })
		n.from = &origin{whole: first.whole, in: first.in, entry: first.entry}
	}
	for _, each := range items {
		n = n.madeOf(each.value, cmp.Or(each.key, each.value))
	}
	if keyed {
		slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a.from.position(), b.from.position()) })
	}
	if text, ok := base.inPlace(keyed, items); ok {
		n.text = text
		return n
	}
	wasBroken := base != nil && strings.Contains(base.node.text, "\n") ||
		len(origins) > 1 && (origins[0].in == nil || strings.Contains(origins[0].in.node.text, "\n"))
	n.text = r.anew(keyed, items, wasBroken)
	return n
}

// originsOf returns the places that some items come from, each once.
func originsOf(items []item) []*origin {
	var origins []*origin
	seen := map[*origin]bool{nil: true}
	for _, each := range items {
		if !seen[each.from] {
			origins, seen[each.from] = append(origins, each.from), true
		}
	}
	return origins
}

// wholeObject returns the caller's object of which some origins are all the items, or nil.
func wholeObject(origins []*origin) *container {
	if len(origins) == 0 {
		return nil
	}
	c := origins[0].in
	isElsewhere := func(o *origin) bool { return o.in != c }
	if c == nil || c.keys() == nil || len(origins) != len(c.items) || slices.ContainsFunc(origins, isElsewhere) {
		return nil
	}
	return c
}

func valueOf(keyed bool, items []item) cty.Value {
	fields, elements := map[string]cty.Value{}, []cty.Value{}
	for _, each := range items {
		if !each.value.isLiteral() || keyed && !each.key.isLiteral() {
			return cty.NilVal
		}
		elements = append(elements, each.value.value)
		if keyed {
			fields[asText(each.key.value)] = each.value.value
		}
	}
	if keyed {
		return cty.ObjectVal(fields)
	}
	return cty.TupleVal(elements)
}

// inPlace edits the caller's collection if it has an item for each of the new ones. c may be nil.
func (c *container) inPlace(keyed bool, items []item) (string, bool) {
	if c == nil || len(items) != len(c.items) {
		return "", false
	}
	object, isObject := c.node.bare().(*hclsyntax.ObjectConsExpr)
	if isObject != keyed {
		return "", false
	}
	var text strings.Builder
	src, at := c.node.src, c.node.bare().Range()
	done := at.Start.Byte
	for i, each := range items {
		was := c.items[i]
		if each.from != was || was.printed {
			return "", false
		}
		if name, static := staticKey(keyOf(object, i)); keyed && (!static || !each.key.isLiteral() || name != asText(each.key.value)) {
			text.Write(src[done:was.key.Start.Byte])
			text.WriteString(spellKey(each.key))
			done = was.key.End.Byte
		}
		text.Write(src[done:was.value.Range().Start.Byte])
		text.WriteString(strings.TrimSuffix(each.value.text, "\n"))
		done = was.value.Range().End.Byte
	}
	text.Write(src[done:at.End.Byte])
	return text.String(), true
}

func keyOf(object *hclsyntax.ObjectConsExpr, i int) hclsyntax.Expression {
	if object == nil {
		return &hclsyntax.LiteralValueExpr{Val: null}
	}
	return object.Items[i].KeyExpr
}

// anew writes a collection with the comments of its items, on one line if it can and was.
func (r reducer) anew(keyed bool, items []item, broken bool) string {
	open, closing, comma := "[", "]", ","
	if keyed {
		open, closing, comma = "{", "}", ""
	}
	isNested := slices.ContainsFunc(items, func(each item) bool { return strings.HasPrefix(each.value.text, "{") })
	var entries, lines []string
	for _, each := range items {
		entry := each.value.text
		if keyed {
			entry = spellKey(each.key) + " = " + entry
		}
		above, beside := each.comments()
		broken = broken || above != nil || beside != "" || strings.Contains(entry, "\n") && (keyed || len(items) > 1)
		entries, lines = append(entries, entry), append(append(lines, above...), withComment(entry+comma, beside))
	}
	switch oneLine := strings.Join(entries, ", "); {
	case len(items) == 0:
		return open + closing
	case broken, (len(items) > 1 || keyed && isNested) && len(oneLine) > maxLine:
		r.laidOut = true
		return open + "\n" + strings.Join(lines, "\n") + "\n" + closing
	case keyed:
		return "{ " + oneLine + " }"
	default:
		return "[" + oneLine + "]"
	}
}

// withComment puts a comment at the end of an entry, or above one that ends in a heredoc.
func withComment(entry, comment string) string {
	line, isHeredoc := strings.CutSuffix(entry, "\n")
	switch {
	case comment == "":
		return line
	case isHeredoc:
		return comment + "\n" + line
	}
	return line + " " + comment
}
