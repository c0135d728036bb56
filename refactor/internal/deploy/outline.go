package deploy

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
)

// outline is what a folder's bytes say of it, on both sides. It errs towards
// more calls and reads than there are, and spares parsing most folders.
type outline struct {
	calls   []string // the folders of local modules
	dynamic bool     // a source needs evaluating
	reads   bool     // it may read a changed file
	touched bool
	broken  hcl.Diagnostics // of a file that had to be parsed
}

func (d *discovery) outline(dir string) *outline {
	o := &outline{touched: d.touches(dir)}
	for _, v := range d.views() {
		if !v.isNew && !o.touched {
			continue
		}
		sure := true
		for _, name := range v.configFiles(dir) {
			text, err := v.tree.ReadFile(name)
			sources, plain := scanSources(text)
			for _, source := range sources {
				o.calls = append(o.calls, path.Join(dir, source))
			}
			sure = sure && err == nil && plain && !strings.HasSuffix(name, ".json")
			o.reads = o.reads || d.change.mayBeReadBy(text)
		}
		if !sure {
			d.outlineByParsing(o, v, dir)
		}
		if v.configs[dir] == nil {
			if resolved, err := v.tree.Resolve(dir); err == nil && resolved != dir {
				o.calls = append(o.calls, resolved)
			}
		}
	}
	slices.Sort(o.calls)
	o.calls = slices.Compact(o.calls)
	return o
}

func (d *discovery) outlineByParsing(o *outline, v *view, dir string) {
	for _, kind := range []engine.Kind{engine.OpenTofu, engine.Either} {
		module, diags := d.env.Loader.Load(v.tree, dir, kind)
		if module == nil {
			if !config.IsMissing(diags) {
				o.broken = diags
			}
			continue
		}
		for _, call := range module.Calls {
			if callee, isLocal := calleeOf(dir, call); isLocal {
				o.calls = append(o.calls, callee)
			} else if _, isLiteral := call.LiteralSource(); !isLiteral {
				o.dynamic = true
			}
		}
	}
}

// calleeOf returns the folder that a call names with a literal, local source.
func calleeOf(dir string, call *config.Call) (string, bool) {
	source, _ := call.LiteralSource()
	return path.Join(dir, strings.ReplaceAll(source, `\`, "/")), config.IsLocalSource(source)
}

// moduleBlock matches wherever a module block may start.
var moduleBlock = regexp.MustCompile(`module[ \t]*["/]|module[ \t]+[\pL_][^\s{]*[ \t]*[{/]`)

// scanSources finds the local paths that are given to anything named source.
// Unless plain is true, the text may call a module in some other way.
func scanSources(text []byte) (sources []string, plain bool) {
	const keyword = "source"
	plain = true
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte(keyword))
		if i < 0 {
			return sources, plain || !moduleBlock.Match(text)
		}
		start := at + i
		if at = start + len(keyword); start > 0 && isWordByte(text[start-1]) {
			continue
		}
		value, assigned := bytes.CutPrefix(bytes.TrimLeft(text[at:], " \t"), []byte("="))
		if !assigned {
			plain = plain && !bytes.HasPrefix(value, []byte("/*"))
			continue
		}
		source, isLiteral := leadingLiteral(value)
		if plain = plain && isLiteral; isLiteral && config.IsLocalSource(source) {
			sources = append(sources, source)
		}
	}
}

// leadingLiteral returns a plain string if that is the whole of the expression that text starts with.
func leadingLiteral(text []byte) (string, bool) {
	text, quoted := bytes.CutPrefix(bytes.TrimLeft(text, " \t"), []byte(`"`))
	end := bytes.IndexAny(text, "\"\\$%\n")
	if !quoted || end < 0 || text[end] != '"' {
		return "", false
	}
	rest := bytes.TrimLeft(text[end+1:], " \t\r")
	return string(text[:end]), len(rest) == 0 || strings.IndexByte("\n#},", rest[0]) >= 0 || bytes.HasPrefix(rest, []byte("//"))
}

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }

var (
	fileCall  = regexp.MustCompile(`file[a-z0-9]*\s*(\(|/\*)`)
	dataBlock = regexp.MustCompile(`data([ \t]*["/]|[ \t]+\pL)`)
)

// mayBeReadBy reports whether configuration may read a file that differs.
func (c *change) mayBeReadBy(text []byte) bool {
	holds := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	}
	startsWord := func(match []int) bool { return match[0] == 0 || !isWordByte(text[match[0]-1]) }
	switch {
	case len(c.endings) > 0 && (holds(c.endings...) || holds("fileset", "source_dir")):
		return true
	case !c.data && !c.unlisted:
		return false
	}
	return fileCall.Match(text) || slices.ContainsFunc(dataBlock.FindAllIndex(text, -1), startsWord) || holds("path", "file") && moduleBlock.Match(text)
}

// outlineAll outlines the given folders and all that they call.
func (d *discovery) outlineAll(dirs []string) {
	for len(dirs) > 0 {
		outlines := inParallel(dirs, d.outline)
		for i, dir := range dirs {
			d.outlines[dir] = outlines[i]
		}
		next := map[string]bool{}
		for i, dir := range dirs {
			for _, callee := range outlines[i].calls {
				if d.callers[callee] = append(d.callers[callee], dir); d.outlines[callee] == nil {
					next[callee] = true
				}
			}
		}
		dirs = sortedKeys(next)
	}
}

// suspects returns the folders from which calls may lead to something that differs.
func (d *discovery) suspects() map[string]bool {
	var seeds []string
	for dir, o := range d.outlines {
		if o.touched || o.reads || o.dynamic && (len(d.change.names) > 0 || d.change.unlisted) {
			seeds = append(seeds, dir)
		}
	}
	return spread(seeds, func(dir string) []string { return d.callers[dir] })
}

// spread returns the seeds and all that next leads to from them.
func spread(seeds []string, next func(string) []string) map[string]bool {
	seen := map[string]bool{}
	for queue := slices.Clone(seeds); len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, next(queue[0])...)
		}
	}
	return seen
}

// isCalled reports whether a module on either side calls the one in dir.
func (d *discovery) isCalled(dir string) bool {
	return d.called.get(dir, func() bool {
		return slices.ContainsFunc(d.callers[dir], func(caller string) bool {
			return slices.ContainsFunc(d.views(), func(v *view) bool { return d.calls(v, caller, dir) })
		})
	})
}

func (d *discovery) calls(v *view, caller, dir string) bool {
	if resolved, _ := v.tree.Resolve(caller); resolved == dir {
		return caller != dir // a symlink that a call leads through
	}
	module, _ := d.env.Loader.Load(v.tree, caller, engine.OpenTofu)
	if module == nil {
		return false
	}
	for _, call := range module.Calls {
		if callee, isLocal := calleeOf(caller, call); isLocal && callee == dir {
			return true
		}
	}
	return false
}
