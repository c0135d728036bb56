//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tfshift/tfshift/planjson/enginetest"
)

const plannedInstances = 400

func plannedResource(name, repeat, label, parent string) string {
	return fmt.Sprintf(`resource "terraform_data" %q {
  %s
  input = { name = %s, size = 20, tier = "standard", versions = ["1.0", "1.1", "2.0"], tags = { team = "platform", managed_by = "terraform" } }
  triggers_replace = %s
}
`, name, repeat, label, parent)
}

// renamedChains has chains of four resources, of which only the first has arguments of its own.
func renamedChains(isNew bool) string {
	name := func(i int) string {
		if isNew {
			return fmt.Sprint("r", i*7919%10007)
		}
		return fmt.Sprint("old_", i)
	}
	var text strings.Builder
	for i := range plannedInstances {
		label, parent := fmt.Sprintf(`"stack-%d"`, i), `"root"`
		if i%4 > 0 {
			label, parent = fmt.Sprintf(`"step-%d"`, i%4), "terraform_data."+name(i-1)+".id"
		}
		text.WriteString(plannedResource(name(i), "", label, parent))
	}
	return text.String()
}

func rekeyedBlock(isNew bool) string {
	names := fmt.Sprintf("locals { names = formatlist(\"user-%%d\", range(%d)) }\n", plannedInstances)
	if isNew {
		return names + plannedResource("user", "for_each = toset(local.names)", "each.key", `"root"`)
	}
	return names + plannedResource("user", "count = length(local.names)", "local.names[count.index]", `"root"`)
}

// commandPath returns this test binary under the name by which it acts as tfshift.
func commandPath(b *testing.B) string {
	self, err := os.Executable()
	path := filepath.Join(b.TempDir(), "tfshift")
	if err == nil {
		err = os.Symlink(self, path)
	}
	if err != nil {
		b.Fatal(err)
	}
	return path
}

func runIn(b *testing.B, dir, program string, args ...string) (*exec.Cmd, string) {
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%.2000s", program, err, output)
	}
	return cmd, string(output)
}

// BenchmarkPatchByPlan runs both tools, as processes, on one plan from the real engine.
func BenchmarkPatchByPlan(b *testing.B) {
	peer, err := exec.LookPath("tfautomv")
	if err != nil {
		b.Skip("tfautomv is not on PATH")
	}
	engine, tfshift := enginetest.Find(b, enginetest.Terraform), commandPath(b)
	for _, shape := range []struct {
		name string
		text func(isNew bool) string
	}{{"rename", renamedChains}, {"rekey", rekeyedBlock}} {
		b.Run(shape.name, func(b *testing.B) {
			dir := b.TempDir()
			enginetest.WriteFiles(b, dir, map[string]string{"main.tf": shape.text(false)})
			engine.Run(b, dir, "apply", "-auto-approve")
			enginetest.WriteFiles(b, dir, map[string]string{"main.tf": shape.text(true)})
			engine.Run(b, dir, "plan", "-out=saved")
			enginetest.WriteFiles(b, dir, map[string]string{"plan.json": string(engine.Run(b, dir, "show", "-json", "saved"))})
			var patch string
			for b.Loop() {
				_, patch = runIn(b, dir, tfshift, "patch", "--plan", "plan.json")
			}
			start := time.Now()
			_, commands := runIn(b, dir, peer, "--preplanned", "--preplanned-file=plan.json", "--output=commands")
			theirs := time.Since(start)
			b.ReportMetric(float64(theirs.Milliseconds()), "tfautomv-ms")
			b.ReportMetric(theirs.Seconds()*float64(b.N)/b.Elapsed().Seconds(), "times-faster")
			b.ReportMetric(float64(strings.Count(patch, "+moved {")), "moves")
			b.ReportMetric(float64(strings.Count(commands, " state mv ")), "tfautomv-moves")
		})
	}
}

// BenchmarkCheckLargePlan reports the peak memory of checking 100 MB of plan, as a process.
func BenchmarkCheckLargePlan(b *testing.B) {
	tfshift := commandPath(b)
	for _, size := range []struct{ objects, tags int }{{10_000, 60}, {50_000, 7}} {
		b.Run(fmt.Sprint(size.objects, "-objects"), func(b *testing.B) {
			dir := b.TempDir()
			bytes := writeLargePlan(b, filepath.Join(dir, "plan.json"), size.objects, size.tags)
			var peak int64
			for b.Loop() {
				cmd, _ := runIn(b, dir, tfshift, "check", "--plan", "plan.json")
				peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
			}
			b.ReportMetric(float64(bytes)/1e6, "plan-MB")
			b.ReportMetric(float64(peak)*1024/1e6, "peak-MB")
		})
	}
}

// writeLargePlan writes a plan that moves every object, and holds it in each section as the engine does.
func writeLargePlan(b *testing.B, path string, objects, tags int) int64 {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	values := `{"id":"i-0123456789abcdef0"`
	for i := range tags {
		values += fmt.Sprintf(`,"tag%d":"a value of an ordinary length %d"`, i, i)
	}
	values += "}"
	w := bufio.NewWriter(file)
	list := func(open, members, end string) {
		w.WriteString(open)
		for i := range objects {
			if i > 0 {
				w.WriteByte(',')
			}
			fmt.Fprintf(w, `{"address":"module.new.aws_instance.web[%d]","mode":"managed","type":"aws_instance","name":"web","index":%[1]d,`+
				`"provider_name":"registry.terraform.io/hashicorp/aws",`+members+`}`, i)
		}
		w.WriteString(end)
	}
	list(`{"format_version":"1.2","planned_values":{"root_module":{"resources":[`, `"values":`+values, `]}},`)
	list(`"resource_changes":[`, `"previous_address":"module.old.aws_instance.web[%[1]d]","change":{"actions":["no-op"],"before":`+values+`,"after":`+values+`}`, `],`)
	list(`"prior_state":{"values":{"root_module":{"resources":[`, `"values":`+values, `]}}},"complete":true}`)
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	info, err := file.Stat()
	if err != nil {
		b.Fatal(err)
	}
	return info.Size()
}
