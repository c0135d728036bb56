package report

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"
)

// Explanation is why the objects at an address were or were not paired, and
// what a plan would do to them once the patch is applied.
type Explanation struct {
	Accounts []Account
}

// Account explains one object in one deployment.
type Account struct {
	Deployment string
	// Headline says what became of the object, and Evidence why that is believed.
	Headline, Evidence string
	Position, Was      Position
	// Outcome is the verdict on it, as a clause.
	Outcome    string
	Contrasts  []Contrast
	Candidates []Candidate
	// Unknown sketches the expression that keeps the verdict open.
	Unknown       string
	Help, Snippet string
}

// Contrast is an argument that differs, old beside new.
type Contrast struct {
	Argument string
	Old, New Origin
}

// Origin is a value and where it comes from.
type Origin struct {
	Value    string // "" if it must not be shown
	Position Position
	Chain    []Link
}

// Link is a variable, local or output behind a value.
type Link struct {
	Name     string
	Position Position
}

// Candidate is an object that an unpaired one might have been.
type Candidate struct {
	Address, Objection string
	Position           Position
	Contrasts          []Contrast
}

// Render prints the explanation as text. Unless the style is verbose, it is cut to fit on a screen.
func (e *Explanation) Render(w io.Writer, style Style) error {
	var out bytes.Buffer
	p := page{&out, style}
	accounts, hidden := take(e.Accounts, p.style.limit(2))
	for i, account := range accounts {
		if i > 0 {
			p.gap()
		}
		p.account(account, limit(len(accounts)))
	}
	if len(hidden) > 0 {
		p.gap()
		p.paragraph("... " + more(len(hidden), "object"))
	}
	_, err := out.WriteTo(w)
	return err
}

// RenderChoice prints an account with its candidates numbered from 1.
func (a Account) RenderChoice(w io.Writer, style Style) error {
	var out bytes.Buffer
	p := page{&out, style}
	candidates := a.Candidates
	a.Candidates = nil
	p.gap()
	p.account(a, 1)
	for i, candidate := range candidates {
		p.write("  "+strconv.Itoa(i+1)+") ", 5, candidate.Address+" ("+candidate.Position.text()+")", color.Bold)
		p.contrasts(candidate.Contrasts, p.style.limit(2))
	}
	_, err := out.WriteTo(w)
	return err
}

// account prints one account in its share of a screen.
func (p page) account(a Account, share limit) {
	p.title(a.Headline)
	fact := func(label, text string) {
		if text != "" {
			p.write("  "+label+":"+strings.Repeat(" ", 8-len(label)), 11, text)
		}
	}
	fact("was", a.Was.text())
	fact("at", a.Position.text())
	fact("in", a.Deployment)
	fact("why", a.Evidence)
	fact("verdict", a.Outcome)
	fact("unknown", a.Unknown)
	p.contrasts(a.Contrasts, p.style.limit(4/share))
	candidates, _ := take(a.Candidates, p.style.limit(2/share))
	for _, candidate := range candidates {
		p.gap()
		fact("closest", candidate.Address+" ("+candidate.Position.text()+")")
		fact("but", candidate.Objection)
		p.contrasts(candidate.Contrasts, p.style.limit(2))
	}
	fact("help", a.Help)
	if a.Snippet != "" {
		p.gap()
		p.verbatim(4, harmlessLines(a.Snippet))
	}
}

func (p page) contrasts(all []Contrast, n limit) {
	shown, hidden := take(all, n)
	for _, contrast := range shown {
		p.write("  differs: ", 11, contrast.Argument)
		p.write("    old:   ", 11, contrast.Old.text(p.style.limit(3)))
		p.write("    new:   ", 11, contrast.New.text(p.style.limit(3)))
	}
	if len(hidden) > 0 {
		arguments := make([]string, len(hidden))
		for i, contrast := range hidden {
			arguments[i] = contrast.Argument
		}
		p.write("  also:    ", 11, names(arguments, 6))
	}
}

func (o Origin) text(n limit) string {
	parts := []string{o.Value, "(" + o.Position.text() + ")"}
	links, hidden := take(o.Chain, n)
	for _, link := range links {
		parts = append(parts, "<- "+link.Name+" ("+link.Position.text()+")")
	}
	if len(hidden) > 0 {
		parts = append(parts, "<- ...")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
