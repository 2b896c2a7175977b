package upjet_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/config/upjet"
)

type providerConfig struct {
	fake.ProviderConfig `json:"-"`
	Spec                map[string]any `json:"spec"`
}

// secrets has the entry "all" of a Secret in each namespace.
type secrets struct {
	client.Reader
	entries map[string]string
}

func (s secrets) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	into.(*corev1.Secret).Data = map[string][]byte{"all": []byte(s.entries[key.Namespace])}
	return nil
}

func TestCredentials(t *testing.T) {
	reader := secrets{entries: map[string]string{"system": `{"token": "shared", "retries": 3}`, "team": `{"token": "own"}`, "typo": `{"token": hunter2}`}}
	for _, c := range []struct {
		source          xpv2.CredentialsSource
		namespace, want string
	}{
		{"Secret", "", "map[retries:3 token:shared] <nil>"}, {"Secret", "team", "map[token:own] <nil>"}, {"None", "", "map[] <nil>"},
		{"Secret", "typo", "map[] the credentials are missing, or are not a JSON object"}, {"Environment", "", "map[] reading the credentials"},
		{"Environment", "team", "map[] a namespaced ProviderConfig cannot"}, {"Filesystem", "team", "map[] a namespaced ProviderConfig cannot"},
	} {
		config := &providerConfig{fake.ProviderConfig{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace}}, map[string]any{"credentials": map[string]any{
			"source": c.source, "secretRef": map[string]any{"namespace": "system", "name": "login", "key": "all"},
		}}}
		if got := fmt.Sprint(upjet.Credentials(t.Context(), reader, config)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
