package reference

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/planewright/planewright/pkg/internal/codec"
)

// Outputs is what references can take from a target, as parsed JSON. Any part of it may be codec.Unknown.
type Outputs struct{ Name, AtProvider any }

// At returns the value at the path of a reference, or nil if there is none.
func (o Outputs) At(path string) any {
	value := o.Name
	if path != "" {
		value = o.AtProvider
		segments, err := fieldpath.Parse(path)
		if err != nil {
			return nil
		}
		for _, segment := range segments {
			value = member(value, segment)
		}
	}
	if value == "" {
		return nil
	}
	return value
}

func member(value any, segment fieldpath.Segment) any {
	switch value := value.(type) {
	case codec.Unknown:
		return value
	case map[string]any:
		if segment.Type == fieldpath.SegmentField {
			return value[segment.Field]
		}
	case []any:
		if segment.Type == fieldpath.SegmentIndex && segment.Index < uint(len(value)) {
			return value[segment.Index]
		}
	}
	return nil
}
