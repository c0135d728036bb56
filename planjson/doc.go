// Package planjson reads the plans and states of Terraform and OpenTofu, and
// runs either engine to get a plan.
//
// The readers stream. They hand over one object at a time in terraform-json's
// types, and decode only the values that the caller asks for, so memory does
// not grow with the document. Numbers are exact: every one is a
// [encoding/json.Number]. Text may be UTF-8, or UTF-16 with a byte order mark.
//
// A document that is not what the caller expects is refused with one of this
// package's errors, and never read as an empty plan. No error quotes a value,
// since plans and states hold secrets in clear text. What was handed over
// before an error must be discarded.
//
// [Engine.Plan] works on a private copy of the configuration. It never applies
// and takes no lock, so that neither it nor an interruption leaves anything behind.
package planjson
