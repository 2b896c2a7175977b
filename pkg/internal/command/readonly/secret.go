package readonly

import (
	"encoding/base64"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// SecretKind is that of Secrets.
var SecretKind = schema.GroupKind{Kind: "Secret"}

// WithStringData returns a Secret as the API server stores it, and any other object as it is.
func WithStringData(object *unstructured.Unstructured) *unstructured.Unstructured {
	texts, _ := object.Object["stringData"].(map[string]any)
	if object.GroupVersionKind().GroupKind() != SecretKind || len(texts) == 0 {
		return object
	}
	object = object.DeepCopy()
	data, _ := object.Object["data"].(map[string]any)
	if data == nil {
		data = map[string]any{}
	}
	for key, value := range texts {
		if data[key] = value; value == nil {
			data[key] = ""
		} else if text, isText := value.(string); isText {
			data[key] = base64.StdEncoding.EncodeToString([]byte(text))
		}
	}
	object.Object["data"] = data
	delete(object.Object, "stringData")
	return object
}
