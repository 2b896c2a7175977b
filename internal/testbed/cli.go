package testbed

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Module is a folder in which OpenTofu or Terraform runs, with providers that need no init.
type Module struct {
	Dir, Program string
	// Env adds to the environment.
	Env []string
}

// NewModule takes the folders of providers' binaries by their addresses. program is tofu or terraform.
func NewModule(program, dir string, providers map[string]string) (*Module, error) {
	path, err := FindTool(program)
	var overrides strings.Builder
	for address, binary := range providers {
		fmt.Fprintf(&overrides, "    %q = %q\n", address, filepath.Dir(binary))
	}
	settings := filepath.Join(dir, "cli.rc")
	err = errors.Join(err, os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n  dev_overrides {\n%s  }\n}\n", &overrides), 0o600))
	return &Module{Dir: dir, Program: path, Env: append(TerraformEnv(), "TF_CLI_CONFIG_FILE="+settings, "HOME="+dir, "TF_CLI_ARGS_apply=-no-color", "TF_CLI_ARGS_plan=-no-color")}, err
}

// Run returns the standard output.
func (m *Module) Run(args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(m.Program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = m.Dir, m.Env, &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s\n%s", filepath.Base(m.Program), strings.Join(args, " "), err, out[max(0, len(out)-2000):], &stderr)
	}
	return string(out), err
}

// State is the path of the local state.
func (m *Module) State() string { return filepath.Join(m.Dir, "terraform.tfstate") }
