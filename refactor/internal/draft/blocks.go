package draft

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/report"
)

// Home is a folder that takes new top-level blocks.
type Home struct {
	Dir string
	// Files are the configuration files that the engine loads from it.
	Files []*config.File
	// Taken are base names that a new file must not have, because Terragrunt
	// would copy it over a file of that name, or such a file over it.
	Taken []string
}

// ErrGenerated is the error for a folder that a generator writes as a whole.
var ErrGenerated = errors.New("CDKTF writes the whole folder")

// usualNames holds the file that each kind of block goes to by default.
var usualNames = map[report.BlockKind]string{report.Moved: "moved", report.Import: "imports", report.Removed: "removed"}

// MovedBlock returns the text of a moved block.
func MovedBlock(from, to addr.Instance) string {
	return "moved {\n  from = " + from.String() + "\n  to   = " + to.String() + "\n}\n"
}

// AddBlocks appends blocks of one kind to the file in which a folder already
// keeps most of them, or else to one that is named for them. It returns that file's name.
func (d *Draft) AddBlocks(home Home, kind report.BlockKind, blocks []string) (string, error) {
	if len(home.Files) > 0 && !slices.ContainsFunc(home.Files, func(file *config.File) bool { return file.Generator != "CDKTF" }) {
		return "", ErrGenerated
	}
	name := d.keeperOf(home, kind)
	if name == "" {
		name = d.freeName(home, usualNames[kind])
	}
	text := strings.Join(blocks, "\n")
	content, err := d.read(name)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	case err != nil && len(home.Files) > 0 && bytes.Contains(home.Files[0].Bytes, []byte("\r\n")):
		d.Put(name, []byte(strings.ReplaceAll(text, "\n", "\r\n")))
	default:
		d.Put(name, hclwrite.Append(content, text))
	}
	return name, nil
}

func (d *Draft) keeperOf(home Home, kind report.BlockKind) (name string) {
	most := 0
	for _, file := range home.Files {
		count := 0
		for _, block := range file.Body.Blocks {
			if block.Type == string(kind) {
				count++
			}
		}
		if count > most && d.takesBlocks(home, file) {
			name, most = file.Name, count
		}
	}
	return name
}

// takesBlocks rules out a symlinked file too, which other modules may share.
func (d *Draft) takesBlocks(home Home, file *config.File) bool {
	return !file.JSON && !file.Override && d.Refusal(file) == "" && !slices.Contains(home.Taken, path.Base(file.Name)) &&
		path.Dir(d.real(file.Name)) == d.real(home.Dir)
}

func (d *Draft) freeName(home Home, stem string) string {
	for n := 1; ; n++ {
		base := stem
		if n > 1 {
			base = fmt.Sprintf("%s_%d", stem, n)
		}
		name := path.Join(home.Dir, base+".tf")
		if i := slices.IndexFunc(home.Files, func(file *config.File) bool { return file.Name == name }); i >= 0 {
			if d.takesBlocks(home, home.Files[i]) {
				return name
			}
			continue
		}
		_, err := d.disk.ReadFile(name)
		_, shadow := d.disk.ReadFile(path.Join(home.Dir, base+".tofu"))
		if err != nil && shadow != nil && !slices.Contains(home.Taken, base+".tf") && !slices.Contains(home.Taken, base+".tofu") {
			return name
		}
	}
}
