//go:build unix

package gitexec

import (
	"os/exec"
	"syscall"
)

// stopWithChildren makes cancelling reach git's helpers too, which hold the connections.
func stopWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
