package peer

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/hack/oracle"
	"github.com/planewright/planewright/hack/peer/patterns"
	"github.com/planewright/planewright/hack/peer/sandboxconfig"
	"github.com/planewright/planewright/internal/testbed/harness"
	"github.com/planewright/planewright/pkg/kinds"
)

// This file writes the upjet provider's repo.

//go:embed patterns/patterns.go
var patternsSource string

const earlierVersion = "v1alpha1"

func (v variant) config(namespaced bool) *oracle.Provider {
	p := sandboxconfig.Provider(generated.Module, namespaced)
	if v.Patterns {
		patterns.Add(p, namespaced)
	}
	return p
}

// earlierRelease has only the queue, whose delay had another name.
func earlierRelease(namespaced bool) *oracle.Provider {
	p := sandboxconfig.Provider(generated.Module, namespaced)
	p.RootGroup = kinds.APIGroup(patterns.RootGroup, "", namespaced)
	for name, r := range p.Resources {
		if name != "sandbox_queue" {
			delete(p.Resources, name)
			continue
		}
		r.Version, r.ControllerReconcileVersion = earlierVersion, earlierVersion //nolint:staticcheck // upjet still compares it.
		fields := r.TerraformResource.Schema
		fields["delay"] = fields["delay_seconds"]
		delete(fields, "delay_seconds")
	}
	return p
}

func (v variant) writeUpjet(repo string) error {
	if err := errors.Join(generated.WriteModule(repo), oracle.UseGoimports()); err != nil {
		return err
	}
	// The names say that upjet's tools would have written the files.
	methods := map[string]string{"apis/SCOPE/cloud/v1beta1/zz_methods.go": "upjet-methods", "apis/SCOPE/cloud/v1beta1/zz_resolvers.go": "upjet-resolvers", "cmd/provider/main.go": "upjet-main"}
	files := v.render(map[string]string{configTypes: "providerconfig", "internal/features/features.go": "upjet-features", "config/provider.go": "upjet-config"})
	releases := []func(bool) *oracle.Provider{v.config}
	if v.Patterns {
		files["config/patterns/patterns.go"], methods["apis/SCOPE/cloud/"+earlierVersion+"/zz_methods.go"] = patternsSource, "upjet-methods"
		releases = []func(bool) *oracle.Provider{earlierRelease, v.config}
	}
	for _, release := range releases {
		// upjet leaves the file that made an earlier version the hub of conversions.
		hubs, err := filepath.Glob(filepath.Join(repo, "apis", "*", "cloud", "*", "zz_generated.conversion_hubs.go"))
		for _, file := range hubs {
			err = errors.Join(err, os.Remove(file))
		}
		if err := errors.Join(err, oracle.RunPipeline(repo, release)); err != nil {
			return fmt.Errorf("running upjet's pipeline: %w", err)
		}
	}
	if err := harness.WriteFiles(repo, files); err != nil {
		return err
	}
	if err := oracle.WriteDeepCopyAndCRDs(repo); err != nil {
		return err
	}
	return errors.Join(harness.WriteFiles(repo, v.render(methods)), addConversions(repo))
}

// addConversions does what a provider's build does to a CRD with several versions.
func addConversions(repo string) error {
	const webhook = "\nspec:\n  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {path: /convert}}}}\n"
	files, err := filepath.Glob(filepath.Join(generated.CRDDir(repo), "*.yaml"))
	for _, file := range files {
		text, readErr := os.ReadFile(file)
		if err = errors.Join(err, readErr); strings.Contains(string(text), "name: "+earlierVersion) {
			err = errors.Join(err, os.WriteFile(file, []byte(strings.Replace(string(text), "\nspec:\n", webhook, 1)), 0o600))
		}
	}
	return err
}
