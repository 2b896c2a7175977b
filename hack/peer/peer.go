// Package peer makes two providers from one upjet configuration of the sandbox: a real
// upjet provider with its in-process client, and ours. They have the same kinds, and
// the same hand-written ProviderConfig types.
package peer

import (
	"embed"
	"path"
	"strings"
	"text/template"

	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/hack/peer/patterns"
	"github.com/planewright/planewright/hack/peer/sandboxconfig"
	"github.com/planewright/planewright/internal/testbed/harness"
	"github.com/planewright/planewright/pkg/kinds"

	// The upjet provider imports this, so go.mod has to keep what it needs.
	_ "github.com/crossplane/upjet/v2/pkg/controller"
)

//go:embed templates
var templates embed.FS

// variant is a configuration: the plain one, the one with package patterns, or one with no namespaced scope.
type variant struct{ Patterns, ClusterOnly bool }

// scope is what the templates differ by.
type scope struct {
	variant
	Module, Name, Group, Version string
	Namespaced                   bool
}

// Kinds are those of the version.
func (s scope) Kinds() []string {
	if s.Version == earlierVersion {
		return []string{"Queue"}
	}
	return []string{"Bucket", "Network", "Queue", "Server"}
}

type reference struct {
	Field, To, Extractor string
	Many                 bool
}

// References are those of the configuration, by kind.
func (s scope) References() map[string][]reference {
	network := reference{"NetworkID", "Network", "reference.ExternalName", false}
	all := map[string][]reference{"Bucket": {network}}
	if s.Patterns {
		all["Bucket"] = []reference{{"MainNetworkID", "Network", "reference.ExternalName", false}}
		all["Server"] = []reference{
			network, {"QueueNetworkID", "Queue", "patterns.LastPartOfID", false},
			{"VolumeIds", "Network", "reference.ExternalName", true}, {"BucketVolumeIds", "Bucket", "patterns.URL", true},
		}
	}
	return all
}

// render returns files by path, from the names of their templates. A path with SCOPE in it is made for each.
func (v variant) render(names map[string]string) map[string]string {
	parsed, files, group := template.Must(template.ParseFS(templates, "templates/*")), map[string]string{}, sandboxconfig.RootGroup
	if v.Patterns {
		group = patterns.RootGroup
	}
	for file, name := range names {
		for _, s := range []scope{{Name: "cluster"}, {Name: "namespaced", Namespaced: true}} {
			if v.ClusterOnly && s.Namespaced {
				continue
			}
			s.variant, s.Module, s.Group, s.Version = v, generated.Module, kinds.APIGroup(group, "", s.Namespaced), path.Base(path.Dir(file))
			var text strings.Builder
			if err := parsed.ExecuteTemplate(&text, name+".tmpl", s); err != nil {
				panic(err)
			}
			files[strings.Replace(file, "SCOPE", s.Name, 1)] = text.String()
		}
	}
	return files
}

const configTypes = "apis/SCOPE/v1beta1/types.go"

// Ours makes our provider by hand, as the migration guide says.
func Ours() harness.Recipe { return variant{}.byHand("converted") }

// ClusterOnly is Ours for a provider from before there were namespaced kinds.
func ClusterOnly() harness.Recipe { return variant{ClusterOnly: true}.byHand("cluster-only") }

func (v variant) byHand(name string) harness.Recipe {
	files := v.render(map[string]string{
		configTypes: "providerconfig", "config/config.go": "ours-config", "internal/setup/setup.go": "ours-setup", "internal/upstream/upstream.go": "ours-upstream",
	})
	files["config/provider.yaml"] = "handWrittenProviderConfigs: true\n"
	return harness.Recipe{Name: name, Flags: []string{"init", "sandbox", "--module", generated.Module}, Files: files, OwnGenerator: true}
}

// Upjet makes the upjet provider.
func Upjet() harness.Recipe { return harness.Recipe{Name: "upjet", Write: variant{}.writeUpjet} }

// Published makes an upjet provider that has the patterns too.
func Published() harness.Recipe {
	return harness.Recipe{Name: "published", Write: variant{Patterns: true}.writeUpjet}
}

// Migrated makes ours from the repo of Published with the command, and then writes its login.
func Migrated(published string) harness.Recipe {
	return harness.Recipe{Name: "migrated", Flags: []string{"migrate", published}, Files: variant{}.render(map[string]string{"internal/setup/login.go": "ours-login"})}
}
