package plugin_test

import (
	"os"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/forms"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

func readSchemaFile(t *testing.T, path string) *schema.Provider {
	t.Helper()
	file, err := os.Open(path)
	testbed.Must(t, err)
	defer file.Close()
	s, err := schema.ReadJSON(file, "")
	testbed.Must(t, err)
	s.Address = ""
	return s
}

func TestABinarysSchemaIsWhatTerraformPrints(t *testing.T) {
	for _, name := range []string{"random", "time", "tls", "local"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := plugin.ReadSchema(t.Context(), plugin.Binary(testbed.Plugin(t, name)))
			testbed.Must(t, err)
			if diff := schematest.Diff(readSchemaFile(t, testbed.Schema(t, name)), got); diff != "" {
				t.Errorf("-terraform +ours:\n%s", diff)
			}
		})
	}
}

func TestEveryFormHasTheSameSchema(t *testing.T) {
	want := readSchemaFile(t, testbed.SandboxSchema())
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		if diff := schematest.Diff(want.Resources[in.Type], in.Types.Resources[in.Type]); diff != "" {
			t.Error(diff)
		}
		if diff := schematest.Diff(want.Lists[in.Type], in.Types.Lists[in.Type]); diff != "" {
			t.Error(diff)
		}
	}, "sandbox_bucket", "sandbox_queue", "sandbox_volume", "sandbox_database", "sandbox_pipeline")
}
