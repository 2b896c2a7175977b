//go:build !linux

package testbed

import "os/exec"

func dieWithThread(*exec.Cmd) {}
