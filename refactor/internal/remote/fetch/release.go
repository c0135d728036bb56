package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// kind is how a package is delivered.
type kind uint8

const (
	unknown kind = iota
	gitRepository
	registry
	// download is any other source that the engine knows: an archive, a bucket, Mercurial, OCI.
	download
)

// Release is a module at one version, whichever way its source is spelled.
type Release struct {
	kind kind
	// pkg names the package, without scheme, credentials or version, and subdir the module in it.
	pkg, subdir string
	// version is a git ref, a registry constraint or the query and fragment of a download.
	version string
	// pin is how firmly the address of a download fixes its files.
	pin pin
}

// Request is a release, together with what it takes to get it. It may hold credentials.
type Request struct {
	Release
	// source is as the engine takes it, and url as git does.
	source, url string
	// sshKey says that the source carries its own key, which only the engine can use.
	sshKey bool
}

var (
	forcedGetter = regexp.MustCompile(`^([A-Za-z0-9]+)::(.+)$`)
	scpAddress   = regexp.MustCompile(`^(\w[\w.-]*@)?(\w[\w.-]*):([^-:].*)$`)
	shorthand    = regexp.MustCompile(`^((?:github\.com|bitbucket\.org)/[^/]+/[^/]+)/?(.*)$`)
	// plainRef leaves out what git would take for an option, a pattern, a refspec or a revision expression.
	plainRef = regexp.MustCompile(`^[^-+\x00-\x20\x7f~^:?*\[\\][^\x00-\x20\x7f~^:?*\[\\]*$`)
	commitID = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

	errUnknownForm = errors.New("its source is in no form that tfshift can fetch")
)

// Parse reads the source and version arguments of a call, or a Terragrunt unit's source.
// With an error, it returns a request of no known kind that still tells the source from others.
func Parse(source, constraint string) (Request, error) {
	r, err := parse(source, constraint)
	if err != nil {
		return Request{Release: Release{pkg: source}, source: source}, err
	}
	return r, nil
}

func parse(source, constraint string) (Request, error) {
	if strings.HasPrefix(source, "tfr://") {
		address, query, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(source, "tfr://"), "/"), "?")
		settings, _ := url.ParseQuery(query)
		source, constraint = address, settings.Get("version")
	}
	if module, err := tfaddr.ParseModuleSource(source); err == nil {
		return parseRegistry(source, module, constraint)
	}
	address, query, _ := strings.Cut(source, "?")
	var getter string
	if match := forcedGetter.FindStringSubmatch(address); match != nil {
		getter, address = match[1], match[2]
	}
	address, subdir := splitSubdir(address)
	if match := shorthand.FindStringSubmatch(address); match != nil {
		getter, address, subdir = "git", "https://"+strings.TrimSuffix(match[1], ".git")+".git", path.Join(match[2], subdir)
	}
	r := Request{Release: Release{subdir: path.Clean(subdir)}, source: source}
	if treepath.Outside(r.subdir) {
		return r, errors.New("the folder after // leaves its package")
	}
	if getter == "git" || getter == "" && (strings.HasPrefix(address, "git@") || strings.HasPrefix(address, "git://")) {
		return r, r.parseGit(address, query)
	}
	return r, r.parseDownload(getter, address, query)
}

func splitSubdir(address string) (pkg, subdir string) {
	start := 0
	if scheme := strings.Index(address, "://"); scheme >= 0 {
		start = scheme + len("://")
	}
	pkg, subdir, _ = strings.Cut(address[start:], "//")
	return address[:start] + pkg, strings.TrimLeft(subdir, "/")
}

