package providerconfig

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// fittingLabels is the client of Crossplane's code for usages. That puts a config's
// name in a label, which holds 63 characters where a name can have 253.
type fittingLabels struct{ client.Client }

// fitted replaces each value that no label can hold with its digest.
func fitted(labels map[string]string) map[string]string {
	fit := make(map[string]string, len(labels))
	for key, value := range labels {
		if fit[key] = value; len(validation.IsValidLabelValue(value)) > 0 {
			// No name has an underscore.
			fit[key] = fmt.Sprintf("sha256_%.20x", sha256.Sum256([]byte(value)))
		}
	}
	return fit
}

func fitUsage(object client.Object) client.Object {
	if _, isUsage := object.(resource.ProviderConfigUsage); isUsage {
		object.SetLabels(fitted(object.GetLabels()))
	}
	return object
}

func (c fittingLabels) Create(ctx context.Context, object client.Object, opts ...client.CreateOption) error {
	return c.Client.Create(ctx, fitUsage(object), opts...)
}

func (c fittingLabels) Update(ctx context.Context, object client.Object, opts ...client.UpdateOption) error {
	return c.Client.Update(ctx, fitUsage(object), opts...)
}

func (c fittingLabels) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	opts = slices.Clone(opts)
	for i, option := range opts {
		if labels, ok := option.(client.MatchingLabels); ok {
			opts[i] = client.MatchingLabels(fitted(labels))
		}
	}
	return c.Client.List(ctx, list, opts...)
}

// fittingManager is the only way to give Crossplane's reconciler that client.
type fittingManager struct{ ctrl.Manager }

func (m fittingManager) GetClient() client.Client { return fittingLabels{m.Manager.GetClient()} }
