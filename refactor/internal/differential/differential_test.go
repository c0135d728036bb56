package differential

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor"
	"github.com/tfshift/tfshift/refactor/report"
)

var (
	first     = flag.Int("first", 0, "the seed of the first trial")
	count     = flag.Int("trials", batch, "how many trials to run")
	providers = flag.Bool("providers", false, "use the null and random providers too, which init must be able to install")
	useEngine = flag.String("engine", "", "terraform or tofu; the default is the first on PATH")
	keep      = flag.String("keep", "", "a folder for the trees of each trial that is not judged right")
)

const (
	builtin = "terraform_data"
	// variants is how many trials start from one old tree, and batch how many share a run of the engine.
	variants, batch = 4, 32
)

// trial is one change, with all that is said of it.
type trial struct {
	name, oldName string
	old, new      *tree
	// hidden sets the variables that only the engine is given.
	hidden    string
	refactors []string
	change    string // the real change, or ""
	// byHand says that the new tree brings its own moved blocks, and is only checked.
	byHand bool
	allow  string

	diff string
	// edited says that the patch changes what a module or root is given.
	edited bool
	// verdict is that of check, and lenient that of check --allow.
	verdict, lenient report.Verdict
	plan             plan
}

func newTrial(seed int, types []string) *trial {
	oldSeed := max(seed-seed%variants, *first)
	oldDice := func() dice { return newDice(uint64(seed/variants), 0) }
	c := &trial{name: fmt.Sprintf("case%06d", seed), oldName: fmt.Sprintf("case%06d", oldSeed), old: newDesign(oldDice(), types).write()}
	d := newDice(uint64(seed/variants), 1)
	c.hidden = fmt.Sprintf("env = %q\non = %t\n", pick(d, "Prod", "Dev"), !d.oneIn(4))

	changed := newDesign(oldDice(), types)
	d = newDice(uint64(seed), 2)
	c.refactors = changed.refactor(d)
	if d.oneIn(2) {
		c.change = changed.change(d)
	}
	// A provider that refuses a move by hand names no address, so its error could not be put down to a trial.
	c.new, c.byHand, c.allow = changed.write(), d.oneIn(5) && c.change != "provider", pick(d, "create", "update", "replace", "delete")
	if c.byHand {
		c.new.writeMoves(d, c.old)
	}
	return c
}

func TestAgainstTheEngine(t *testing.T) {
	engine, types := enginetest.Any(t), []string{builtin}
	if *useEngine != "" {
		engine = enginetest.Find(t, enginetest.Engine(*useEngine))
	}
	if *providers {
		types = append(types, builtin, "null_resource", "random_id")
	}
	counts := map[string]int{}
	for start, end := *first, *first+*count; start < end; start += batch {
		var trials []*trial
		for seed := start; seed < min(start+batch, end); seed++ {
			trials = append(trials, newTrial(seed, types))
		}
		t.Run(trials[0].name, func(t *testing.T) {
			run(t, engine, trials)
			for _, c := range trials {
				c.record(t, counts)
			}
		})
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%6d %s", counts[name], name)
	}
	// A tool that wrote and passed nothing would do no harm either.
	if counts[passed] < counts[planEmpty]*3/4 || counts[missed] > counts[pure]/4 {
		t.Errorf("too little is proved or moved")
	}
}

func run(t *testing.T, engine enginetest.Engine, trials []*trial) {
	t.Helper()
	oldDir, newDir := t.TempDir(), t.TempDir()
	for _, c := range trials {
		options := refactor.Options{Old: filepath.Join(oldDir, c.oldName), Dir: filepath.Join(newDir, c.name), Engine: string(engine), Offline: true}
		options.NoPins = c.change != "" // a pin would undo the change
		enginetest.WriteFiles(t, options.Old, c.old.files)
		enginetest.WriteFiles(t, options.Dir, c.new.files)
		if err := c.ask(t, options); err != nil {
			c.save(t, "error")
			t.Fatalf("%s: %v", c.name, err)
		}
	}
	planAll(t, engine, newDir, trials, apply(t, engine, oldDir, trials))
}

