//go:build !unix

package fetch

import "os/exec"

// detach does nothing here: a prompt ends with the command's timeout.
func detach(*exec.Cmd) {}
