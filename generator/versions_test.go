package generator_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/testbed"
)

func TestEarlierVersionsAreFrozenOnce(t *testing.T) {
	const crdFile, frozenFile = "package/crds/acme.planewright.io_zones.yaml", "config/frozen/v1alpha1/acme.planewright.io_zones.yaml"
	r := newRepo(t)
	r.generate(acme("acme_zone", attribute("label", cty.String)), "")
	later := acme("acme_zone", attribute("title", cty.String))
	rules := func(version string) string {
		return "resources: {acme_zone: {version: v1, namespacedVersion: v2, earlierVersions: [" + version + "]}}"
	}
	for version, cause := range map[string]string{
		"{version: v1beta1}":                           "no CRD in the repo has v1beta1; put the one in which it was published at config/frozen/v1beta1/",
		"{version: v1}":                                "is the current version too",
		"{version: v1alpha1, scope: wide}":             `there is no scope "wide"`,
		"{version: v1alpha1, renamed: {lable: title}}": "v1alpha1 has no field lable",
		"{version: v1alpha1, renamed: {label: name}}":  "v1 has no field name",
	} {
		r.fails(r.options(later, rules(version)), cause)
	}

	options := r.options(later, rules("{version: v1alpha1, renamed: {label: title}, storage: true}"))
	r.run(options)
	crd, err := crdtest.Parse([]byte(r.read(crdFile)))
	testbed.Must(t, err)
	testbed.Must(t, crdtest.Validate(crd))
	current, earlier := crd.Spec.Versions[0], crd.Spec.Versions[1]
	equal(t, []any{"v1", false, "v1alpha1", true, true}, []any{current.Name, current.Storage, earlier.Name, earlier.Storage, earlier.Served})
	contains(t, r.read(frozenFile), "label:")
	contains(t, r.read("package/crds/acme.m.planewright.io_zones.yaml"), "name: v2", "name: v1alpha1", "strategy: Webhook")

	// The frozen file alone is enough, in any folder there, as Windows would save it.
	whole := r.read(crdFile)
	testbed.Must(t, os.Remove(filepath.Join(r.dir, crdFile)))
	testbed.Must(t, os.WriteFile(filepath.Join(r.dir, frozenFile), []byte("\ufeff---\r\n"+r.read(frozenFile)), 0o600))
	testbed.Must(t, os.Rename(filepath.Join(r.dir, "config/frozen/v1alpha1"), filepath.Join(r.dir, "config/frozen/upjet")))
	equal(t, []string{crdFile}, r.run(options).Written)
	equal(t, whole, r.read(crdFile))
}
