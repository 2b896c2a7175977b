package harness

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/rest"

	"github.com/planewright/planewright/internal/testbed"
)

// providerLabel names the provider that may see an object.
const providerLabel = "testbed.planewright.io/provider"

// Request is a provider's request to the API server.
type Request struct {
	// Verb is as in RBAC: get, list, watch, create, update, patch or delete.
	Verb        string
	Group       string
	Resource    string
	Subresource string
	Namespace   string
	// Name is empty in a create.
	Name          string
	LabelSelector string
	// MetadataOnly is set when the provider asked for no more than metadata.
	MetadataOnly bool
	// Body is JSON, or protobuf for a kind that is built in.
	Body string
}

// IsWrite reports whether the request may change something.
func (r Request) IsWrite() bool {
	return r.Resource != "" && !slices.Contains([]string{"get", "list", "watch"}, r.Verb)
}

func (r Request) String() string {
	return fmt.Sprint(r.Verb, " ", path.Join(r.Group, r.Resource, r.Namespace, r.Name, r.Subresource))
}

var requestParser = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

// startAPIProxy serves the API as user, and narrows the lists and watches of a
// provider's kinds to the objects that have its label.
func startAPIProxy(user *rest.Config, provider string, crds []*extv1.CustomResourceDefinition) (*testbed.Proxy[Request], error) {
	target, err := url.Parse(user.Host)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(user)
	if err != nil {
		return nil, err
	}
	narrowed := sets.New[string]()
	for _, crd := range crds {
		// The provider makes usages itself, without the label.
		if crd.Spec.Names.Kind != "ProviderConfigUsage" {
			narrowed.Insert(crd.Name)
		}
	}
	return testbed.StartProxy(target, transport, func(r *http.Request) Request {
		info, _ := requestParser.NewRequestInfo(r) // filled as far as it parses
		query := r.URL.Query()
		selector := query.Get("labelSelector")
		if (info.Verb == "list" || info.Verb == "watch") && narrowed.Has(info.Resource+"."+info.APIGroup) {
			query.Set("labelSelector", strings.TrimPrefix(selector+","+providerLabel+"="+provider, ","))
			r.URL.RawQuery = query.Encode()
		}
		body, _ := io.ReadAll(r.Body) // the provider may be killed halfway
		r.Body = io.NopCloser(bytes.NewReader(body))
		return Request{
			Verb: info.Verb, Group: info.APIGroup, Resource: info.Resource, Subresource: info.Subresource,
			Namespace: info.Namespace, Name: info.Name, LabelSelector: selector, Body: string(body),
			MetadataOnly: strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadata"),
		}
	}), nil
}
