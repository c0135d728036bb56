package report_test

import (
	"fmt"
	"log"
	"os"

	"github.com/tfshift/tfshift/refactor/report"
)

func ExampleResult_Render() {
	result := report.Result{
		Command: report.Check, Compared: "main",
		Deployments: []report.Deployment{{Name: ".", Instances: 3}},
		Findings: []report.Finding{{
			Rule: report.Destroy, Address: "aws_s3_bucket.logs", Message: "would be destroyed",
			Was: report.Position{File: "main.tf", Line: 12},
		}},
	}
	if err := result.Render(os.Stdout, report.Text, report.Style{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println("exit", result.ExitCode())
	// Output:
	// Compared with main: 3 instances in 1 deployment.
	//
	// error[destroy]: aws_s3_bucket.logs would be destroyed
	//   was:     main.tf:12
	//
	// 1 finding: 1 destroy.
	// Churn. If it is meant, accept it with --allow or a waiver in .tfshift.hcl.
	// exit 2
}
