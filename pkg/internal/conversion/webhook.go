package conversion

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/pkg/kinds"
)

// Webhook answers the API server's conversion reviews. It has an entry for each kind with earlier versions.
type Webhook map[schema.GroupKind]func() ([]kinds.APIVersion, error)

// NewWebhook decodes a kind's history when it is first asked for.
func NewWebhook(table kinds.Table) Webhook {
	w := Webhook{}
	for _, group := range table.Groups {
		for _, entry := range group.Kinds {
			if entry.History == "" {
				continue
			}
			history := sync.OnceValues(func() (*kinds.History, error) { return group.History(entry) })
			for _, namespaced := range table.Scopes() {
				w[schema.GroupKind{Group: kinds.APIGroup(table.RootGroup, group.Name, namespaced), Kind: entry.Kind}] = func() ([]kinds.APIVersion, error) {
					h, err := history()
					switch {
					case err != nil:
						return nil, err
					case namespaced:
						return h.Namespaced, nil
					default:
						return h.Cluster, nil
					}
				}
			}
		}
	}
	return w
}

func (w Webhook) ServeHTTP(reply http.ResponseWriter, r *http.Request) {
	var review extv1.ConversionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil || review.Request == nil {
		http.Error(reply, "expected a ConversionReview with a request", http.StatusBadRequest)
		return
	}
	response := &extv1.ConversionResponse{UID: review.Request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, given := range review.Request.Objects {
		converted, err := w.Convert(given.Raw, review.Request.DesiredAPIVersion)
		if err != nil {
			response.ConvertedObjects, response.Result = nil, metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
			break
		}
		response.ConvertedObjects = append(response.ConvertedObjects, runtime.RawExtension{Raw: converted})
	}
	review.Request, review.Response = nil, response
	reply.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(reply).Encode(review) // The API server has gone, and will ask again.
}

// Convert changes an object in JSON to another API version.
func (w Webhook) Convert(raw []byte, apiVersion string) ([]byte, error) {
	o, isObject := parse(raw).(object)
	if !isObject {
		return nil, errors.New("what is to be converted is no object")
	}
	// Server-side apply converts parts of an object too, which may have no metadata. The answer must.
	if _, ok := o["metadata"].(object); !ok {
		o["metadata"] = object{}
	}
	kind := schema.FromAPIVersionAndKind(apiVersion, fmt.Sprint(o["kind"])).GroupKind()
	if w[kind] == nil {
		return nil, fmt.Errorf("this provider has one version of %s", kind)
	}
	history, err := w[kind]()
	if err == nil {
		err = Convert(history, o, apiVersion)
	}
	return encode(o), err
}
