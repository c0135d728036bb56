package funcs

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestHugeResultsAreRefused(t *testing.T) {
	aliases := "a0: &a0 [x, x]\n"
	for i := range 60 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	const long = `format("%100000s", "")`
	for _, call := range []string{
		`setproduct(range(1000), range(1000), range(1000))`,
		`format("%9999999999s", "")`,
		`format("%.9999999999f", 1)`,
		`format("%d", 1e99999999)`,
		`format(join("", [for i in range(1000) : "%[1]s"]), ` + long + `)`,
		`formatlist("%1000000s", range(1000))`,
		`indent(2000000000, "a\nb")`,
		`join(` + long + `, range(1000))`,
		`replace(` + long + `, " ", ` + long + `)`,
		`replace(` + long + `, "/ /", ` + long + `)`,
		`pow(10, 1000000)`,
		`ceil("1e99999999")`,
		`tostring(1e-99999999)`,
		`jsonencode([1e99999999])`,
		`sum(["1e99999999", 1])`,
		`cidrhost("10.0.0.0/8", 1e99999999)`,
		`jsondecode(replace(` + long + `, " ", "["))`,
		fmt.Sprintf("yamldecode(%q)", aliases),
	} {
		_, diags := evaluate(t, call)
		if len(diags) != 1 {
			t.Errorf("%.70s gave %d errors", call, len(diags))
			continue
		}
		extra, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diags[0])
		if !ok || !errors.Is(extra.FunctionCallError(), ErrLimit) {
			t.Errorf("%.70s: %v", call, diags)
		}
	}
}

func TestLargeOrdinaryResultsAreComputed(t *testing.T) {
	for call, want := range map[string]float64{
		`length(setproduct(range(100), range(100)))`:                           10000,
		`length(replace(format("%100000s", "x"), "/x/", format("%999s", "")))`: 100998,
		`length(format("%s 99999999999", "a"))`:                                13,
	} {
		if got, diags := evaluate(t, call); diags.HasErrors() || float(got) != want {
			t.Errorf("%s = %#v, %v; want %v", call, got, diags, want)
		}
	}
}
