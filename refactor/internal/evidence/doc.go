// Package evidence holds what plans and states say of a deployment, and words
// what a plan does.
//
// Only a whole plan without errors and without churn yields no finding. Whether
// it is a plan of the tree at hand is for package fit to say. No finding holds a
// value from a plan or state, since masks miss copies of secrets: they name
// addresses and top-level arguments only. It imports nothing that proposes changes.
package evidence
