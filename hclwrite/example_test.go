package hclwrite_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/tfshift/tfshift/hclwrite"
)

func ExampleSpliceHCL() {
	const src = "locals {\n  name = \"shop\" # stays\n  size = 2\n}\n"
	at := strings.Index(src, "size")
	edited, err := hclwrite.SpliceHCL([]byte(src), []hclwrite.Edit{{Start: at, End: at + len("size"), Text: "replicas"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(edited))
	// Output:
	// locals {
	//   name     = "shop" # stays
	//   replicas = 2
	// }
}

func ExampleDiff() {
	change := hclwrite.Change{Name: "prod.tfvars", Before: []byte("size = 2\n"), After: []byte("replicas = 2\n")}
	fmt.Print(string(hclwrite.Diff([]hclwrite.Change{change})))
	// Output:
	// diff --git a/prod.tfvars b/prod.tfvars
	// --- a/prod.tfvars
	// +++ b/prod.tfvars
	// @@ -1,1 +1,1 @@
	// -size = 2
	// +replicas = 2
}
