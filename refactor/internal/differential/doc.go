// Package differential tests tfshift against the real engine, on generated changes.
//
// A seed gives a design: groups of objects with their values and references.
// The design is written out twice, in different shapes and spellings, and half
// the time with one real change. The engine's plan judges each verdict, and the
// design, which knows which object is which, judges each move. The package
// holds only tests.
package differential
