// Package peer makes two providers from one upjet configuration of the sandbox: a real
// upjet provider with its in-process client, and ours. They have the same kinds, and
// the same hand-written ProviderConfig types.
package peer

import (
	"embed"
	"fmt"
	"os"
	"strings"
	"text/template"

	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/hack/oracle"
	"github.com/planewright/planewright/hack/peer/sandboxconfig"
	"github.com/planewright/planewright/internal/testbed/harness"

	// The upjet provider imports this, so go.mod has to keep what it needs.
	_ "github.com/crossplane/upjet/v2/pkg/controller"
)

//go:embed templates
var templates embed.FS

// scope is what the templates differ by.
type scope struct {
	Module, Name, Group string
	Namespaced          bool
}

// Kinds are those of the configuration.
func (scope) Kinds() []string { return []string{"Bucket", "Network", "Queue", "Server"} }

var scopes = []scope{
	{generated.Module, "cluster", sandboxconfig.RootGroup, false},
	{generated.Module, "namespaced", strings.Replace(sandboxconfig.RootGroup, ".", ".m.", 1), true},
}

// render returns files by path, from the names of their templates. A path with SCOPE in it is made for each.
func render(names map[string]string) map[string]string {
	parsed, files := template.Must(template.ParseFS(templates, "templates/*")), map[string]string{}
	names["apis/SCOPE/v1beta1/types.go"] = "providerconfig"
	for path, name := range names {
		for _, s := range scopes {
			var text strings.Builder
			if err := parsed.ExecuteTemplate(&text, name+".tmpl", s); err != nil {
				panic(err)
			}
			files[strings.Replace(path, "SCOPE", s.Name, 1)] = text.String()
		}
	}
	return files
}

// Ours makes our provider as the migration guide says.
func Ours() harness.Recipe {
	files := render(map[string]string{"config/config.go": "ours-config", "internal/setup/setup.go": "ours-setup", "internal/upstream/upstream.go": "ours-upstream"})
	files["config/provider.yaml"] = "handWrittenProviderConfigs: true\n"
	return harness.Recipe{Name: "converted", Flags: []string{"init", "sandbox", "--module", generated.Module}, Files: files, OwnGenerator: true}
}

// Upjet makes the upjet provider.
func Upjet() harness.Recipe { return harness.Recipe{Name: "upjet", Write: writeUpjet} }

func writeUpjet(repo string) error {
	if err := os.MkdirAll(repo, 0o755); err != nil {
		return err
	}
	if err := generated.WriteModule(repo); err != nil {
		return err
	}
	if err := oracle.UseGoimports(); err != nil {
		return err
	}
	err := oracle.RunPipeline(repo, func(namespaced bool) *oracle.Provider { return sandboxconfig.Provider(generated.Module, namespaced) })
	if err != nil {
		return fmt.Errorf("running upjet's pipeline: %w", err)
	}
	if err := harness.WriteFiles(repo, render(map[string]string{"internal/features/features.go": "upjet-features"})); err != nil {
		return err
	}
	if err := oracle.WriteDeepCopyAndCRDs(repo); err != nil {
		return err
	}
	return harness.WriteFiles(repo, render(map[string]string{"apis/SCOPE/cloud/v1beta1/methods.go": "upjet-methods", "cmd/provider/main.go": "upjet-main"}))
}
