//go:build full

package sequences

const defaultSequences = 10_000
