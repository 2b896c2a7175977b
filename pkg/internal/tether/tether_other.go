//go:build !linux

package tether

import "os/exec"

// Tie does nothing: only Linux can end a process with its parent.
func Tie(*exec.Cmd) {}
