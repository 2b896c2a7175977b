package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/generator/internal/modeltest"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

func computed(f *schema.Field) { f.Computed = true }

// shop is a provider on the plugin SDK, with a network that a data source finds by its tags, and a server in it.
func shop() *schema.Provider {
	id, tags := attribute("id", cty.String, computed), attribute("tags", cty.Map(cty.String))
	s := acme("acme_network", id, tags, attribute("tags_all", cty.Map(cty.String), computed), attribute("name", cty.String, computed))
	s.Resources["acme_server"] = &schema.Resource{Body: schema.NewObject(id, attribute("name", cty.String, modeltest.Required), attribute("network_id", cty.String),
		attribute("password", cty.String, schematest.ComputedOnly, schematest.Sensitive), attribute("port", cty.Number))}
	s.DataSources = map[string]*schema.Resource{"acme_networks": {Body: schema.NewObject(tags, attribute("ids", cty.List(cty.String), schematest.ComputedOnly))}}
	s.Config = schema.NewObject(attribute("secret_key", cty.String), attribute("token_file", cty.String))
	return s
}

// definition reads a kind from the table that the runtime gets.
func (r repo) definition(terraformType string) *kinds.Definition {
	r.Helper()
	for file, text := range r.files() {
		if strings.HasSuffix(file, ".json") && strings.Contains(text, `"terraformType":"`+terraformType+`"`) {
			def, err := kinds.DecodeDefinition([]byte(text))
			testbed.Must(r, err)
			return def
		}
	}
	r.Fatalf("the table has no %s", terraformType)
	return nil
}

func (r repo) isArgument(terraformType, name string) bool {
	return r.definition(terraformType).Fields.Named(name).Views&kinds.ForProvider != 0
}

func (r repo) configCRD() string {
	return r.read("package/crds/acme.planewright.io_providerconfigs.yaml")
}

func referencesOf(report *generator.Report) (all []string) {
	for _, k := range report.Kinds {
		for _, ref := range k.References {
			all = append(all, fmt.Sprintf("%s.%s: %s.%s", k.TerraformType, ref.Field, ref.Target, ref.Attribute))
		}
	}
	return all
}

const serverInNetwork = "acme_server.network_id: acme_network.id"

func TestEdition2InfersWithNoRule(t *testing.T) {
	r := newRepo(t)
	equal(t, []string{serverInNetwork}, referencesOf(r.generate(shop(), "edition: 2")))
	network, server := r.definition("acme_network").Behaviour, r.definition("acme_server").Behaviour
	equal(t, []bool{false, false}, []bool{r.isArgument("acme_network", "id"), r.isArgument("acme_network", "tags_all")})
	equal(t, []string{"name", "name"}, []string{*network.DefaultName, *server.DefaultName})
	equal(t, "true acme_networks tags", fmt.Sprint(network.Lookup.Guess, " ", network.Lookup.DataSource, " ", network.Lookup.OwnerTag))
	equal(t, []string{"name"}, server.Lookup.ImportBy)
	equal(t, map[string]string{"id": "id", "port": "port"}, server.ConnectionDetails)
	contains(t, r.configCRD(), "secretKeySecretRef:", "tokenFile:")

	// The repo's own configuration has the edition.
	equal(t, 0, len(r.run(r.options(nil, "")).Written))
	r.fails(r.options(nil, "edition: 1"), "was published in edition 2, and cannot go back")
}

func TestWithNoEditionNothingIsInferred(t *testing.T) {
	r := newRepo(t)
	equal(t, nil, referencesOf(r.generate(shop(), "")))
	equal(t, true, r.definition("acme_network").Behaviour.Lookup == nil && r.isArgument("acme_network", "id"))
	contains(t, r.read("config/pins.json"), `"format":1,`)
	r.fails(r.options(nil, "infer: {preset: false}"), "needs edition: 2")
	r.fails(r.options(nil, "edition: 3"), "must be 1 to 2")
}

func TestAPublishedRepoOnlyGainsByEdition2(t *testing.T) {
	r, s := newRepo(t), shop()
	s.Resources["acme_security_group"] = s.Resources["acme_network"]
	before := r.generate(s, "")
	for range 2 {
		after := r.generate(s, "edition: 2")
		for i, k := range before.Kinds {
			equal(t, k.Group+k.Kind, after.Kinds[i].Group+after.Kinds[i].Kind)
		}
		equal(t, []string{serverInNetwork}, referencesOf(after))
		equal(t, true, r.isArgument("acme_network", "id") && r.isArgument("acme_network", "tags_all"))
		contains(t, r.configCRD(), "secretKey:")
		// A network with no name has been getting a random one.
		equal(t, []bool{false, true}, []bool{r.definition("acme_network").Behaviour.DefaultName != nil, r.definition("acme_server").Behaviour.DefaultName != nil})
	}
}

func TestWhatWasInferredStaysAndARuleWins(t *testing.T) {
	r, s := newRepo(t), shop()
	r.generate(s, "edition: 2")
	// The server's own kind of network would be the better match now.
	s.Resources["acme_server_network"] = s.Resources["acme_network"]
	s.Lists = map[string]*schema.Shape{"acme_server": schema.NewObject()}
	equal(t, []string{serverInNetwork}, referencesOf(r.generate(s, "edition: 2")))
	equal(t, false, r.definition("acme_server").Behaviour.Lookup.List)

	ruled := r.generate(s, `{edition: 2, resources: {acme_server: {defaultName: "", lookup: {}, fields: {id: {statusOnly: false}, network_id: {references: []}}}}}`)
	server := r.definition("acme_server").Behaviour
	equal(t, nil, referencesOf(ruled))
	equal(t, true, *server.DefaultName == "" && !server.Lookup.Guess && r.isArgument("acme_server", "id"))
	equal(t, []string{serverInNetwork}, referencesOf(r.generate(s, "edition: 2")))

	delete(s.Resources, "acme_network")
	contains(t, fmt.Sprint(r.generate(s, "edition: 2").Warnings), "acme_server: network_id: has lost its reference to acme_network")
}

