package reference_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/reference"
	"github.com/planewright/planewright/pkg/kinds"
)

// byPath has an extractor for each dotted path, and one that panics.
type byPath struct{}

func (byPath) Extract(path string, target map[string]any) (string, error) {
	if path == "panics" {
		panic("no such type")
	}
	value, _, err := unstructured.NestedString(target, strings.Split(path, ".")...)
	return value, err
}

func TestAnExtractorTakesWhatATargetWillShow(t *testing.T) {
	known, partly := map[string]any{"id": "i"}, map[string]any{"id": "i", "url": codec.Unknown{}}
	for _, c := range []struct {
		extractor  string
		atProvider any
		want       string
	}{
		{"status.atProvider.id", known, "i <nil>"}, {"status.atProvider.url", known, "<nil> <nil>"}, {"spec.colour", known, "red <nil>"},
		{"status.atProvider.id", partly, "i <nil>"}, {"status.atProvider.url", partly, "{} <nil>"}, {"status.atProvider.id", codec.Unknown{}, "{} <nil>"},
		{"panics", known, "<nil> the panics hook: it panicked: no such type"},
	} {
		target := map[string]any{"spec": map[string]any{"colour": "red"}, "status": map[string]any{"atProvider": map[string]any{"id": "old"}}}
		value, err := reference.Outputs{Name: "n", AtProvider: c.atProvider}.Take(kinds.Reference{Extractor: c.extractor}, byPath{}, target)
		if got := fmt.Sprintf("%v %v", value, err); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
