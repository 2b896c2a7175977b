package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/internal/testbed"
)

func TestPlanningOptionsMoveToThePlan(t *testing.T) {
	got := Sort(strings.Fields("-var=a=1 -refresh=false"), strings.Fields(
		"-auto-approve -target a.b --replace=c.d -var -lock=1 -parallelism 3 -lock-timeout 5s -lock=false -input=false -refresh-only -var-file=f -compact-warnings -target"))
	want := Arguments{
		Plan:      strings.Fields("-var=a=1 -refresh=false -target a.b -var -lock=1 -parallelism 3 -refresh-only -var-file=f -target"),
		Apply:     strings.Fields("-parallelism 3 -lock-timeout 5s -lock=false -compact-warnings"),
		Variables: strings.Fields("-var=a=1 -var -lock=1 -var-file=f"),
		Forced:    []string{"--replace=c.d"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestABackendIsFoundWhereTheCLIWouldFindIt(t *testing.T) {
	const backend = "terraform {\n  backend \"s3\" {}\n}\n"
	for name, c := range map[string]struct {
		files           map[string]string
		tofu, terraform bool
	}{
		"in a comment and a text": {map[string]string{"a.tf": "# backend \"s3\" {}\nlocals {\n  a = <<E\n" + backend + "E\n}\n"}, false, false},
		"saved on Windows":        {map[string]string{"a.tf": "\ufeff" + strings.ReplaceAll(backend, "\n", "\r\n")}, true, true},
		"in JSON":                 {map[string]string{"a.tf.json": `{"terraform": [{"cloud": {}}]}`}, true, true},
		"in an override":          {map[string]string{"a.tf": "", "override.tf": backend}, true, true},
		"in a .tofu file":         {map[string]string{"a.tofu": backend}, true, false},
		"hidden by a .tofu file":  {map[string]string{"a.tf": backend, "a.tofu": ""}, false, true},
		"in files that none read": {map[string]string{".a.tf": backend, "a.tf~": backend, "a.tf.example": backend}, false, false},
	} {
		dir := t.TempDir()
		for file, text := range c.files {
			testbed.Must(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
		}
		for version, want := range map[string]bool{"OpenTofu v1.11.0": c.tofu, "Terraform v1.5.7": c.terraform} {
			if got, err := (Program{Version: version}).Inspect(dir); err != nil || got.Backend != want {
				t.Errorf("%s, for %s: got %+v and %v", name, version, got, err)
			}
		}
	}
}