// ask has tfshift patch the new tree, and judge what is then on disk.
func (c *trial) ask(t *testing.T, options refactor.Options) error {
	if !c.byHand {
		proposal, err := refactor.Patch(t.Context(), options)
		if err != nil {
			return err
		}
		c.diff, c.edited = proposal.Result.Diff, len(proposal.Result.Edits) > 0
		if err := proposal.Write(t.Context()); err != nil {
			return err
		}
	}
	result, err := refactor.Check(t.Context(), options)
	if err != nil {
		return err
	}
	c.verdict, c.lenient = result.Verdict(), result.Verdict()
	if c.verdict != report.NoChurn {
		options.Allow = []string{c.allow}
		if result, err = refactor.Check(t.Context(), options); err == nil {
			c.lenient = result.Verdict()
		}
	}
	return err
}

// The counts that the test itself looks at.
const (
	planEmpty = "plans empty"
	passed    = "plans empty, and passes"
	pure      = "pure refactors given to patch"
	missed    = "miss"
)

func (c *trial) record(t *testing.T, counts map[string]int) {
	t.Helper()
	fails := c.plan.failure != ""
	empty := !fails && len(c.plan.actions) == 0
	isPure := c.change == "" && !c.byHand
	exceeds := fails || slices.ContainsFunc(c.plan.actions, func(action string) bool { return action != c.allow })
	for name, holds := range map[string]bool{
		"trials": true, "with a real change": c.change != "", "with moved blocks by hand": c.byHand, pure: isPure,
		planEmpty: empty, passed: empty && c.verdict == report.NoChurn, "plans churn": !fails && !empty, "does not plan": fails,
		"undecided, and does not plan empty": !empty && c.verdict == report.CannotDecide,
		"passes with --allow alone":          c.verdict != report.NoChurn && c.lenient == report.NoChurn,
	} {
		if holds {
			counts[name]++
		}
	}
	if !c.byHand {
		counts["objects moved by a patch"] += len(c.plan.moves)
	}
	wrong := c.wrongMoves()
	for _, fault := range []struct {
		name           string
		holds, harmful bool
	}{
		{"false pass", !empty && c.verdict == report.NoChurn, true},
		{"false pass with --allow", exceeds && c.lenient == report.NoChurn, true},
		{"wrong move", len(wrong) > 0 && !c.edited, true},
		{"wrong move after an edit of inputs", len(wrong) > 0 && c.edited, true},
		{"patched tree does not plan", fails && c.diff != "" && c.verdict != report.Rejected, true},
		{missed, isPure && !empty, false},
		{"false alarm", empty && (c.verdict == report.HasChurn || c.verdict == report.Rejected), false},
		{"undecided, but plans empty", empty && c.verdict == report.CannotDecide, false},
	} {
		counts[fault.name] += 0
		if !fault.holds {
			continue
		}
		counts[fault.name]++
		c.save(t, fault.name)
		if fault.harmful {
			t.Errorf("%s: %s", fault.name, c)
		}
	}
}

// wrongMoves lists the moves that the patch makes from one object to another.
func (c *trial) wrongMoves() (wrong []string) {
	for _, from := range slices.Sorted(maps.Keys(c.plan.moves)) {
		to := c.plan.moves[from]
		// An object that is deleted may be carried along by a block for its neighbours.
		if other, declared := c.new.objects[to]; declared && !c.byHand && !c.mayBe(c.old.objects[from], other) {
			wrong = append(wrong, from+" to "+to)
		}
	}
	return wrong
}

// mayBe reports whether an old and a new object can be one. Where a joiner takes
// a leaver's position and no address names either, the trees are just those of
// an edit to one object's values.
func (c *trial) mayBe(old, current object) bool {
	edited := c.change == "leaver and joiner" && old.position == current.position && !old.named && !current.named
	return old.group == current.group && (old.member == current.member || edited)
}

func (c *trial) String() string {
	return fmt.Sprintf("%s %v, change %q, verdict %s (%s if %s is allowed), plan %v %s, wrong moves %v",
		c.name, c.refactors, c.change, c.verdict, c.lenient, c.allow, c.plan.actions, c.plan.failure, c.wrongMoves())
}

func (c *trial) save(t *testing.T, fault string) {
	t.Helper()
	if *keep == "" {
		return
	}
	dir := filepath.Join(*keep, strings.ReplaceAll(fault, " ", "-"), c.name)
	enginetest.WriteFiles(t, dir, map[string]string{"summary.txt": c.String() + "\n" + c.hidden + c.diff})
	enginetest.WriteFiles(t, filepath.Join(dir, "old"), c.old.files)
	enginetest.WriteFiles(t, filepath.Join(dir, "new"), c.new.files)
}
