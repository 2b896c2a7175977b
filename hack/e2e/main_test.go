// Package e2e generates providers, builds them and runs them against a real API
// server, as their users would. docs/testing.md says how to run and add tests.
package e2e

import (
	"slices"
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// requireSame compares two lists whatever their order.
func requireSame(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !sameMembers(got, want) {
		t.Fatalf("%s: got %q, want %q", what, got, want)
	}
}

func sameMembers(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func requireEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
