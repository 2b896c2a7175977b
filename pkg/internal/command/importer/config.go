package importer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/schema"
)

const defaultConfig = "default"

// configRef is a providerConfigRef. Its kind is empty on a cluster-scoped resource.
type configRef struct {
	Kind string `json:"kind,omitempty"`
	Name string `json:"name"`
}

// configOf returns the config that was named for an alias, or else one of the alias's name, or else the default, which is a guess.
func (im *importer) configOf(alias string) (_ configRef, isGuess bool) {
	name, isNamed := im.Configs[alias]
	if ref, exists := im.findConfig(strings.ReplaceAll(alias, "_", "-")); !isNamed && exists {
		return ref, false
	}
	ref, _ := im.findConfig(cmp.Or(name, im.Configs[""], defaultConfig))
	return ref, alias != "" && !isNamed
}

func (im *importer) checkAliases() error {
	used := map[string]bool{"": true}
	for _, in := range im.State {
		used[in.Alias] = true
	}
	for _, alias := range slices.Sorted(maps.Keys(im.Configs)) {
		if !used[alias] {
			return fmt.Errorf("--provider-config: nothing has the provider alias %s. The aliases of the state: %s", alias, listOr("none", slices.Sorted(maps.Keys(used))[1:]))
		}
	}
	return nil
}

// doubtGuesses keeps the objects of an alias that has no config only if one of them has shown that the default leads to its account.
func doubtGuesses(objects []*object) []*object {
	proven := map[string]bool{}
	for _, o := range objects {
		if o.configIsGuess && o.isInSameAccount {
			proven[o.instance.Alias] = true
		}
	}
	for _, o := range objects {
		if o.configIsGuess && !proven[o.instance.Alias] {
			o.failure = fmt.Errorf("its provider alias may be another account than that of the ProviderConfig %q. Say which config to use, with --provider-config %s=NAME", o.config.Name, o.instance.Alias)
		}
	}
	return slices.DeleteFunc(objects, (*object).isLeftOut)
}

// findConfig prefers a config of the namespace. Logging in reports what cannot be read.
func (im *importer) findConfig(name string) (_ configRef, exists bool) {
	kinds := im.ConfigKinds()
	has := func(kind resource.ProviderConfigKinds, namespace string) bool {
		config, _ := im.Cluster.Get(readonly.Name{Kind: kind.Config.GroupKind(), Key: client.ObjectKey{Namespace: namespace, Name: name}})
		return config != nil
	}
	switch {
	case im.ClusterScoped:
		return configRef{Name: name}, has(kinds.Legacy, "")
	case has(kinds.Namespaced, im.Namespace):
		return configRef{kinds.Namespaced.Config.Kind, name}, true
	default:
		return configRef{kinds.Cluster.Config.Kind, name}, has(kinds.Cluster, "")
	}
}

// draft returns a resource of the object's kind, whose name may not be decided yet.
func (im *importer) draft(o *object, forProvider map[string]any) *unstructured.Unstructured {
	u := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"forProvider": forProvider, "providerConfigRef": o.config}}}
	u.SetGroupVersionKind(o.kind.GroupVersionKind)
	if u.SetName(o.name); !im.ClusterScoped {
		u.SetNamespace(im.Namespace)
	}
	return u
}

// logIn takes arguments under their Terraform names, since an author's login may go by one of them, such as the region.
func (im *importer) logIn(ctx context.Context, o *object, arguments map[string]any) (_ engine.Login, release func(), _ error) {
	mg, err := im.Managed(o.kind, im.draft(o, texts(o.engine, arguments)))
	if err != nil {
		return engine.Login{}, nil, err
	}
	return im.view.LogIn(ctx, mg)
}

// texts returns the forProvider of the arguments that are plain strings.
func texts(kind *engine.Kind, arguments map[string]any) map[string]any {
	forProvider := map[string]any{}
	for _, f := range kind.Fields {
		if text, isText := arguments[f.Schema.Name].(string); isText && !f.Secret && f.Schema.Shape.Kind == schema.String {
			forProvider[f.JSON] = text
		}
	}
	return forProvider
}

// neededToLogIn returns the arguments without which the author's code would log in differently.
func (im *importer) neededToLogIn(o *object) (names []string) {
	if im.HandWritten.Variant == nil {
		return nil
	}
	variant := func(forProvider map[string]any) string {
		found, _ := hook.Call("Variant", func() (string, error) {
			mg, err := im.Managed(o.kind, im.draft(o, forProvider))
			if err != nil {
				return "", err
			}
			return im.HandWritten.Variant(mg)
		})
		return found
	}
	all := texts(o.engine, hook.Values(o.state.Value))
	for name := range all {
		rest := maps.Clone(all)
		if delete(rest, name); variant(rest) != variant(all) {
			names = append(names, name)
		}
	}
	return names
}
