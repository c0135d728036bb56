//go:build providers

package provider

// StartMoto serves the tests that import package refactor, and so cannot be in this one.
var StartMoto = startMoto
