package child

import (
	"os/exec"
	"syscall"
)

// tieToParent makes the child die with us. It gets its own process group, so that
// a signal to ours leaves it to finish its calls.
func tieToParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	// The whole group, because a helper that it started would hold its pipes open.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