func parseRegistry(source string, module tfaddr.Module, constraint string) (Request, error) {
	if _, err := version.NewConstraint(constraint); err != nil && constraint != "" {
		return Request{}, fmt.Errorf("%q is not a version constraint", constraint)
	}
	if exact, err := version.NewVersion(strings.Trim(constraint, "= ")); err == nil {
		constraint = exact.String()
	}
	// Each engine has its own default registry, and the two serve the same packages.
	pkg := strings.TrimPrefix(module.Package.ForDisplay(), "registry.opentofu.org/")
	return Request{Release: Release{kind: registry, pkg: strings.ToLower(pkg), subdir: path.Clean(module.Subdir), version: constraint}, source: source}, nil
}

func (r *Request) parseGit(address, query string) error {
	settings, err := url.ParseQuery(query)
	if err != nil {
		return errUnknownForm
	}
	r.kind, r.url, r.version, r.sshKey = gitRepository, address, settings.Get("ref"), settings.Has("sshkey")
	if r.version != "" && !plainRef.MatchString(r.version) {
		return errors.New("its ref is not the name of a tag, a branch or a commit")
	}
	if match := scpAddress.FindStringSubmatch(address); match != nil && !strings.Contains(address, "://") {
		// The engines give git this form, so it is the one that users' insteadOf rules match.
		r.url = "ssh://" + match[1] + match[2] + "/" + strings.TrimPrefix(match[3], "/")
	}
	switch location, err := url.Parse(r.url); {
	case err != nil || startsLikeOption(location):
		return errUnknownForm
	case location.Scheme == "file": // beside repo there may be another repository, repo.git
		r.pkg = "file:" + path.Join(location.Host, location.Path)
	case location.Host != "" && slices.Contains(strings.Split(networkProtocols, ":"), location.Scheme):
		r.pkg = strings.TrimSuffix(path.Join(location.Host, location.Path), ".git")
	default:
		return errUnknownForm
	}
	return nil
}

func startsLikeOption(location *url.URL) bool {
	return strings.HasPrefix(location.Host, "-") || strings.HasPrefix(location.User.Username(), "-")
}

// onDisk reports whether the package is a git repository on this machine.
func (r Release) onDisk() bool { return strings.HasPrefix(r.pkg, "file:") }

// inOCI reports whether the package is in an OCI registry, which only OpenTofu reads.
func (r Release) inOCI() bool { return strings.HasPrefix(r.pkg, "oci:") }

// IsKnown reports whether the source is in a form that can be fetched.
func (r Release) IsKnown() bool { return r.kind != unknown }

// Compare orders releases by package, folder and version.
func (r Release) Compare(other Release) int {
	return cmp.Or(cmp.Compare(r.pkg, other.pkg), cmp.Compare(r.subdir, other.subdir), cmp.Compare(r.version, other.version))
}

// Subdir returns the module's folder within its package.
func (r Release) Subdir() string { return r.subdir }

// Covers reports whether another release is at or below r's folder, in any version unless r names one.
// It also returns the other's folder from there.
func (r Release) Covers(other Release) (below string, ok bool) {
	below, within := other.subdir, r.subdir == "."
	if !within {
		below, within = strings.CutPrefix(other.subdir+"/", r.subdir+"/")
	}
	return below, within && other.pkg == r.pkg && (r.version == "" || r.version == other.version)
}

// Precedes orders the spellings of one release, so that the choice among them rests on no timing.
func (r Request) Precedes(other Request) bool { return r.source < other.source }

// SameModule reports whether two releases differ at most in their version.
func (r Release) SameModule(other Release) bool {
	return r.pkg == other.pkg && r.subdir == other.subdir
}

// Folder returns the name under which the package's files are reported.
func (r Release) Folder(resolved string) string {
	name := path.Base(r.pkg)
	if r.kind == registry {
		name = path.Base(path.Dir(r.pkg))
	}
	return name + "@" + strings.ReplaceAll(cmp.Or(resolved, "remote"), "/", "-")
}

func (r Request) String() string {
	if r.kind == registry && r.version != "" && !strings.Contains(r.source, "?") {
		return r.source + " " + r.version
	}
	return config.PrintableSource(r.source)
}
