package terragrunt

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// LocalSource returns the folder that the unit runs, unless that is remote or not known.
func (u *Unit) LocalSource() (dir string, isLocal bool) {
	if u.Source == nil {
		return u.Dir, true
	}
	return localFolder(u.Dir, u.Source)
}

// CopiedFolder returns the part of a local source before the "//", or all of it
// if there is none. Terragrunt copies that folder, and the engine sees nothing else.
func (u *Unit) CopiedFolder() (dir string, isCopied bool) {
	dir, isLocal := u.LocalSource()
	if !isLocal || dir == u.Dir {
		return "", false
	}
	parts := partsOf(u.Source)
	if _, subfolder, found := strings.Cut(text(parts[len(parts)-1]), "//"); found {
		subfolder = path.Join(".", subfolder)
		if subfolder != "." {
			dir = path.Join(dir, strings.Repeat("../", 1+strings.Count(subfolder, "/")))
		}
	}
	return dir, true
}

var (
	// hosted matches what Terragrunt takes for a repository though it does not say git::.
	hosted = regexp.MustCompile(`^(?:https?://)?((?:github\.com|gitlab\.com|bitbucket\.org)/[^/?]+/[^/?]+?)(?:\.git)?(?:/+([^?]*))?(\?.*)?$`)
	// addressed matches the other sources that are no path: those with a scheme, a host and colon, or a bucket.
	addressed = regexp.MustCompile(`^[^/]*:|\.(amazonaws|googleapis)\.com/`)
)

func localFolder(from string, address *term.Term) (string, bool) {
	if written := text(address); written != "" {
		if hosted.MatchString(written) || addressed.MatchString(written) {
			return "", false
		}
		address = term.String(strings.ReplaceAll(written, `\`, "/"))
	}
	return eval.TreeName(from, address)
}

// RemoteSource returns the source as a module call would spell it. It is false
// if the source is not known.
func (u *Unit) RemoteSource() (graph.Remote, bool) {
	written := text(u.Source)
	if match := hosted.FindStringSubmatch(written); match != nil {
		written = "git::https://" + match[1] + ".git//" + match[2] + match[3]
	}
	address, query, hasQuery := strings.Cut(written, "?")
	// A trailing "//" or "//." names the top of the package.
	address = strings.TrimSuffix(strings.TrimSuffix(address, "//."), "//")
	if module, isRegistry := strings.CutPrefix(address, "tfr://"); isRegistry {
		settings, _ := url.ParseQuery(query) // what parses is kept
		return graph.Remote{Source: strings.TrimPrefix(module, "/"), Version: cmp.Or(settings.Get("version"), u.version)}, true
	}
	if hasQuery {
		address += "?" + query
	}
	return graph.Remote{Source: address}, written != ""
}
