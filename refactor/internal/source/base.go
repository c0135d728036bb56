package source

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// base is the commit that holds the old tree.
type base struct {
	commit string
	words  string // for the report
}

const allBranches = `"+refs/heads/*:refs/remotes/origin/*"`

var (
	// plainBranch matches the names that are safe to print in a command.
	plainBranch = regexp.MustCompile(`^\w[\w./-]*$`)
	commitID    = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
)

func (g git) commit(ref string) (string, error) {
	if strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "^") {
		return "", errors.New("not a revision")
	}
	return g.line("rev-parse", "--verify", "--quiet", ref+"^{commit}")
}

func (g git) findBase(ref string) (base, error) {
	if ref != "" {
		commit, err := g.commit(ref)
		if err != nil {
			return base{}, g.missing(fmt.Sprintf("--base %q is not a commit of this repository", ref), ref)
		}
		if strings.HasPrefix(commit, ref) {
			return base{commit, "commit " + commit[:7]}, nil
		}
		return base{commit, fmt.Sprintf("%s (%.7s)", ref, commit)}, nil
	}
	branch := g.defaultBranch()
	if branch == "" {
		return base{}, g.missing("cannot find the default branch; name the old tree with --base REF", "")
	}
	name := strings.TrimPrefix(strings.TrimPrefix(branch, "refs/heads/"), "refs/remotes/")
	commit, err := g.line("merge-base", "HEAD", branch)
	if err != nil {
		return base{}, g.missing(fmt.Sprintf("HEAD has no merge base with %s; name the old tree with --base REF", name), "")
	}
	return base{commit, fmt.Sprintf("the merge base with %s (%.7s)", name, commit)}, nil
}

// defaultBranch returns the full name of the branch that is deployed, or "".
func (g git) defaultBranch() string {
	const remote, local = "refs/remotes/origin/", "refs/heads/"
	if branch := g.firstRef(remote+"HEAD", remote+"main", remote+"master", local+"main", local+"master"); branch != "" {
		return branch
	}
	name, err := g.line("config", "--get", "init.defaultBranch")
	if err != nil {
		return ""
	}
	return g.firstRef(remote+name, local+name)
}

// firstRef returns the first of some refs that exists, or what it stands for.
func (g git) firstRef(refs ...string) string {
	// Whatever makes this fail is reported by missing.
	out, _ := g.run(append([]string{"for-each-ref", "--format=%(refname) %(symref)"}, refs...)...)
	found := map[string]string{}
	for line := range strings.Lines(out) {
		ref, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		found[ref] = cmp.Or(target, ref)
	}
	for _, ref := range refs {
		if found[ref] != "" {
			return found[ref]
		}
	}
	return ""
}

// missing explains why there is no base, and how to get it.
func (g git) missing(problem, ref string) error {
	shallow, err := g.line("rev-parse", "--is-shallow-repository")
	if err != nil {
		return err
	}
	if _, err := g.commit("HEAD"); err != nil {
		return errors.New("the current branch has no commits yet; commit the old tree first, or name it with --old DIR")
	}
	if shallow != "true" {
		if _, err := g.commit("origin/" + ref); err == nil && plainBranch.MatchString(ref) {
			return fmt.Errorf("%s; did you mean origin/%s?", problem, ref)
		}
		return errors.New(problem)
	}
	command := "git fetch --unshallow origin " + allBranches
	if plainBranch.MatchString(ref) && !commitID.MatchString(ref) && !strings.HasPrefix(ref, "origin/") {
		command = fmt.Sprintf("git fetch --depth=1 origin %s:%[1]s", ref)
	}
	return fmt.Errorf("%s\nThis is a shallow clone. To get what it lacks, run: %s", problem, command)
}
