//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

const watchFlag = "-watch"

type usage struct {
	Time   time.Duration
	CPU    time.Duration // of the action and its gits
	Memory int64         // the peak of the largest process, be it the action or a git that it ran
}

// watch runs the action from a small process of its own, and prints what it used. Linux counts a
// parent's memory into a new child's peak, and the process with the fake GitHub is large.
func watch(args []string) error {
	cmd := exec.Command(args[1])
	began := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	u := usage{Time: time.Since(began), CPU: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if rusage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		if u.Memory = rusage.Maxrss; runtime.GOOS != "darwin" {
			u.Memory *= 1024
		}
	}
	return json.NewEncoder(os.Stdout).Encode(u)
}
