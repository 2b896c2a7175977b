package reconciler

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/annotation"
)

// DropAnswers removes used answers from the resource, but for those that an applier would put back. It does not save it.
func (p *Pass) DropAnswers(ctx context.Context, names ...string) error {
	if len(names) == 0 {
		return nil
	}
	// The cache has no managed fields.
	stored := &metav1.PartialObjectMetadata{}
	stored.SetGroupVersionKind(p.Kind.GVK)
	if err := p.Kind.host.Manager.GetAPIReader().Get(ctx, p.Key, stored); err != nil {
		return fmt.Errorf("reading who set the annotation %s: %w", names[0], err)
	}
	for _, name := range names {
		if !annotation.IsApplied(stored, name) {
			meta.RemoveAnnotations(p.Object, name)
		}
	}
	return nil
}