func TestTheOwnershipTagCanBeTurnedOff(t *testing.T) {
	r := newRepo(t)
	r.generate(shop(), "edition: 2")
	r.generate(shop(), "{edition: 2, infer: {ownerTag: false}}")
	lookup := r.definition("acme_network").Behaviour.Lookup
	equal(t, "[name]", lookup.OwnerTag+fmt.Sprint(lookup.ImportBy))
}

func TestThePresetGoesByTheTypesAndCanBeTurnedOff(t *testing.T) {
	for configuration, want := range map[string]string{"{edition: 2, name: mine}": "id", "{edition: 2, infer: {preset: false}}": ""} {
		r := newRepo(t)
		r.generate(acme("aws_iam_access_key", attribute("id", cty.String, computed)), configuration)
		equal(t, want, r.definition("aws_iam_access_key").Behaviour.ConnectionDetails["username"])
	}
}

func TestASchemaThatLacksTheReposIdentitiesIsWarnedOf(t *testing.T) {
	r, s := newRepo(t), acme("acme_thing")
	s.Resources["acme_thing"].Identity = &schema.Identity{Body: schema.NewObject(attribute("label", cty.String, modeltest.Required))}
	r.generate(s, "")
	equal(t, nil, r.generate(s, "").Warnings)
	contains(t, fmt.Sprint(r.generate(acme("acme_thing"), "").Warnings), "had resource identities, and the new schema has none")
}

func TestAHintOrARuleCorrectsWhatIsPinned(t *testing.T) {
	r := newRepo(t)
	r.generate(shop(), "edition: 2")
	for _, configuration := range []string{`referenceHints: {arguments: [{names: [network_id]}]}`, `resources: {acme_server: {fields: {network_id: {omit: true}}}}`} {
		report := r.generate(shop(), "{edition: 2, "+configuration+"}")
		equal(t, nil, referencesOf(report))
		equal(t, false, strings.Contains(fmt.Sprint(report.Warnings), "has lost"))
	}
	renamed := r.generate(shop(), `{edition: 2, referenceHints: {arguments: [{names: [network_id], resource: acme_network, attribute: name}]}}`)
	equal(t, []string{"acme_server.network_id: acme_network.name"}, referencesOf(renamed))
	r.generate(shop(), `{edition: 2, resources: {acme_server: {fields: {name: {required: true}}}}}`)
	equal(t, nil, r.definition("acme_server").Behaviour.DefaultName)
}

func TestNewReferencesCollapseNothingThatWasPublished(t *testing.T) {
	r, s := newRepo(t), shop()
	var blocks []*schema.Field
	for i := range 150 {
		blocks = append(blocks, &schema.Field{Name: fmt.Sprint("nic", i), Optional: true, Form: schema.NestedAttribute, Shape: schema.NewObject(attribute("network_id", cty.String))})
	}
	s.Resources["acme_server"].Body = schema.NewObject(blocks...)
	equal(t, nil, r.generate(s, "").Collapsed)
	equal(t, nil, r.generate(s, "edition: 2").Collapsed)
	equal(t, true, len(newRepo(t).generate(s, "edition: 2").Collapsed) > 0)
}

func TestOnlyAThingsOwnNameHasADefault(t *testing.T) {
	for resource, want := range map[string]bool{
		"acme_db_instance identifier": true, "acme_db_instance_state identifier": false, "acme_account_region region_name": false,
		"acme_default_baseline baseline_id": false, "acme_topic_iam_policy name": false, "acme_firewall_association name": true,
	} {
		r := newRepo(t)
		terraformType, name, _ := strings.Cut(resource, " ")
		r.generate(acme(terraformType, attribute(name, cty.String, modeltest.Required)), "edition: 2")
		if got := r.definition(terraformType).Behaviour.DefaultName != nil; got != want {
			t.Errorf("%s has a default: %t", resource, got)
		}
	}
}

func TestGuessesNeedSomethingToGoBy(t *testing.T) {
	r, s := newRepo(t), shop()
	labelled := schema.NewObject(attribute("id", cty.String, computed), attribute("labels", cty.Map(cty.String)), attribute("user_labels", cty.Map(cty.String)))
	s.Resources["acme_channel"] = &schema.Resource{Body: labelled}
	s.Resources["acme_access_key"] = &schema.Resource{Body: schema.NewObject(attribute("user", cty.String, modeltest.Required))}
	s.Resources["acme_project_member"] = &schema.Resource{Body: schema.NewObject(attribute("project", cty.String, modeltest.Required),
		attribute("role", cty.String, modeltest.Required), attribute("member", cty.String, modeltest.Required))}
	s.Lists = map[string]*schema.Shape{"acme_channel": schema.NewObject(), "acme_access_key": schema.NewObject()}
	r.generate(s, "edition: 2")
	equal(t, "user_labels", r.definition("acme_channel").Behaviour.Lookup.OwnerTag)
	equal(t, false, r.definition("acme_access_key").Behaviour.Lookup.List)
	equal(t, []string{"project", "role", "member"}, r.definition("acme_project_member").Behaviour.Lookup.ImportBy)
}

func TestTheRepoKeepsTheProvidersMeta(t *testing.T) {
	r, s := newRepo(t), shop()
	s.Meta = schema.NewObject(attribute("user_agent", cty.String))
	r.generate(s, "")
	equal(t, nil, r.run(r.options(nil, "")).Written)
	contains(t, r.read("internal/base/zz_settings.json"), "user_agent")
}
