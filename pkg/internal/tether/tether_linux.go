package tether

import (
	"os/exec"
	"syscall"
)

// Tie makes the child die with us. It gets its own process group, so that
// a signal to ours leaves it to finish its work. The goroutine that starts it must
// stay locked to its thread, since Linux goes by the thread that forked.
func Tie(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	// The whole group, because a helper that it started would hold its pipes open.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
