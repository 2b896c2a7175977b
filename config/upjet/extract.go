package upjet

import (
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	upjetresource "github.com/crossplane/upjet/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/internal/inherited"
)

// Extract calls one of Options.Extractors.
func (s source) Extract(extractor string, object map[string]any) (string, error) {
	key, found := inherited.ExtractorKey(s.Extractors, extractor)
	if !found {
		return "", errors.New("it is not in upjet.Options.Extractors; run the generator again")
	}
	t := &target{Unstructured: &unstructured.Unstructured{Object: object}}
	value := s.Extractors[key](t)
	return value, t.refused
}

// target is a managed resource as an extractor gets it.
type target struct {
	*unstructured.Unstructured
	otherMethods
	// refused is kept because an extractor cannot return an error.
	refused error
}

// otherMethods lets an extractor's type assertion hold. A call of one is reported as a panic.
type otherMethods struct{ upjetresource.Terraformed }

func (t *target) GetID() string {
	id, _, _ := unstructured.NestedString(t.Object, "status", "atProvider", "id")
	return id
}

func (t *target) GetCondition(of xpv2.ConditionType) xpv2.Condition {
	var status xpv2.ConditionedStatus
	t.refused = errors.Join(t.refused, fieldpath.Pave(t.Object).GetValueInto("status", &status))
	return status.GetCondition(of)
}

func (t *target) GetObservation() (map[string]any, error) { return t.GetParameters() }

func (t *target) GetParameters() (map[string]any, error) {
	t.refused = errors.New("it asks for values under Terraform's names; have it read a field path, or map it to an attribute")
	return nil, t.refused
}
