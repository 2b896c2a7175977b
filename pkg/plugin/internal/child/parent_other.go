//go:build !linux

package child

import "os/exec"

// tieToParent does nothing: only Linux can end a process with its parent.
func tieToParent(*exec.Cmd) {}
