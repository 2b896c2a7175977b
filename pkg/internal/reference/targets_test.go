package reference

import (
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type withScheme struct{ client.Client }

func (withScheme) Scheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(schema.GroupVersionKind{Group: "ec2.example.org", Version: "v1", Kind: "Subnet"}, &metav1.PartialObjectMetadata{})
	return scheme
}

func TestTargetsInAnotherMemberOrShardAreNotWatched(t *testing.T) {
	linked, foreign := schema.GroupKind{Group: "ec2.example.org", Kind: "Subnet"}, schema.GroupKind{Group: "iam.example.org", Kind: "Role"}
	whole, shard := Targets{Client: withScheme{}}, Targets{Client: withScheme{}, OtherShards: withScheme{}}
	if got := []bool{whole.Watched(linked), whole.Watched(foreign), shard.Watched(linked)}; !slices.Equal(got, []bool{true, false, false}) {
		t.Errorf("got %v", got)
	}
}
