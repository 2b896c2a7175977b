package annotation_test

import (
	"fmt"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/planewright/planewright/pkg/internal/annotation"
)

func TestTheNamesAreCrossplanes(t *testing.T) {
	equal(t, "the names",
		[]string{annotation.ExternalName, annotation.CreatePending, annotation.CreateSucceeded, annotation.CreateFailed, annotation.ReconcileRequest},
		[]string{
			meta.AnnotationKeyExternalName, meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded,
			meta.AnnotationKeyExternalCreateFailed, meta.AnnotationKeyReconcileRequestedAt,
		})
}

func TestACreateIsIncompleteWhenCrossplaneSaysSo(t *testing.T) {
	times := []string{"", "soon", past, "2020-01-02T04:04:05+01:00", future}
	for _, pending := range times {
		for _, succeeded := range times {
			for _, failed := range times {
				o := object(annotations{annotation.CreatePending: pending, annotation.CreateSucceeded: succeeded, annotation.CreateFailed: failed})
				equal(t, fmt.Sprint(o.Annotations), annotation.Marks{Object: o}.CreateIncomplete(), meta.ExternalCreateIncomplete(o))
			}
		}
	}
}
