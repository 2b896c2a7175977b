package reference

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/kinds"
)

// Extractors are the functions of an upjet configuration that take a value from a target.
type Extractors interface {
	Extract(extractor string, target map[string]any) (string, error)
}

// Take returns the value that a reference takes, or nil if there is none. An extractor
// gets the target, which may be nil, with the outputs in the place of its own.
func (o Outputs) Take(by kinds.Reference, extractors Extractors, target any) (any, error) {
	if by.Extractor == "" {
		return o.At(by.Path), nil
	} else if extractors == nil {
		return nil, mask.Errorf("the provider was built without the extractor %s", by.Extractor)
	}
	shown := map[string]any{"name": o.Name, "atProvider": o.AtProvider}
	with := func(standIn string) (string, error) {
		object, err := showing(target, codec.Copy(shown, standIn))
		if err != nil {
			return "", fmt.Errorf("preparing the target for %s: %w", by.Extractor, err)
		}
		return hook.Call(by.Extractor, func() (string, error) { return extractors.Extract(by.Extractor, object) })
	}
	if o.AtProvider == (codec.Unknown{}) {
		return codec.Unknown{}, nil
	}
	value, err := with(codec.StandIns[0])
	if codec.HoldsUnknown(shown) {
		if other, otherErr := with(codec.StandIns[1]); cmp.Or(err, otherErr) != nil || value == "" || value != other {
			return codec.Unknown{}, nil //nolint:nilerr // A stand-in may be what failed. The real value is tried after the apply.
		}
	}
	if value == "" || err != nil {
		return nil, err
	}
	return value, nil
}

// showing returns a copy of a resource as JSON, with another external name and status.atProvider.
func showing(target any, shown map[string]any) (map[string]any, error) {
	var parts struct {
		Object     map[string]any `json:"object"`
		AtProvider map[string]any `json:"atProvider"`
	}
	text, err := json.Marshal(map[string]any{"object": target, "atProvider": shown["atProvider"]})
	if err == nil {
		err = kjson.Unmarshal(text, &parts)
	}
	if err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{Object: parts.Object}
	name, _ := shown["name"].(string)
	meta.SetExternalName(object, name)
	return object.Object, unstructured.SetNestedMap(object.Object, parts.AtProvider, "status", "atProvider")
}
