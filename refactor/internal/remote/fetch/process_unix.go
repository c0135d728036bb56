//go:build unix

package fetch

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal from a command, so that ssh fails where it would
// prompt, and lets a timeout end the command's children too.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
