package sandbox_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/schema"
)

// Other tests trust the sandbox to be a well-behaved provider. Terraform checks
// every reply of one.
func TestTerraformAcceptsTheProvider(t *testing.T) {
	for protocol, objects := range map[int]int{5: 14, 6: 15} {
		t.Run(fmt.Sprint("protocol ", protocol), func(t *testing.T) {
			c := cloud.Start()
			defer c.Close()
			account := c.Account("tester")
			terraform := newModule(t, protocol, c.URL)

			terraform("apply", "-auto-approve", "-var=round=1")
			if got := len(account.Objects("")); got != objects {
				t.Fatalf("%d objects, want %d", got, objects)
			}
			terraform("apply", "-auto-approve", "-var=round=2")
			terraform("plan", "-detailed-exitcode", "-var=round=2")
			if got := account.Count(cloud.Update, ""); got != 3 {
				t.Errorf("%d updates, want those of the bucket, the topic and the database", got)
			}
			database := account.Named("sandbox_database", "d")[0].Fields
			if database.String("admin_password_wo") != "round 2" || database.String("pin") != "9007199254740993" {
				t.Errorf("the database is %s", database.JSON())
			}
			terraform("destroy", "-auto-approve", "-var=round=2")
			if left := account.Objects(""); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func newModule(t *testing.T, protocol int, endpoint string) (terraform func(args ...string)) {
	program, dir := testbed.Tool(t, "terraform"), t.TempDir()
	testbed.Must(t, os.CopyFS(dir, os.DirFS("testdata")))
	if protocol == 5 {
		testbed.Must(t, os.Remove(filepath.Join(dir, "pipeline.tf")))
	}
	settings := fmt.Sprintf("provider_installation {\n dev_overrides {\n %q = %q\n }\n}\n",
		sandbox.Address, filepath.Dir(testbed.SandboxPlugin(t, protocol)))
	testbed.Must(t, os.WriteFile(filepath.Join(dir, "terraformrc"), []byte(settings), 0o644))
	return func(args ...string) {
		t.Helper()
		cmd := exec.Command(program, append(args, "-no-color", "-var=endpoint="+endpoint)...)
		cmd.Dir = dir
		cmd.Env = append(append(os.Environ(), testbed.TerraformEnv()...), "TF_CLI_CONFIG_FILE=terraformrc")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("terraform %v: %v\n%s", args, err, out)
		}
	}
}

func TestTheConfigurationFitsTheSchema(t *testing.T) {
	file, err := os.Open(testbed.SandboxSchema())
	testbed.Must(t, err)
	defer file.Close()
	s, err := schema.ReadJSON(file, "")
	testbed.Must(t, err)
	c, err := config.Load(testbed.SandboxConfig())
	testbed.Must(t, err)
	_, err = config.Resolve(c, s)
	testbed.Must(t, err)
}
