package prove

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// secretName matches the names under which providers and people keep secrets.
// Without a provider's schema there is no better way to know them.
var secretName = regexp.MustCompile(`(?i)pass(w|phrase|$)|pwd|secret|token|credential|private|sensitive|(^|_|api|access|auth|account|license|master)key(_pem)?$|` +
	`connection_?string|^(value|data|content|plaintext|auth|sas|dsn)$|user_?data|custom_data|_base64$|webhook|environment|^env$|app_settings`)

// urlWithSecret matches a URL that has a user or a query.
var urlWithSecret = regexp.MustCompile(`://[^/"\s]*@|://[^/"\s]*:[^"\s]*@|(?:://|@)[^"\s]*\?(?:[^r]|r[^e]|[^"\s]*&)`)

// holdsSecretURL looks at whole strings, since a sketch may end before the @ that gives a password away.
func holdsSecretURL(value *term.Term) bool {
	if value == nil {
		return false
	}
	var text strings.Builder
	for pending := []*term.Term{value}; len(pending) > 0 && text.Len() < 1<<12; pending = pending[1:] {
		text.WriteString(cmp.Or(pending[0].Text(), "_"))
		pending = append(pending, pending[0].Args()...)
	}
	return urlWithSecret.MatchString(text.String()) || urlWithSecret.MatchString(value.String())
}

// sourceChange shows two module sources whole, since their difference is at the end, and without credentials.
func sourceChange(before, after string) (shownBefore, shownAfter string) {
	before, after = config.PrintableSource(before), config.PrintableSource(after)
	if before == after {
		return "", ""
	}
	return strconv.Quote(before), strconv.Quote(after)
}

func (o *Outcome) private() bool { return o.Old.Private || o.New.Private }

// Describe words a difference in an argument of a new instance. It leaves the
// values out if either may be a secret.
func (o *Outcome) Describe(in *graph.Instance, part differ.Part) report.Difference {
	difference := report.Difference{Argument: part.Path.String(), Position: report.PositionOf(in.Locate(part.Path).Range)}
	before, after := sketch(part.Old), sketch(part.New)
	_, sensitive, _ := o.env.Providers.Attribute(addr.Managed, in.Addr.Resource.Type, part.Path.Argument())
	secret := sensitive || slices.ContainsFunc(part.Path, func(key addr.Key) bool { return secretName.MatchString(key.Name()) })
	switch {
	case part.Old != nil && part.New != nil && marked(part.Old) != marked(part.New):
		words := map[bool]string{true: "(sensitive)", false: "(not sensitive)"}
		difference.Old, difference.New = words[marked(part.Old)], words[marked(part.New)]
	case o.private(), secret, marked(part.Old), marked(part.New):
	case in.Resource == nil && part.Path.Argument() == "source" && part.Old != nil && part.New != nil && part.Old.Known() && part.New.Known():
		difference.Old, difference.New = sourceChange(part.Old.Text(), part.New.Text())
	case holdsSecretURL(part.Old), holdsSecretURL(part.New):
	case before == after && part.Old.Has(term.Volatile):
		difference.Old, difference.New = before, "a new value in every run"
	case before == after && part.Old.Known() && part.Old.Type().FriendlyName() != part.New.Type().FriendlyName():
		difference.Old, difference.New = part.Old.Type().FriendlyName(), part.New.Type().FriendlyName()
	case before != after:
		difference.Old, difference.New = before, after
	}
	return difference
}

// NotSet stands for the value of an argument that is absent.
const NotSet = "(not set)"

func sketch(value *term.Term) string {
	if value == nil {
		return NotSet
	}
	return value.String()
}
