package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// traits is what an object's arguments say of its identity.
type traits struct {
	// identity holds the arguments that say which object this is, by path.
	identity map[string]*term.Term
	// complete says that identity is enough to name the object, and declared
	// that the provider table says so, rather than the usual names of arguments.
	complete, declared bool
	// named says that identity is one that no other object can have at the same time.
	named bool
	// distinct says that the arguments tell it from others of its type.
	distinct bool
	// generated says that its value or content comes into being with it.
	generated bool
	// anonymous says that they say nothing of whose it is, as with a random password.
	anonymous bool
}

var (
	// naming matches the arguments that usually name an object, for a type that the table lacks.
	naming = regexp.MustCompile(`^(?i:name|names|display_name|name_prefix|identifier|id|bucket|email|login|user|username|` +
		`domain|domain_name|fqdn|host|hostname|filename|title|alias|slug|repository|cidr|cidr_block)$`)
	// scoping matches those that say where or what it is, within which a name is unique.
	scoping = regexp.MustCompile(`^(?i:(project|account|tenant|team|org|organization|cluster|zone|vpc|subnet|network)(_id)?|` +
		`namespace|region|location|availability_zone|env|environment|stage|resource_group_name|database|schema|backend|kind)$`)
	// labelling matches those that say whose it is, without having to be unique.
	labelling = regexp.MustCompile(`^(?i:.*name|.*identifier|description|comment|prefix|.*cidr.*|address.*|url|path|owner)$`)
)

// triggers are the arguments whose only purpose is to say when an object is another one.
var triggers = []string{"triggers_replace", "triggers", "keepers"}

// reusable are the naming arguments that any number of objects may share.
var reusable = []string{"name_prefix", "cidr", "cidr_block"}

func (m *matcher) traitsOf(n *node) *traits {
	if n.traits == nil {
		n.traits = readTraits(n, m.providers.Type(n.Type))
	}
	return n.traits
}

// readTraits goes by the table's entry, which may be nil, and by the usual names of arguments where that falls short.
func readTraits(n *node, entry *provider.Type) *traits {
	t := declaredTraits(n, entry)
	settled, hasContent := t.complete, false
	t.named = settled
	differ.Leaves(n.view, func(path differ.Path, value *term.Term) {
		if value.Known() && value.Op() != term.OpString || value.Has(term.Volatile) {
			return
		}
		hasContent = true
		isName, isTrigger := namesObject(n, path), slices.Contains(triggers, path.Argument())
		isOwnTrigger := isTrigger && !value.Has(term.Refers)
		t.distinct = t.distinct || isOwnTrigger || len(path) <= 3 && labelling.MatchString(path.Name())
		if !settled && (isName || isTrigger) {
			t.identity[path.String()] = value
		}
		if !t.declared && (isName || isOwnTrigger) {
			t.complete = true
			t.named = t.named || !slices.Contains(reusable, path.Name()) && path.Argument() != "keepers"
		}
	})
	t.distinct = t.distinct || t.complete
	t.generated = entry != nil && entry.Generated
	t.anonymous = !t.distinct && (!hasContent || t.generated && !n.view.Has(term.Refers))
	return t
}

func declaredTraits(n *node, entry *provider.Type) *traits {
	t := &traits{identity: map[string]*term.Term{}}
	if entry == nil || len(entry.Identity) == 0 {
		return t
	}
	t.declared, t.complete = true, true
	for _, path := range entry.Identity {
		if value := follow(n.view, path); value != nil {
			t.identity[path] = value
		} else if !slices.Contains(entry.OptionalIdentity, path) {
			t.complete = false
		}
	}
	return t
}

// namesObject reports whether a part of the arguments is, by convention, the object's name.
func namesObject(n *node, path differ.Path) bool {
	switch {
	case isInput(n, path):
		return len(path) == 1 || len(path) == 2 && naming.MatchString(path[1].Name())
	case len(path) == 1 && n.Addr.IsModule():
		return naming.MatchString(path.Name()) || strings.HasSuffix(path.Name(), "_name") || strings.HasSuffix(path.Name(), "_fqdn")
	case len(path) == 1:
		return naming.MatchString(path.Name())
	}
	return path.Argument() == "metadata" && path.Name() == "name"
}

// placesObject reports whether a part of the arguments says, by convention, where the object is.
func placesObject(n *node, path differ.Path) bool {
	return (len(path) == 1 || path.Argument() == "metadata" && len(path) <= 3 || isInput(n, path) && len(path) == 2) && scoping.MatchString(path.Name())
}

func isInput(n *node, path differ.Path) bool {
	return n.Type == "terraform_data" && path.Argument() == "input"
}

// follow returns the argument at a dotted path, through single nested blocks, or nil.
func follow(value *term.Term, path string) *term.Term {
	for name := range strings.SplitSeq(path, ".") {
		value = value.Bare()
		if value.IsSequence() && len(value.Args()) == 1 {
			value = value.Args()[0].Bare()
		}
		if !value.IsMapping() {
			return nil
		}
		value = value.Get(name)
		if value == nil {
			return nil
		}
	}
	return value
}

// identifies reports whether a top-level argument is part of an object's identity.
func (m *matcher) identifies(n *node, argument string) bool {
	for path := range m.traitsOf(n).identity {
		if rest, ok := strings.CutPrefix(path, argument); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return true
		}
	}
	return false
}
