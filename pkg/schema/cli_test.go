package schema_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/schema"
)

const twoProviders = `
terraform {
  required_providers {
    tls  = { source = "registry.terraform.io/hashicorp/tls" }
    time = { source = "registry.terraform.io/hashicorp/time" }
  }
}
resource "time_static" "now" {}
`

// workspace returns an initialised folder, and a function that runs the program in it.
func workspace(t *testing.T, program string) (dir string, run func(args ...string) string) {
	t.Helper()
	testbed.Plugin(t, "tls")
	dir, binary := t.TempDir(), testbed.Tool(t, program)
	testbed.Must(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(twoProviders), 0o600))
	run = func(args ...string) string {
		t.Helper()
		var stderr strings.Builder
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), testbed.TerraformEnv()...), &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
		}
		return string(out)
	}
	run("init", "-plugin-dir="+testbed.PluginDir())
	return dir, run
}

func TestWhatTerraformAndOpenTofuReallyWrite(t *testing.T) {
	var schemas []*schema.Provider
	for _, program := range []string{"terraform", "tofu"} {
		dir, run := workspace(t, program)
		file := func(name string) string {
			data, err := os.ReadFile(filepath.Join(dir, name))
			testbed.Must(t, err)
			return string(data)
		}
		both := run("providers", "schema", "-json")
		schemas = append(schemas, read(t, both, "tls"))

		run("plan", "-out=plan")
		plan := run("show", "-json", "plan")
		run("apply", "plan")
		for _, c := range [][2]string{
			{both, "--provider"}, {plan, "a Terraform plan"}, {file("plan"), "saved Terraform plan"},
			{file("terraform.tfstate"), "a Terraform state"}, {run("show", "-json"), "a Terraform state"},
		} {
			if _, err := schema.ReadJSON(strings.NewReader(c[0]), ""); !strings.Contains(fmt.Sprint(err), c[1]) {
				t.Errorf("%s: got %v, want %q", program, err, c[1])
			}
		}
	}
	if key := schemas[0].Resources["tls_private_key"].Body.Field("private_key_pem"); !key.Sensitive || key.Settable() {
		t.Errorf("private_key_pem is %+v", key)
	}
	if diff := schematest.Diff(schemas[0], schemas[1]); diff != "" {
		t.Error(diff)
	}
}
