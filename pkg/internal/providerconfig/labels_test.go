package providerconfig

import (
	"maps"
	"strings"
	"testing"
)

// Usages are stored with these labels, so they never change.
func TestOnlyANameThatFitsNoLabelIsReplaced(t *testing.T) {
	longest := strings.Repeat("a", 63)
	got := fitted(map[string]string{"fits": longest, "long": longest + "a"})
	if want := map[string]string{"fits": longest, "long": "sha256_ffe054fe7ae0cb6dc65c3af9b61d5209f439851d"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
