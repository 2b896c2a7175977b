// Package tether keeps a child process from outliving this one.
package tether

import (
	"os"
	"os/exec"
	"runtime"
	"time"
)

// Run runs a tied command, which must have a context. When that ends, the command is
// killed; with a grace, it is interrupted first, and killed that much later.
func Run(cmd *exec.Cmd, grace time.Duration) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	Tie(cmd)
	kill := cmd.Cancel
	if cmd.WaitDelay = max(grace, time.Second); grace > 0 {
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	}
	err := cmd.Run()
	switch ended := cmd.ProcessState; {
	case ended == nil:
	case ended.Success():
		// Neither a late interrupt nor a helper that holds the pipes undoes the work.
		return nil
	case !ended.Exited():
		_ = kill() // It had no chance to end what it started.
	}
	return err
}
