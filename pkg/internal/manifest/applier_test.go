package manifest_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/manifest"
)

func TestApplier(t *testing.T) {
	const (
		both, one   = `{"f:spec": {"f:forProvider": {"f:a": {}, "f:b": {}}}}`, `{"f:spec": {"f:forProvider": {"f:a": {}}}}`
		lastApplied = `{"spec": {"forProvider": {"a": 1, "b": 1}}}`
	)
	entry := func(manager string, operation metav1.ManagedFieldsOperationType, fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Manager: manager, Operation: operation, FieldsV1: metav1.NewFieldsV1(fields)}
	}
	for _, c := range []struct {
		why, want, lastApplied string
		entries                []metav1.ManagedFieldsEntry
	}{
		{"the one with the most", "flux", "", []metav1.ManagedFieldsEntry{entry("autoscaler", "Apply", one), entry("flux", "Apply", both)}},
		{"Helm patches", "helm", "", []metav1.ManagedFieldsEntry{entry("helm", "Update", both)}},
		{"an edit is no apply", "", "", []metav1.ManagedFieldsEntry{entry("kubectl-edit", "Update", both), entry("labeller", "Apply", `{"f:metadata": {}}`)}},
		{"on the client", manifest.ClientSideApplier, lastApplied, []metav1.ManagedFieldsEntry{entry("autoscaler", "Apply", one)}},
		{"moved to the server", "kubectl", lastApplied, []metav1.ManagedFieldsEntry{entry("kubectl", "Apply", both)}},
	} {
		live := &metav1.ObjectMeta{ManagedFields: c.entries, Annotations: map[string]string{"kubectl.kubernetes.io/last-applied-configuration": c.lastApplied}}
		if got := manifest.Applier(live, map[string]any{"spec": map[string]any{"forProvider": map[string]any{"a": 2, "b": 2}}}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}
