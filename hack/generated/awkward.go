package generated

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/schema"
)

// awkwardTypes have groups and kinds that mean something to Go, the go tool,
// Windows, Kubernetes or generated code, or that clash or are too long.
var awkwardTypes = strings.Fields(`
	acme_internal_thing acme_vendor_thing acme_testdata_thing acme_con_nul acme_v1beta1_thing acme_acme_thing acme_3d_2 acme_m_thing acme_main_init
	acme_x_test acme_x_linux acme_x_thing_js acme_x_status acme_x_list acme_x_add_to_scheme acme_x_scheme_group_version acme_x_delete_options
	acme_x_thing acme_x_things acme_x_THING acme_x_thing_parameters acme_x_thing_observation acme_x_stand_in acme_x_register acme_x_group
	acme_provider-config acme_x_provider_config acme_x_provider_config_usage acme_x_名前 acme_x_a.b acme_ _`)

// awkwardConfig adds what only an author can ask for.
const awkwardConfig = `
providerFields:
  token: {required: true}
resources:
  acme_lb_pool:
    version: v2beta1
    fields:
      "block_*.host": {references: [{resource: acme_db_user}]}
      one_of_list.host: {required: true, references: [{resource: acme_key_chosen, attribute: label}]}
      block_list.port: {required: true}
      origin.weights: {references: [{dataSource: acme_db_user}]}
dataSources:
  acme_db_user:
`

const randomResources = 60

// Awkward generates one repo of all that is hard: the schemas in testdata, hostile
// names, and random resources. Those are seeded, and share groups to compile sooner.
func Awkward(t testing.TB, name string) Repo {
	t.Helper()
	s := &schema.Provider{Address: schematest.Address, Resources: map[string]*schema.Resource{}}
	samples, err := filepath.Glob(filepath.Join(testbed.Root(), "testdata", "schemas", "*.json"))
	testbed.Must(t, err)
	for _, file := range samples {
		text, err := os.ReadFile(file)
		testbed.Must(t, err)
		sample, err := schema.ReadJSON(bytes.NewReader(text), "")
		testbed.Must(t, err)
		maps.Copy(s.Resources, sample.Resources)
		s.Config = sample.Config
	}
	s.DataSources = map[string]*schema.Resource{"acme_db_user": s.Resources["acme_db_user"]}

	long := strings.Repeat("long", 80)
	for _, name := range append(awkwardTypes[:len(awkwardTypes):len(awkwardTypes)], "acme_"+long+"_"+long+"_a", "acme_"+long+"_"+long+"_b") {
		s.Resources[name] = &schema.Resource{Body: schema.NewObject()}
	}
	s.Resources["acme_x_thing"].Body = schema.NewObject(
		schematest.Attribute(long+"_a", cty.String), schematest.Attribute(long+"_b", cty.String, schematest.Sensitive),
		schematest.Block("spec", schema.List, 0), schematest.Block("list", schema.Object, 0), schematest.Block("parameters", schema.Map, 0),
		schematest.Attribute("deep_copy", cty.Bool), schematest.Attribute("_", cty.Bool), schematest.Attribute("x", cty.Bool))
	for seed := range randomResources {
		s.Resources[fmt.Sprintf("acme_r%d_%s", seed%2, schematest.Name().Example(seed))] = schematest.Resource().Example(seed)
	}

	c, err := config.Parse("provider.yaml", []byte(awkwardConfig))
	testbed.Must(t, err)
	return New(t, name, SchemaFile(t, s), c)
}

// SchemaFile writes a schema for the length of a test.
func SchemaFile(t testing.TB, s *schema.Provider) string {
	t.Helper()
	var text bytes.Buffer
	testbed.Must(t, schema.WriteJSON(&text, s))
	file := filepath.Join(t.TempDir(), "schema.json")
	testbed.Must(t, os.WriteFile(file, text.Bytes(), 0o600))
	return file
}
