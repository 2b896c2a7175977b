// Package upjet turns the configuration of an upjet provider into Planewright's, so
// that the provider keeps its CRDs, its manifests and its live objects.
//
// The upjet configuration stays in the repo and is linked in, since much of it is
// functions. What cannot be carried over is listed in every run of the generator.
package upjet

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reference"
	upjetconfig "github.com/crossplane/upjet/v2/pkg/config"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/kinds"
)

// Options is an upjet provider's configuration.
type Options struct {
	// Cluster is what the provider's GetProvider returns, with its resources configured.
	Cluster *upjetconfig.Provider
	// Namespaced is the same for the namespaced scope. It may differ in its versions, and any
	// other difference is listed as not carried over. Where it is nil, namespaced kinds are
	// written only if they have a ProviderConfig.
	Namespaced *upjetconfig.Provider
	// SDK returns a new SDKv2 provider, which shows what the configuration changed in
	// the one that it was given. It is needed if a resource uses upjet's SDK client.
	SDK func() *sdk.Provider
	// Running returns the cluster scope's configuration as the controllers got it, where upjet's
	// generator got another. It is then the one that is compared with SDK. It may be nil.
	Running func() (*upjetconfig.Provider, error)
	// Extractors holds the functions that references get their values by, under the names that
	// config.Provider.Extractors takes. They get the target untyped, and must reach fields by their paths.
	Extractors map[string]reference.ExtractValueFn
	// Setup returns what external-name functions get as their setup, from the Terraform
	// provider's arguments. They replace the entries of upjet's own setup, which has those arguments under "configuration".
	Setup func(arguments map[string]any) map[string]any
}

// Convert returns rules with the upjet configuration under them. rules may be nil.
// Where they set something, they win.
func Convert(o Options, rules *config.Provider) (*config.Provider, error) {
	if o.Cluster == nil {
		return nil, errors.New("converting an upjet configuration: Options.Cluster is nil")
	}
	c := *cmp.Or(rules, &config.Provider{})
	c.Name, c.RootGroup, c.Inherited = cmp.Or(c.Name, o.Cluster.ShortName), cmp.Or(c.RootGroup, o.Cluster.RootGroup), source{o}
	if group := kinds.APIGroup(o.Cluster.RootGroup, "", true); o.Namespaced != nil && o.Namespaced.RootGroup != group {
		return nil, fmt.Errorf("converting an upjet configuration: the namespaced root group is %s, and can only be %s", o.Namespaced.RootGroup, group)
	}
	for _, r := range o.Cluster.Resources {
		if o.SDK == nil && r.ShouldUseTerraformPluginSDKClient() {
			return nil, errors.New("converting an upjet configuration: resources use the SDK client, so Options.SDK is needed")
		}
	}
	return &c, nil
}

// source describes the API to the generator, and gives the runtime its functions.
type source struct{ Options }

// in returns a resource's configuration in a scope, or else in the other, or nil.
func (s source) in(namespaced bool, resourceType string) *upjetconfig.Resource {
	cluster, other := s.Cluster.Resources[resourceType], cmp.Or(s.Namespaced, s.Cluster).Resources[resourceType]
	if namespaced {
		return cmp.Or(other, cluster)
	}
	return cmp.Or(cluster, other)
}

func (s source) Provider() inherited.Provider {
	return inherited.Provider{RootGroup: s.Cluster.RootGroup, ClusterOnly: s.Namespaced == nil}
}

func (s source) Resources() map[string]*inherited.Resource {
	pristine, running := &sdk.Provider{}, s.Cluster
	if s.SDK != nil {
		pristine = s.SDK()
	}
	var runningErr error
	if s.Running != nil {
		running, runningErr = s.Running()
	}
	all := map[string]*inherited.Resource{}
	for _, p := range []*upjetconfig.Provider{s.Cluster, cmp.Or(s.Namespaced, s.Cluster)} {
		for name, r := range p.Resources {
			c := &converter{Provider: p, resource: r, extractors: s.Extractors}
			switch first := all[name]; {
			case first == nil:
				all[name] = c.convert()
				c.addVersions(all[name], p != s.Cluster)
				c.listDropped()
				if runningErr != nil {
					c.drop(fmt.Sprintf("any edit of the SDK's schema, which Options.Running failed to show (%v),", runningErr), "to mend that function")
				} else {
					c.listDroppedCode(pristine.ResourcesMap[name], cmp.Or(running.Resources[name], r))
				}
				all[name].Dropped = c.dropped
			case p != s.Cluster:
				c.addNamespaced(first)
			}
		}
	}
	return all
}

// converter converts one resource of one scope.
type converter struct {
	*upjetconfig.Provider
	resource   *upjetconfig.Resource
	extractors map[string]reference.ExtractValueFn
	dropped    []string
}

func (c *converter) convert() *inherited.Resource {
	r, naming := c.resource, c.resource.ExternalName
	converted := &inherited.Resource{
		Group: strings.ToLower(r.ShortGroup), Kind: r.Kind, Plural: r.Path, Version: r.Version,
		Fields: c.topLevel(), Timeouts: map[string]string{},
		Behaviour: inherited.Behaviour{
			NamedByMetadata: !naming.DisableNameInitializer, ReadByID: readsByID(naming), NoLateInit: r.LateInitializer.IgnoredFields,
			FindsExisting: findsExisting(r),
		},
	}
	var err error
	if converted.KnownID, err = hasKnownID(naming); err != nil {
		c.drop(fmt.Sprintf("the knowledge of whether the name is an argument (%v)", err), "a PlannedID hook")
	}
	limits := r.OperationTimeouts
	for operation, limit := range map[string]time.Duration{"create": limits.Create, "read": limits.Read, "update": limits.Update, "delete": limits.Delete} {
		if limit > 0 {
			converted.Timeouts[operation] = limit.String()
		}
	}
	return converted
}

// addNamespaced adds the versions of the namespaced scope to what the cluster scope gave.
func (c *converter) addNamespaced(cluster *inherited.Resource) {
	own := c.convert()
	c.dropped = nil
	c.addVersions(cluster, true)
	cluster.NamespacedVersion = own.Version
	if own.Group != cluster.Group || own.Kind != cluster.Kind || own.Plural != cluster.Plural ||
		!reflect.DeepEqual(own.Fields, cluster.Fields) || !reflect.DeepEqual(own.Behaviour, cluster.Behaviour) {
		c.drop("a difference between the scopes in names, fields or naming", "the cluster scope's configuration, which both get")
	}
	cluster.Dropped = append(cluster.Dropped, c.dropped...)
}
