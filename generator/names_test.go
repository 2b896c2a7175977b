package generator_test

import (
	"go/format"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/mod/module"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/schema"
)

func (r repo) arguments(crdFile string) []string {
	r.Helper()
	crd, err := crdtest.Parse([]byte(r.read(crdFile)))
	testbed.Must(r, err)
	return slices.Sorted(maps.Keys(crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"].Properties))
}

func TestKindsOfAwkwardSchemas(t *testing.T) {
	for name, c := range map[string]struct {
		kinds   map[string]string
		clashes []string
	}{
		"bare-name":   {kinds: map[string]string{"acme": "Acme acmes.acme", "acme_bucket": "Bucket buckets.acme"}},
		"go-keywords": {kinds: map[string]string{"acme_net_range": "Range ranges.net.acme", "acme_api_type": "Type types.api.acme", "acme_func_app": "App apps.func.acme"}},
		"kind-clash": {
			kinds: map[string]string{
				"acme_dns_zone": "Zone zones.dns.acme", "acme_dns_zone_list": "ZoneListResource zonelistresources.dns.acme",
				"acme_dns_zone_spec": "ZoneSpec zonespecs.dns.acme", "acme_dns_zone_status": "ZoneStatus zonestatuses.dns.acme",
			},
			clashes: []string{"acme_dns_zone_list: the kind is ZoneListResource, because ZoneList clashes with a name of acme_dns_zone"},
		},
		"plural-clash": {
			kinds:   map[string]string{"acme_box_registry": "Registry registries.box.acme", "acme_box_registries": "Registries registriesresources.box.acme"},
			clashes: []string{"acme_box_registries: the plural is registriesresources, because registries clashes with a name of acme_box_registry"},
		},
		"field-clash": {
			kinds: map[string]string{"acme_app_login": "Login logins.app.acme"},
			clashes: []string{
				"acme_app_login: line_1: the field is line1Alt, because line1 is the name of line1",
				"acme_app_login: password: the field is passwordAltSecretRef, because passwordSecretRef is the name of password_secret_ref",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			report := r.run(generator.Options{Out: r.dir, Schema: sample(name)})
			equal(t, c.kinds, names(report))
			equal(t, c.clashes, lines(report.Clashes))
		})
	}
}

func TestTheAuthorsNamesWin(t *testing.T) {
	r := newRepo(t)
	report := r.generate(acme("acme_dns_zone acme_dns_area acme_db_user"), `
resources:
  acme_dns_area: {kind: Zone}
  acme_db_user: {group: "", plural: people, version: v2}`)
	equal(t, map[string]string{
		"acme_dns_area": "Zone zones.dns.acme", "acme_dns_zone": "ZoneResource zoneresources.dns.acme", "acme_db_user": "User people.acme",
	}, names(report))
	contains(t, r.read("examples/namespaced/acme/v2/user.yaml"), "apiVersion: acme.m.planewright.io/v2\n")
}

func TestAnUpstreamReleaseRenamesNothing(t *testing.T) {
	r := newRepo(t)
	password := attribute("password", cty.String, schematest.Sensitive)
	r.generate(acme("acme_dns_zone acme_dns_key_list acme_box_registries", attribute("line_1", cty.String), password), "")

	// In a new repo, each newcomer would win its clash.
	report := r.generate(acme("acme_dns_zone acme_dns_key_list acme_dns_key acme_box_registries acme_box_registry",
		attribute("line_1", cty.String), attribute("line1", cty.Number), password, attribute("password_secret_ref", cty.String)), "")
	equal(t, map[string]string{
		"acme_dns_zone": "Zone zones.dns.acme", "acme_dns_key_list": "KeyList keylists.dns.acme", "acme_dns_key": "KeyResource keyresources.dns.acme",
		"acme_box_registries": "Registries registries.box.acme", "acme_box_registry": "Registry registryresources.box.acme",
	}, names(report))
	equal(t, []string{"line1", "line1Alt", "passwordSecretRef", "passwordSecretRefAlt"}, r.arguments(zoneCRD))
	contains(t, r.read("docs/reference/dns/zone.md"), "| line1 | string |", "| line1Alt | number |")

	// A name never comes to mean another resource, nor changes when its rival goes.
	equal(t, map[string]string{"acme_dns_key": "KeyResource keyresources.dns.acme", "acme_dns__zone": "ZoneResource zoneresources.dns.acme"},
		names(r.generate(acme("acme_dns_key acme_dns__zone"), "")))
}

func TestAnUpstreamReleaseReshapesNothing(t *testing.T) {
	r := newRepo(t)
	release := func(one, many int) *schema.Provider {
		return acme("acme_dns_zone", block("one", schema.List, one), block("many", schema.List, many))
	}
	r.generate(release(1, 0), "")
	published := r.read(zoneCRD)
	warnings := lines(r.generate(release(0, 1), "").Warnings)
	equal(t, published, r.read(zoneCRD))
	contains(t, strings.Join(warnings, "\n"), "acme_dns_zone: many: stays an array", "acme_dns_zone: one: stays an object")
}

func TestNamesThatLookSecretAreWarnedOf(t *testing.T) {
	text := func(name string) *schema.Field { return attribute(name, cty.String) }
	s := acme("acme_db_user",
		text("admin_password"), text("private_key_pem"), block("auth", schema.List, 0, text("client_secret")), attribute("api_keys", cty.List(cty.String)),
		text("marked_token"), text("public_token"), text("omitted_token"), attribute("password", cty.String, schematest.Sensitive),
		text("password_policy"), text("secret_arn"), text("kms_key"), text("bypass"), attribute("rotate_secret", cty.Bool))
	report := newRepo(t).generate(s, `
resources:
  acme_db_user:
    fields: {marked_token: {sensitive: true}, public_token: {sensitive: false}, omitted_token: {omit: true}}`)
	var paths []string
	for _, warning := range report.Warnings {
		contains(t, warning.String(), "acme_db_user: ", "looks secret", "set sensitive")
		paths = append(paths, warning.Path)
	}
	equal(t, []string{"admin_password", "api_keys", "auth.client_secret", "private_key_pem"}, paths)
}

// The API server's validation of random CRDs is tested where they are written, and
// that their Go compiles, in the codec.
func TestRandomProvidersGiveSoundRepos(t *testing.T) {
	schematest.Check(t, func(rt *rapid.T) {
		s, r := schematest.Provider().Draw(rt, "schema"), newRepo(t)
		configuration := "{}"
		if len(s.DataSources) > 0 {
			configuration = `dataSources: {"*": {}}`
		}
		report, err := generator.Generate(t.Context(), r.options(s, configuration))
		if err != nil {
			rt.Fatal(err)
		}
		crds, folded := 0, map[string]bool{}
		for _, file := range report.Written {
			if err := module.CheckFilePath(file); err != nil || folded[strings.ToLower(file)] {
				rt.Fatalf("%s cannot be in a module: %v", file, err)
			}
			folded[strings.ToLower(file)] = true
			if path.Dir(file) == "package/crds" {
				crds++
			} else if path.Ext(file) == ".go" {
				if formatted, err := format.Source([]byte(r.read(file))); err != nil || string(formatted) != r.read(file) {
					rt.Fatalf("gofmt changes %s (%v) from:\n%s\nto:\n%s", file, err, r.read(file), formatted)
				}
			}
		}
		const configKinds = 5
		if want := 2*(len(s.Resources)+len(s.DataSources)) + configKinds; crds != want {
			rt.Fatalf("%d CRDs, want %d", crds, want)
		}
		if again := r.generate(nil, ""); len(again.Written)+len(again.Removed) > 0 {
			rt.Fatalf("a second run writes %v and removes %v", again.Written, again.Removed)
		}
	})
}
