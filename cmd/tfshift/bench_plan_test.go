//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfshift/tfshift/cmd/internal/shapes"
	"github.com/tfshift/tfshift/planjson/enginetest"
)

func runIn(b *testing.B, dir, program string, args ...string) string {
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%.2000s", program, err, output)
	}
	return string(output)
}

// BenchmarkPatchByPlan runs both tools, as processes, on one plan from the real engine.
func BenchmarkPatchByPlan(b *testing.B) {
	peer, err := exec.LookPath("tfautomv")
	if err != nil {
		b.Skip("tfautomv is not on PATH")
	}
	engine, tfshift := enginetest.Find(b, enginetest.Terraform), buildCommand(b)
	eachShape(b, []shapes.Shape{shapes.Rename, shapes.Rekey}, []int{400}, func(b *testing.B, dir string) {
		old := filepath.Join(dir, "..", "old")
		engine.Run(b, old, "apply", "-auto-approve")
		engine.Run(b, dir, "plan", "-state="+filepath.Join(old, "terraform.tfstate"), "-out=saved")
		enginetest.WriteFiles(b, dir, map[string]string{"plan.json": string(engine.Run(b, dir, "show", "-json", "saved"))})
		var ours, theirs timing
		for b.Loop() {
			ours.run(b, dir, tfshift, "patch", "--plan", "plan.json")
		}
		theirs.run(b, dir, peer, "--preplanned", "--preplanned-file=plan.json", "--output=blocks")
		ours.reportAgainst(b, &theirs)
		written, err := os.ReadFile(filepath.Join(dir, "moves.tf"))
		if err = errors.Join(err, os.Remove(filepath.Join(dir, "moves.tf"))); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(strings.Count(string(written), "moved {")), "peer-moves")
		b.ReportMetric(float64(strings.Count(runIn(b, dir, tfshift, "patch", "--plan", "plan.json"), "+moved {")), "moves")
	})
}

// BenchmarkCheckLargePlan reports the peak memory of checking about 100 MB of plan, as a process.
func BenchmarkCheckLargePlan(b *testing.B) {
	tfshift := buildCommand(b)
	for _, size := range []struct{ objects, tags int }{{10_000, 60}, {50_000, 8}} {
		b.Run(fmt.Sprint(size.objects, "-objects"), func(b *testing.B) {
			dir := b.TempDir()
			bytes := writeLargePlan(b, filepath.Join(dir, "plan.json"), size.objects, size.tags)
			var t timing
			for b.Loop() {
				t.run(b, dir, tfshift, "check", "--plan", "plan.json")
			}
			t.report(b)
			b.ReportMetric(float64(bytes)/1e6, "plan-MB")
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
		fmt.Fprint(w, open)
		for i := range objects {
			if i > 0 {
				fmt.Fprint(w, ",")
			}
			fmt.Fprintf(w, `{"address":"module.new.aws_instance.web[%d]","mode":"managed","type":"aws_instance","name":"web","index":%[1]d,`+
				`"provider_name":"registry.terraform.io/hashicorp/aws",`+members+`}`, i)
		}
		fmt.Fprint(w, end)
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
