package refactor_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tfshift/tfshift/refactor"
)

func ExampleCheck() {
	result, err := refactor.Check(context.Background(), refactor.Options{
		Old: "../examples/count-to-for-each/old",
		Dir: "../examples/count-to-for-each/new",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict())
	for _, finding := range result.Findings {
		fmt.Println(finding.Rule.Name, finding.Address)
	}
	// Output:
	// churn
	// destroy terraform_data.q[0]
	// destroy terraform_data.q[1]
	// create terraform_data.queue["emails"]
	// create terraform_data.queue["orders"]
}

func ExamplePatch() {
	proposal, err := refactor.Patch(context.Background(), refactor.Options{
		Old: "../examples/count-to-for-each/old",
		Dir: "../examples/count-to-for-each/new",
	})
	if err != nil {
		log.Fatal(err)
	}
	// proposal.Write would apply proposal.Result.Diff.
	for _, block := range proposal.Result.Blocks {
		fmt.Printf("%s -> %s: %s\n", block.From, block.To, block.Evidence)
	}
	fmt.Println(proposal.Result.Verdict())
	// Output:
	// terraform_data.q[0] -> terraform_data.queue["orders"]: same arguments
	// terraform_data.q[1] -> terraform_data.queue["emails"]: same arguments
	// no-churn
}

func ExampleExplain() {
	explanation, err := refactor.Explain(context.Background(), refactor.Options{
		Old: "../examples/extract-module/old",
		Dir: "../examples/extract-module/new",
	}, "terraform_data.db")
	if err != nil {
		log.Fatal(err)
	}
	account := explanation.Accounts[0]
	fmt.Println(account.Headline)
	for _, contrast := range account.Contrasts {
		fmt.Println(contrast.Argument, contrast.Old.Value, "->", contrast.New.Value, "by", contrast.New.Chain[0].Name)
	}
	// Output:
	// terraform_data.db has become module.orders.terraform_data.this
	// input.storage_gb 100 -> 20 by the default of var.storage_gb
}
