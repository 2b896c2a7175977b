package engine_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/iancoleman/strcase"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

const loginToken = "tester:the-login-token"

var sandboxSchema = sync.OnceValues(func() (*schema.Provider, error) {
	return plugin.ReadSchema(context.Background(), plugin.Protocol6(sandbox.Protocol6))
})

// sandboxKinds returns the sandbox's kinds by names such as "bucket" and "data.network". A test may change them.
func sandboxKinds(t *testing.T) map[string]*engine.Kind {
	t.Helper()
	s, err := sandboxSchema()
	testbed.Must(t, err)
	text, err := os.ReadFile(testbed.SandboxConfig())
	testbed.Must(t, err)
	c, err := config.Parse("provider.yaml", text)
	testbed.Must(t, err)
	rules, err := config.Resolve(c, s)
	testbed.Must(t, err)
	all := map[string]*engine.Kind{}
	for _, r := range slices.Concat(rules.Resources, rules.DataSources) {
		name := strings.TrimPrefix(r.Type, "sandbox_")
		if r.DataSource {
			name = "data." + name
		}
		all[name] = &engine.Kind{
			Provider: &kinds.Settings{Config: s.Config, Fields: inCamelCase(st.Fields(s.Config))},
			Definition: &kinds.Definition{
				TerraformType: r.Type, DataSource: r.DataSource, Schema: r.Schema, Fields: inCamelCase(st.Fields(r.Schema.Body)),
				Behaviour: r.Behaviour, LookupSchema: r.LookupSchema,
			},
		}
	}
	return all
}

func inCamelCase(fields kinds.Fields) kinds.Fields {
	for _, f := range fields {
		if f.JSON = strcase.ToLowerCamel(f.Schema.Name); f.Secret {
			f.JSON += "SecretRef"
		}
		inCamelCase(f.Fields)
	}
	return fields
}

// logIn starts the sandbox provider in this process.
func logIn(t *testing.T, c *cloud.Cloud, settings *schema.Shape, token string) engine.Login {
	t.Helper()
	instance, err := plugin.Protocol6(sandbox.Protocol6)(t.Context())
	testbed.Must(t, err)
	t.Cleanup(instance.Close)
	value := st.Value(t, settings, fmt.Sprintf(`{'endpoint': '%s', 'token': '%s', 'region': 'north'}`, c.URL, token))
	_, err = instance.Configure(t.Context(), settings.Type(), value)
	testbed.Must(t, err)
	return engine.Login{Instance: instance, Settings: value, Key: "settings", Identity: "home", Secrets: []string{token}}
}

// cluster is all that a manifest can refer to.
type cluster struct {
	secrets    map[string]map[string][]byte
	targets    map[string]target
	connection map[string][]byte
	claims     map[string]bool
	// others are the other resources of the cluster, by name.
	others    map[string]*resource
	referrers []engine.Referrer
	used      map[string][]string
	// gone is set for a resource of which only the record is left.
	gone bool
	// err fails the reads of the connection Secret, of claims and of other resources.
	err error
}

type target struct {
	value string
	ready bool
}

// referToNetwork lets network_id take its value from one of the targets.
func (r *resource) referToNetwork(targets map[string]target) {
	f := r.kind.Fields.Named("network_id")
	f.References, r.cluster.targets = []kinds.Reference{{Ref: f.JSON + "Ref", Selector: f.JSON + "Selector"}}, targets
}

func (c *cluster) Secret(_ context.Context, _, name string) (map[string][]byte, error) {
	if c.secrets[name] == nil {
		return nil, fmt.Errorf("there is no Secret %s", name)
	}
	return c.secrets[name], nil
}

func (c *cluster) Holders(_ context.Context, key string) (holders []ownership.Holder, _ error) {
	for name, other := range c.others {
		if r := other.stored; r.Title.Managing && r.Title.Key == key {
			holders = append(holders, ownership.Holder{Title: r.Title, UID: r.UID, Under: r.SeenUnder, Resource: name})
		}
	}
	return holders, nil
}

func (c *cluster) LiveUID(_ context.Context, holder ownership.Holder) (types.UID, error) {
	if other := c.others[holder.Resource]; !other.cluster.gone {
		return other.object.GetUID(), c.err
	}
	return "", c.err
}

func (c *cluster) References(_ context.Context, needReady bool) (func(codec.Reference) ([]any, error), func(bool)) {
	c.used = map[string][]string{}
	return func(ref codec.Reference) ([]any, error) {
		name := ref.Names[0].Name
		if to, exists := c.targets[name]; exists && (to.ready || !needReady) {
			c.used[name] = []string{to.value}
			return []any{to.value}, nil
		}
		return nil, fmt.Errorf("%s is not ready", name)
	}, func(bool) {}
}

func (c *cluster) Used() map[string][]string { return c.used }

func (c *cluster) Referrers(context.Context) ([]engine.Referrer, error) { return c.referrers, c.err }

func (c *cluster) Connection(context.Context) (map[string][]byte, error) { return c.connection, c.err }

func (c *cluster) HoldsClaim(_ context.Context, key string) (bool, error) {
	return c.claims[key], c.err
}
