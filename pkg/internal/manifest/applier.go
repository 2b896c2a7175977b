package manifest

import (
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// ClientSideApplier is the field manager of kubectl apply without --server-side.
	ClientSideApplier = "kubectl-client-side-apply"
	helmManager       = "helm"
)

// Applier returns the field manager that is likely to apply a manifest: the one whose last apply has the most
// of its spec. It is empty if none has applied any.
func Applier(live metav1.Object, manifest map[string]any) (manager string) {
	given, most := fieldSetIn(manifest)[fieldKey("spec")], 0
	consider := func(name string, applied fieldSet) {
		if shared := applied[fieldKey("spec")].overlap(given); shared > most {
			manager, most = name, shared
		}
	}
	for _, entry := range live.GetManagedFields() {
		if entry.Subresource == "" && (entry.Operation == metav1.ManagedFieldsOperationApply || entry.Manager == helmManager) {
			consider(entry.Manager, fieldSetOf(entry))
		}
	}
	// A server-side apply keeps this annotation up to date, so it wins a tie.
	var lastApplied any
	_ = json.Unmarshal([]byte(live.GetAnnotations()[lastAppliedAnnotation]), &lastApplied) // Most have none.
	consider(ClientSideApplier, fieldSetIn(lastApplied))
	return manager
}

// overlap counts the fields that are in both, at any depth.
func (s fieldSet) overlap(other fieldSet) (n int) {
	for key, child := range s {
		if other[key] != nil {
			n += 1 + child.overlap(other[key])
		}
	}
	return n
}

// NotApplied returns the keys of a top-level map that something other than an apply has written, and that an apply leaves.
func NotApplied(live metav1.Object, field string) (keys []string) {
	for _, entry := range live.GetManagedFields() {
		if entry.Operation == metav1.ManagedFieldsOperationUpdate && entry.Manager != ClientSideApplier && entry.Manager != helmManager {
			for key := range fieldSetOf(entry)[fieldKey(field)] {
				if name, isField := strings.CutPrefix(key, fieldKey("")); isField {
					keys = append(keys, name)
				}
			}
		}
	}
	return keys
}
