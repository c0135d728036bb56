package refactor

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/report"
)

// rewriteSeeds is how many sequences each tree gets. TFSHIFT_REWRITE_SEEDS asks for more.
func rewriteSeeds(t *testing.T) uint64 {
	seeds := uint64(1)
	if text := os.Getenv("TFSHIFT_REWRITE_SEEDS"); text != "" {
		_, err := fmt.Sscan(text, &seeds)
		mustRewrite(t, err)
	}
	return seeds
}

func mustRewrite(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// oldTreeOf returns the old side of one of the command's example archives.
func oldTreeOf(t *testing.T, archive string) map[string]string {
	parsed, err := txtar.ParseFile(archive)
	mustRewrite(t, err)
	files := map[string]string{}
	for _, file := range parsed.Files {
		if side, name, _ := strings.Cut(file.Name, "/"); side == "old" || side == "both" {
			files[name] = string(file.Data)
		}
	}
	return files
}

const exampleArchives = "../cmd/tfshift/testdata/"

// exampleTrees returns the old side of each example, and of the command's archives about moves.
func exampleTrees(t *testing.T) map[string]map[string]string {
	glob := func(pattern string) []string {
		found, err := filepath.Glob(pattern)
		mustRewrite(t, err)
		return found
	}
	trees := map[string]map[string]string{}
	for _, old := range glob("../examples/*/old") {
		trees["examples/"+filepath.Base(filepath.Dir(old))] = configurationIn(t, old)
	}
	for _, topic := range []string{"moves", "mv", "extract", "for-each"} {
		for _, archive := range glob(exampleArchives + topic + "/*.txtar") {
			trees[topic+"/"+filepath.Base(archive)] = oldTreeOf(t, archive)
		}
	}
	return trees
}

func TestRandomRefactorsAreProvedAndRecovered(t *testing.T) {
	made, recovered := map[string]int{}, 0
	var tally sync.Mutex
	t.Cleanup(func() {
		t.Logf("made %v; patch recovered %d moves", made, recovered)
		if len(made) < 4 || recovered == 0 {
			t.Error("the sequences are too poor to show anything")
		}
	})
	for name, files := range exampleTrees(t) {
		for seed := range rewriteSeeds(t) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				t.Parallel()
				walk := randomRefactors(t, files, seed)
				found := walk.checkRecovery(t)
				tally.Lock()
				defer tally.Unlock()
				recovered += found
				for _, step := range walk.made {
					made[fmt.Sprintf("%T", step)]++
				}
			})
		}
	}
}

func TestRandomRefactorsPlanEmpty(t *testing.T) {
	for _, name := range []string{"extract/values-cross-the-boundary", "for-each/lists-keep-their-order"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			engine := enginetest.Any(t)
			files, applied := oldTreeOf(t, exampleArchives+name+".txtar"), t.TempDir()
			enginetest.WriteFiles(t, applied, files)
			engine.Run(t, applied, "init")
			engine.Run(t, applied, "apply", "-auto-approve")
			state, err := os.ReadFile(filepath.Join(applied, "terraform.tfstate"))
			mustRewrite(t, err)
			for seed := range rewriteSeeds(t) {
				walk := randomRefactors(t, files, seed)
				enginetest.WriteFiles(t, walk.after, map[string]string{"terraform.tfstate": string(state)})
				engine.Run(t, walk.after, "init")
				engine.Run(t, walk.after, "plan", "-out=tfplan")
				var plan tfjson.Plan
				mustRewrite(t, json.Unmarshal(engine.Run(t, walk.after, "show", "-json", "tfplan"), &plan))
				for _, change := range plan.ResourceChanges {
					if !change.Change.Actions.NoOp() {
						t.Errorf("after %+v, the engine would %v %s", walk.made, change.Change.Actions, change.Address)
					}
				}
				if len(walk.made) == 0 || len(plan.ResourceChanges) == 0 {
					t.Errorf("seed %d shows nothing", seed)
				}
			}
		})
	}
}

// A refactorWalk is a tree before and after a sequence of commands.
type refactorWalk struct {
	before, after string
	original      map[string]string
	made          []Refactoring
}

func randomRefactors(t *testing.T, files map[string]string, seed uint64) *refactorWalk {
	walk := &refactorWalk{before: t.TempDir(), after: t.TempDir(), original: files}
	enginetest.WriteFiles(t, walk.before, files)
	enginetest.WriteFiles(t, walk.after, files)
	if err := exec.CommandContext(t.Context(), "git", "init", "-q", "--template=", walk.after).Run(); err != nil {
		t.Skip("git is needed to mark the top of the tree:", err)
	}
	random := rand.New(rand.NewPCG(seed, uint64(len(fmt.Sprint(files)))))
	for step := range 5 {
		folders := slices.Collect(maps.Keys(configurationIn(t, walk.after)))
		slices.Sort(folders)
		if len(folders) == 0 {
			break
		}
		dir := filepath.Join(walk.after, path.Dir(folders[random.IntN(len(folders))]))
		if _, err := os.Stat(filepath.Join(dir, "terragrunt.hcl")); err == nil {
			continue // a unit's files are a part of another folder's module
		}
		declared, err := Declarations(t.Context(), dir)
		mustRewrite(t, err)
		if refactoring := randomRefactoring(random, declared, fmt.Sprint("fresh", step)); refactoring != nil {
			walk.attempt(t, dir, refactoring)
		}
	}
	return walk
}

