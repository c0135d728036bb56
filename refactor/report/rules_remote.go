package report

// ModuleNotOpened is about a remote module whose inside would have helped.
var ModuleNotOpened = rule("module-not-opened", Note, "A remote module that the change touches could not be opened")
