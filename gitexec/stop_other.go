//go:build !unix

package gitexec

import "os/exec"

// stopWithChildren leaves the default, which kills git alone: there are no process groups here.
func stopWithChildren(*exec.Cmd) {}
