package terragrunt

import (
	"path"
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

func localFolder(from string, address *term.Term) (string, bool) {
	if written := text(address); written != "" {
		first, _, _ := strings.Cut(written, "/")
		isHost := strings.Contains(strings.Trim(first, "."), ".") && !strings.HasPrefix(first, ".")
		if strings.Contains(first, ":") || isHost {
			return "", false
		}
		address = term.String(strings.ReplaceAll(written, `\`, "/"))
	}
	return eval.TreeName(from, address)
}

// RemoteSource returns the source as a module call would spell it. It is false
// if the source is not known.
func (u *Unit) RemoteSource() (graph.Remote, bool) { return remoteOf(u.Source) }

func remoteOf(address *term.Term) (graph.Remote, bool) {
	written := text(address)
	registry, isRegistry := strings.CutPrefix(written, "tfr://")
	if !isRegistry {
		// A trailing "//" or "//." names the top of the package.
		base, query, hasQuery := strings.Cut(written, "?")
		if base = strings.TrimSuffix(strings.TrimSuffix(base, "//."), "//"); hasQuery {
			base += "?" + query
		}
		return graph.Remote{Source: base}, written != ""
	}
	module, version, _ := strings.Cut(strings.TrimPrefix(registry, "/"), "?version=")
	return graph.Remote{Source: strings.TrimSuffix(strings.TrimSuffix(module, "//."), "//"), Version: version}, true
}
