//go:build !full && race

package sequences

// The race detector makes each about ten times as slow.
const defaultSequences = 10
