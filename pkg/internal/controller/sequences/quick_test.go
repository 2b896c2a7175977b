//go:build !full && !race

package sequences

const defaultSequences = 100
