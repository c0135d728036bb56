package source

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
)

// object is what git holds under a name. Its zero value is absence.
type object struct {
	kind kind // folder stands for a submodule
	id   string
}

func objectOf(mode, id string) object {
	switch mode {
	case "000000":
		return object{}
	case "120000":
		return object{symlink, id}
	case "160000":
		return object{folder, id}
	}
	return object{regular, id}
}

// blobs reads one repository's files as a checkout would write them. Files
// with one extension are read in one process, when the first is needed, so
// that configuration is cheap and changed archives cost nothing.
type blobs struct {
	git     git
	batches map[string]*batch
}

type batch struct {
	requests []string
	read     func() ([][]byte, error)
}

// add returns the reader of a file or a symlink. All calls come before any read.
func (b *blobs) add(name string, o object) func() ([]byte, error) {
	alone := sync.OnceValues(func() ([]byte, error) {
		if o.kind == symlink {
			return b.git.feed("", "cat-file", "blob", o.id)
		}
		return b.git.feed("", "cat-file", "--filters", "--path="+name, o.id)
	})
	if o.kind == symlink || strings.ContainsAny(name, "\r\n") || name != strings.TrimSpace(name) {
		return alone
	}
	group := b.batches[path.Ext(name)]
	if group == nil {
		group = &batch{}
		group.read = sync.OnceValues(func() ([][]byte, error) { return b.read(group.requests) })
		b.batches[path.Ext(name)] = group
	}
	i := len(group.requests)
	group.requests = append(group.requests, o.id+" "+name+"\n")
	return func() ([]byte, error) {
		if contents, err := group.read(); err == nil {
			return contents[i], nil
		}
		return alone() // one huge or missing file must not fail its neighbours
	}
}

func (b *blobs) read(requests []string) ([][]byte, error) {
	// The size that git prints is the one before filters, so it cannot frame the output.
	boundary := rand.Text()
	out, err := b.git.feed(strings.Join(requests, ""), "cat-file", "--filters", "--batch="+boundary)
	if err != nil {
		return nil, err
	}
	contents := bytes.Split(out, []byte(boundary+"\n"))[1:]
	if len(contents) != len(requests) {
		return nil, errors.New("git lacks an object")
	}
	for i, content := range contents {
		contents[i] = content[: len(content)-1 : len(content)-1]
	}
	return contents, nil
}

// hash returns the ids that files of the work tree would get if they were added.
func (g git) hash(names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var input strings.Builder
	for _, name := range names {
		fmt.Fprintf(&input, "\"%s\"\n", escape.Replace(name))
	}
	out, err := g.feed(input.String(), "hash-object", "--stdin-paths")
	return strings.Fields(string(out)), err
}
