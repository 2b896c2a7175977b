package schematest

import (
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/schema"
)

// Diff describes how two things that hold schemas differ. It is empty if they do not.
func Diff[T any](want, got T, more ...cmp.Option) string {
	return cmp.Diff(want, got, append(more, cmpopts.IgnoreUnexported(schema.Shape{}), cmpopts.EquateEmpty(), cmp.Comparer(cty.Type.Equals))...)
}
