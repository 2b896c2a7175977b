package providerconfig

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/fake"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// oneConfig finds any config, always at the same version.
type oneConfig struct {
	client.Client
	scheme *runtime.Scheme
}

func (c oneConfig) Scheme() *runtime.Scheme { return c.scheme }

func (oneConfig) Get(_ context.Context, _ client.ObjectKey, o client.Object, _ ...client.GetOption) error {
	o.SetGeneration(1)
	return nil
}

func TestAFailedHandWrittenLoginCountsForAllResources(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scheme, kind := runtime.NewScheme(), schema.GroupVersionKind{Group: "a.b", Version: "v1", Kind: configKind}
		scheme.AddKnownTypeWithName(kind, &fake.ProviderConfig{})
		logins, refused := 0, errors.New("refused")
		r := Resolver{Finder: Finder{Client: oneConfig{scheme: scheme}, Kinds: FindKinds(scheme, kind.Group)}, Reuse: 10 * time.Second}
		r.HandWritten.Arguments = func(context.Context, client.Reader, resource.ProviderConfig, string) (map[string]any, time.Time, error) {
			logins++
			return nil, time.Time{}, refused
		}
		for range 25 {
			if _, err := r.Resolve(t.Context(), &fake.LegacyManaged{}); !errors.Is(err, refused) {
				t.Fatalf("got %v", err)
			}
			time.Sleep(time.Second)
		}
		if logins != 3 {
			t.Errorf("%d logins in 25 seconds, want 3", logins)
		}
	})
}

func TestWhichSettingsNeedANewInstance(t *testing.T) {
	noon := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	for reason, c := range map[string]struct {
		earlier, fresh Settings
		want           bool
	}{
		"the same":                {Settings{Key: "a"}, Settings{Key: "a"}, false},
		"other arguments":         {Settings{Key: "a"}, Settings{Key: "b"}, true},
		"a token that was cached": {Settings{Key: "a", expires: noon}, Settings{Key: "a", expires: noon}, false},
		"a login that runs out":   {Settings{Key: "a", expires: noon}, Settings{Key: "a", expires: noon.Add(time.Hour)}, true},
	} {
		if got := c.fresh.supersedes(&c.earlier); got != c.want {
			t.Errorf("%s: got %v", reason, got)
		}
	}
}
