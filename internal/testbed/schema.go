package testbed

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// FindSchema returns a file with what `terraform providers schema -json` prints
// for a real provider. The provider is never configured. The file is made once
// per provider version and kept in .work.
func FindSchema(name string) (string, error) {
	binary, err := FindPlugin(name)
	if err != nil {
		return "", err
	}
	file := Work("schemas", filepath.Base(binary)+".json")
	if _, err := os.Stat(file); err == nil {
		return file, nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(filepath.Dir(file), name)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)

	module := fmt.Sprintf(`{"terraform": {"required_providers": {%q: {"source": %q}}}}`, name, "hashicorp/"+name)
	if err := os.WriteFile(filepath.Join(dir, "main.tf.json"), []byte(module), 0o644); err != nil {
		return "", err
	}
	if _, err := terraform(dir, "init", "-plugin-dir="+PluginDir()); err != nil {
		return "", err
	}
	schema, err := terraform(dir, "providers", "schema", "-json")
	if err != nil {
		return "", err
	}
	// Another test binary may be doing the same, and must never see half a file.
	draft := filepath.Join(dir, "schema.json")
	if err := os.WriteFile(draft, schema, 0o644); err != nil {
		return "", err
	}
	return file, os.Rename(draft, file)
}

// Schema is FindSchema for a test.
func Schema(t testing.TB, name string) string {
	t.Helper()
	file, err := FindSchema(name)
	Must(t, err)
	return file
}

// TerraformEnv is what to add to the environment of terraform or tofu so that
// it stays off the network and ignores the user's settings.
func TerraformEnv() []string {
	return []string{"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_CLI_CONFIG_FILE=" + os.DevNull, "AWS_EC2_METADATA_DISABLED=true"}
}

func terraform(dir string, args ...string) ([]byte, error) {
	program, err := FindTool("terraform")
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), TerraformEnv()...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("terraform %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}
