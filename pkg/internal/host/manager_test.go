package host

import (
	"testing"
	"time"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/apiserver"
)

const crdWithSchema = `
metadata: {name: things.example.org}
spec:
  group: example.org
  scope: Cluster
  names: {kind: Thing, plural: things}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]`

func TestCRDsAreCachedWithoutTheirSchemas(t *testing.T) {
	server := apiserver.New(t)
	scheme, err := NewScheme(nil)
	testbed.Must(t, err)
	admin, err := client.New(server.Config, client.Options{Scheme: scheme})
	testbed.Must(t, err)
	var crd, cached extv1.CustomResourceDefinition
	testbed.Must(t, yaml.UnmarshalStrict([]byte(crdWithSchema), &crd))
	testbed.Must(t, admin.Create(t.Context(), &crd))

	options := cacheOptions(Flags{Sync: time.Hour, RecordNamespace: "default"})
	options.Scheme = scheme
	c, err := cache.New(server.Config, options)
	testbed.Must(t, err)
	go func() { _ = c.Start(t.Context()) }() // Get fails if this does.
	c.WaitForCacheSync(t.Context())
	testbed.Must(t, c.Get(t.Context(), client.ObjectKeyFromObject(&crd), &cached))
	if version := cached.Spec.Versions[0]; version.Schema != nil || !version.Served {
		t.Errorf("the cache holds %+v", version)
	}
}
