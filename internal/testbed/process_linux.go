package testbed

import (
	"os/exec"
	"runtime"
	"syscall"
)

// dieWithThread ties cmd's life to the calling goroutine, which must outlive it.
func dieWithThread(cmd *exec.Cmd) {
	runtime.LockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
