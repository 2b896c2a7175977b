package generator

import (
	"os"
	"testing"

	"github.com/planewright/planewright/hack/testbed"
)

func TestProf(t *testing.T) {
	if os.Getenv("PROF") == "" {
		return
	}
	os.RemoveAll("/tmp/gen/prof")
	if _, err := Generate(t.Context(), Options{Schema: testbed.Schema(t, os.Getenv("PROF")), Out: "/tmp/gen/prof"}); err != nil {
		t.Fatal(err)
	}
}