func configurationIn(t *testing.T, top string) map[string]string {
	files := map[string]string{}
	mustRewrite(t, fs.WalkDir(os.DirFS(top), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == ".tf" {
			var text []byte
			text, err = os.ReadFile(filepath.Join(top, name))
			files[name] = string(text)
		}
		return err
	}))
	return files
}

func randomRefactoring(random *rand.Rand, declared []Declaration, fresh string) Refactoring {
	var all, blocks, counted []string
	for _, i := range random.Perm(len(declared)) {
		d := declared[i]
		if kind, _, _ := strings.Cut(d.Address, "."); !slices.Contains([]string{"var", "local", "output"}, kind) {
			blocks = append(blocks, d.Address)
		}
		all = append(all, d.Address)
		if d.Counted {
			counted = append(counted, d.Address)
		}
	}
	switch choice := random.IntN(10); {
	case len(all) == 0:
		return nil
	case choice < 5 && len(counted) > 0:
		return ForEach{Address: counted[0]}
	case choice < 6 && len(blocks) > 0:
		return Extract{Addresses: blocks[:1+random.IntN(len(blocks))], To: "module." + fresh}
	case choice == 6:
		return Move{all[0], fresh + ".tf"}
	case choice == 7 && len(blocks) > 0:
		return RenameMatching{`^(terraform_data|module)\.(.*)$|^(` + regexp.QuoteMeta(blocks[0]) + `)$`, "${0}_" + fresh}
	}
	return Move{all[0], fresh}
}

// attempt makes a refactor. A command may decline one for a reason of its own,
// but what it does make must be proved, unless the tree changes in every plan.
func (w *refactorWalk) attempt(t *testing.T, dir string, refactoring Refactoring) {
	proposal, err := Rewrite(t.Context(), Options{Dir: dir, Offline: true}, refactoring)
	if err != nil {
		t.Fatalf("after %+v, %+v in %s: %v", w.made, refactoring, dir, err)
	}
	result := proposal.Result
	finds := func(rule *report.Rule) bool {
		return slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.Rule == rule })
	}
	switch {
	case result.ExitCode() == 0 && !finds(report.RenamedInterface): // which check cannot see past
		mustRewrite(t, proposal.Write(t.Context()))
		w.made = append(w.made, refactoring)
	case result.ExitCode() == 0:
	case result.Diff != "":
		t.Fatalf("%+v is refused, yet has a diff", refactoring)
	case len(result.Findings) > 1 && !finds(report.UnwritableMove) && !strings.Contains(fmt.Sprint(w.original), "timestamp()"):
		t.Errorf("after %+v, %+v in %s is not proved:\n%s", w.made, refactoring, dir, rendered(t, result))
	}
}

func rendered(t *testing.T, result *report.Result) string {
	var text strings.Builder
	mustRewrite(t, result.Render(&text, report.Text, report.Style{}))
	return text.String()
}

var movedBlock = regexp.MustCompile(`(?m)^moved \{\n.*\n.*\n\}\n`)

// checkRecovery checks the whole sequence, strips its moved blocks, and returns how many moves patch finds again.
func (w *refactorWalk) checkRecovery(t *testing.T) (recovered int) {
	if len(w.made) == 0 {
		return 0
	}
	options := Options{Dir: w.after, Old: w.before, Offline: true}
	result, err := Check(t.Context(), options)
	mustRewrite(t, err)
	if result.ExitCode() != 0 {
		t.Fatalf("%+v fails the check:\n%s", w.made, rendered(t, result))
	}
	truth, files := landingsOf(t, options), configurationIn(t, w.after)
	for name, text := range files {
		files[name] = movedBlock.ReplaceAllStringFunc(text, func(block string) string {
			if strings.Contains(w.original[name], block) {
				return block
			}
			return ""
		})
	}
	enginetest.WriteFiles(t, w.after, files)
	proposal, err := Patch(t.Context(), options)
	mustRewrite(t, err)
	mustRewrite(t, proposal.Write(t.Context()))
	for object, at := range landingsOf(t, options) {
		if at != truth[object] {
			t.Errorf("after %+v, patch takes %v to %s, not to %s", w.made, object, at, truth[object])
		} else if at != object.address {
			recovered++
		}
	}
	return recovered
}

type deployedObject struct {
	deployment string
	address    addr.Instance
}

// landingsOf returns the instance that each surviving object ends up as.
func landingsOf(t *testing.T, options Options) map[deployedObject]addr.Instance {
	c, err := open(t.Context(), options)
	mustRewrite(t, err)
	mustRewrite(t, c.evaluate(t.Context(), report.Check))
	verdicts, err := c.compare(t.Context())
	mustRewrite(t, err)
	landings := map[deployedObject]addr.Instance{}
	for _, v := range verdicts {
		for _, kept := range v.outcome.Kept {
			landings[deployedObject{v.Name, kept.Old.Addr}] = kept.New.Addr
		}
	}
	return landings
}
