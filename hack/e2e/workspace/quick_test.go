//go:build !full

package workspace

const full = false
