package store

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Every later release must look for a record under the same name.
func TestTheNameOfARecord(t *testing.T) {
	name := func(kind, namespace, name string) string {
		return new(Store).Slot(schema.GroupKind{Group: "acme.m.example.org", Kind: kind}, types.NamespacedName{Namespace: namespace, Name: name}).Name()
	}
	if got, want := name("Bucket", "team", "logs.old"), "record-bucket-logs-old-fe6c13c40757043a7afb"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	long := strings.Repeat("a", 250)
	if a, b := name("Bucket", "", long+"x"), name("Bucket", "", long+"y"); a == b || len(validation.IsDNS1123Subdomain(a)) > 0 {
		t.Errorf("long names give %s and %s", a, b)
	}
}
