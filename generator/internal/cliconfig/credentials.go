package cliconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/auth"

	"github.com/planewright/planewright/generator/internal/address"
)

// helper is a credentials_helper block.
type helper struct {
	name string
	args []string
}

// Token returns a host's token, or nothing. A variable wins over a file, and that over the helper.
func (c *Config) Token(host svchost.Hostname) (string, error) {
	if token, ok := c.system.token(host); ok {
		return strings.TrimSpace(token), nil
	}
	if token, ok := c.tokens[host]; ok || c.helper == nil {
		return strings.TrimSpace(token), nil
	}
	program, err := c.helperProgram()
	if err != nil {
		return "", err
	}
	credentials, err := auth.HelperProgramCredentialsSource(program, c.helper.args...).ForHost(host)
	if err != nil {
		return "", fmt.Errorf("asking the credentials helper for %s: %w", host.ForDisplay(), err)
	}
	if credentials == nil {
		return "", nil
	}
	return credentials.Token(), nil
}

// inVariableName undoes how a host's name is written in a variable's.
var inVariableName = strings.NewReplacer("__", "-", "_", ".")

func (s System) token(host svchost.Hostname) (string, bool) {
	for _, entry := range slices.Backward(s.Environ) {
		variable, token, _ := strings.Cut(entry, "=")
		if name, ok := strings.CutPrefix(variable, "TF_TOKEN_"); ok {
			if named, err := svchost.ForComparison(svchost.ForDisplay(inVariableName.Replace(name))); err == nil && named == host {
				return token, true
			}
		}
	}
	return "", false
}

func (c *Config) helperProgram() (string, error) {
	want := "terraform-credentials-" + c.helper.name
	for _, dir := range c.system.userPluginDirs() {
		for _, dir := range []string{dir, filepath.Join(dir, string(address.Here))} {
			entries, _ := os.ReadDir(dir) // Few of these folders exist.
			for _, entry := range slices.Backward(entries) {
				if name := strings.TrimSuffix(entry.Name(), ".exe"); name == want || strings.HasPrefix(name, want+"_v") {
					return filepath.Abs(filepath.Join(dir, entry.Name()))
				}
			}
		}
	}
	return "", fmt.Errorf("the credentials helper %s is in none of %s", want, strings.Join(c.system.userPluginDirs(), ", "))
}
