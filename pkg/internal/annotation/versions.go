package annotation

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// OtherVersions is where the conversion webhook keeps what other API versions have, and the object's own lacks.
const OtherVersions = "planewright.io/other-versions"

// kept is the webhook's note on one value. Was is empty if nothing of the value is in the object.
type kept struct {
	Was    string           `json:"was"`
	Value  any              `json:"value"`
	Fields map[string]*kept `json:"fields"`
	Items  []*kept          `json:"items"`
	More   []any            `json:"more"`
}

// OnlyInOtherVersions returns the arguments that were written in another version and that the
// object lacks, each as "spec.forProvider.colour of v1alpha1".
func OnlyInOtherVersions(object metav1.Object) (all []string) {
	var versions map[string]map[string]*kept
	if json.Unmarshal([]byte(object.GetAnnotations()[OtherVersions]), &versions) != nil {
		// The webhook too takes a damaged annotation for none.
		return nil
	}
	for _, version := range slices.Sorted(maps.Keys(versions)) {
		for _, view := range []string{"forProvider", "initProvider"} {
			for _, path := range versions[version][view].lost("spec." + view) {
				all = append(all, path+" of "+version)
			}
		}
	}
	return all
}

func (k *kept) lost(path string) (paths []string) {
	if k == nil {
		return nil
	} else if k.Value != nil && k.Was == "" {
		return []string{path}
	}
	for _, name := range slices.Sorted(maps.Keys(k.Fields)) {
		paths = append(paths, k.Fields[name].lost(path+"."+name)...)
	}
	for i, item := range k.Items {
		paths = append(paths, item.lost(fmt.Sprintf("%s[%d]", path, i))...)
	}
	for i := range k.More {
		paths = append(paths, fmt.Sprintf("%s[%d]", path, len(k.Items)+i))
	}
	return paths
}
