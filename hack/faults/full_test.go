//go:build full

package faults

const full = true
