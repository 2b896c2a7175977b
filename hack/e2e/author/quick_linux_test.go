//go:build !full

package author

import "testing"

const full = false

// lint is left to the tag full, because Crossplane's linter takes minutes to compile.
func lint(testing.TB, string) {}
