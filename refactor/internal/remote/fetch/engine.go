package fetch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	hashiwrite "github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/refactor/internal/engine"
)

// callName is the name of the one call in the root that the engine is given.
const callName = "wanted"

// fromEngine lets the engine's own get download a release, which brings its
// registries, credentials and mirrors. That command reads no backend and starts
// no provider.
func (s *Store) fromEngine(ctx context.Context, r Request, kind engine.Kind) (copyOnDisk, error) {
	binary, err := planjson.FindEngine(r.downloaders(kind)...)
	if err != nil {
		return copyOnDisk{}, fmt.Errorf("it takes the engine to download it, and %w", err)
	}
	return s.cache.stage(func(dir string) (copyOnDisk, error) {
		if err := os.WriteFile(filepath.Join(dir, "main.tf"), rootCalling(r), 0o600); err != nil {
			return copyOnDisk{}, err
		}
		// The command also fails over a module that needs more than this root gives it.
		_, err := process{dir, networkProtocols}.run(ctx, string(binary), "get", "-no-color")
		for _, record := range readManifest(dir) {
			if pkg, found := record.unpacked(dir); found && record.Key == callName {
				pkg.floating = !r.LooksPinned()
				if r.kind == gitRepository {
					pkg.Version = r.version
				}
				return s.keep(dir, r, pkg)
			}
		}
		if said, ok := errors.AsType[*failure](err); ok {
			return copyOnDisk{}, fmt.Errorf("%s says: %s", binary.Name(), headline(said.stderr))
		}
		return copyOnDisk{}, cmp.Or(err, fmt.Errorf("%s get installed nothing", binary.Name()))
	})
}

// downloaders names the programs that can get a release, the tree's own engine first.
func (r Release) downloaders(kind engine.Kind) []string {
	terraform, tofu := engine.Terraform.String(), engine.OpenTofu.String()
	switch {
	case r.inOCI():
		return []string{tofu}
	case kind == engine.OpenTofu:
		return []string{tofu, terraform}
	}
	return []string{terraform, tofu}
}

// keep caches a download under what it turned out to be.
func (s *Store) keep(staged string, r Request, pkg copyOnDisk) (copyOnDisk, error) {
	switch {
	case r.kind == registry:
		r.version = pkg.Version
	case !r.isImmutable():
		digest, err := digestOf(pkg.top)
		if err != nil {
			return pkg, err
		}
		r.version = digest
	}
	return s.cache.put(staged, pkg, r.key()...)
}

func rootCalling(r Request) []byte {
	file := hashiwrite.NewEmptyFile()
	call := file.Body().AppendNewBlock("module", []string{callName}).Body()
	call.SetAttributeValue("source", cty.StringVal(r.source))
	if r.kind == registry && r.version != "" {
		call.SetAttributeValue("version", cty.StringVal(r.version))
	}
	return file.Bytes()
}

// headline returns the summary of the engine's first error. The detail is left
// out, since it quotes the source, and breaks lines anywhere in it.
func headline(stderr string) string {
	if _, summary, found := strings.Cut(stderr, "Error: "); found {
		stderr = summary
	}
	line, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
	return strings.TrimSpace(line)
}

// digestOf identifies the files of a package.
func digestOf(dir string) (string, error) {
	hash, files := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case err == nil && entry.Type() == fs.ModeSymlink:
			target, err := fs.ReadLink(files, name)
			fmt.Fprintf(hash, "%q -> %q\n", name, target)
			return err
		case err != nil || !entry.Type().IsRegular():
			return err
		}
		data, err := fs.ReadFile(files, name)
		fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(data))
		return err
	})
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
