package status

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/manifest"
)

// Excess returns, in order of name, the largest entries without which the sizes add up to no more than room.
func Excess(sizes map[string]int, room int) (names []string) {
	for _, size := range sizes {
		room -= size
	}
	largestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(sizes), largestFirst) {
		if room >= 0 {
			break
		}
		names, room = append(names, name), room+sizes[name]
	}
	slices.Sort(names)
	return names
}

const (
	// maxObject is well below etcd's 1.5 MiB, since conditions and the user's next edit need room too.
	maxObject = 1 << 20
	// minShown is what the values of a status may take beside a manifest of any size, so that references find an ID.
	minShown = 32 << 10
	// perManagedField is what managedFields has around the name of a field.
	perManagedField = len(`"f:":{".":{}},`)
)

// Fit removes the largest of the values for a resource's status until the resource can be stored, and names them in a condition.
func (r *Report) Fit(object metav1.Object, root string, values map[string]any) error {
	sizes := make(map[string]int, len(values))
	for name, value := range values {
		sizes[name] = storedSize(value)
	}
	tooLarge := Excess(sizes, minShown)
	if len(tooLarge) > 0 {
		metadata, badMetadata := manifest.Metadata.Get(object)
		spec, badSpec := manifest.Spec.Get(object)
		if err := cmp.Or(badMetadata, badSpec); err != nil {
			return err
		}
		tooLarge = Excess(sizes, max(minShown, maxObject-storedSize(metadata["annotations"])-storedSize(spec)))
	}
	if len(tooLarge) == 0 {
		r.set(ValuesOmitted, corev1.ConditionFalse, "AllShown", "")
		return nil
	}
	for i, name := range tooLarge {
		delete(values, name)
		tooLarge[i] = root + "." + name
	}
	r.set(ValuesOmitted, corev1.ConditionTrue, "TooLarge", r.Text(r.Sprintf("Left out of the status, to keep this resource small enough to store: %s.", strings.Join(tooLarge, ", "))))
	return nil
}

// storedSize estimates what JSON takes in etcd, with its entries in managedFields, which the cache does not have.
func storedSize(value any) int {
	text, _ := json.Marshal(value) //nolint:errchkjson // It is JSON already.
	return len(text) + managedSize(value)
}

// managedSize takes every list for one whose members are managed one by one.
func managedSize(value any) (size int) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			size += len(key) + perManagedField + managedSize(member)
		}
	case []any:
		for _, item := range value {
			if text, isText := item.(string); isText {
				size += len(text)
			}
			size += perManagedField + managedSize(item)
		}
	}
	return size
}
