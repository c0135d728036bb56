package prove

import (
	"regexp"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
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
var urlWithSecret = regexp.MustCompile(`://[^/"\s]*@|://[^"\s]*\?(?:[^r]|r[^e])`)

func (o *Outcome) private() bool { return o.Old.Private || o.New.Private }

// Describe words a difference in an argument of a new instance. It leaves the
// values out if either may be a secret.
func (o *Outcome) Describe(in *graph.Instance, part differ.Part) report.Difference {
	difference := report.Difference{Argument: part.Path.String(), Position: report.PositionOf(in.Locate(part.Path).Range)}
	before, after := sketch(part.Old), sketch(part.New)
	_, sensitive, _ := o.env.Providers.Attribute(addr.Managed, in.Addr.Resource.Type, part.Path.Argument())
	secret := sensitive || slices.ContainsFunc(part.Path, func(key addr.Key) bool { return secretName.MatchString(key.Name()) })
	switch {
	case o.private(), secret, marked(part.Old), marked(part.New), urlWithSecret.MatchString(before + " " + after):
	case before == after && part.Old.Has(term.Volatile):
		difference.Old, difference.New = before, "a new value in every run"
	case before == after && part.Old.Known() && !part.Old.Type().Equals(part.New.Type()):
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
