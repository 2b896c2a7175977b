package cliconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	svchost "github.com/hashicorp/terraform-svchost"
	"golang.org/x/text/encoding/unicode"

	"github.com/planewright/planewright/generator/internal/address"
	"github.com/planewright/planewright/internal/testbed"
)

type files map[string]string

// load reads the configuration of a user with those files at home. ~ in a variable is that folder.
func load(t *testing.T, system string, has files, variables ...string) (c *Config, home string, err error) {
	t.Helper()
	home = t.TempDir()
	for name, text := range has {
		testbed.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o755))
		testbed.Must(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o700))
	}
	s := System{OS: system}
	for _, variable := range append([]string{"HOME=~", "AppData=~/roaming", "XDG_DATA_DIRS=~/shared"}, variables...) {
		s.Environ = append(s.Environ, strings.ReplaceAll(variable, "~", home))
	}
	c, err = Load(s)
	return c, home, err
}

func methodsFor(t *testing.T, c *Config, source string) string {
	t.Helper()
	parsed, err := address.ParseSource(source)
	testbed.Must(t, err)
	var all []string
	for _, m := range c.Methods(parsed) {
		all = append(all, strings.TrimSpace(string(m.Kind)+" "+m.Location))
	}
	return strings.Join(all, ", ")
}

func tokenFor(t *testing.T, c *Config, host svchost.Hostname) string {
	t.Helper()
	token, err := c.Token(host)
	testbed.Must(t, err)
	return token
}

const inHCL = `# Mine.
plugin_cache_dir = "$HOME/cache"
credentials "Example.com" { token = "secret" }
host "example.com" {
  services = { "providers.v1" = "https://example.com/p/" }
}
provider_installation {
  dev_overrides { "acme/db" = "/src/db" }
  filesystem_mirror {
    path    = "/mirror"
    include = ["example.com/*/*"]
  }
  network_mirror {
    url                  = "https://mirror.example.com/"
    exclude              = ["hashicorp/aws"]
    download_retry_count = 2
  }
  direct { exclude = ["example.com/*/*"] }
}
`

const jsonRest = `"credentials": {"example.com": {"token": "secret"}}, "host": {"example.com": {"services": {"providers.v1": "https://example.com/p/"}}}}`

func TestEveryFormOfAFileSaysTheSame(t *testing.T) {
	const (
		folder  = `{"path": "/mirror", "include": ["example.com/*/*"]}`
		network = `{"url": "https://mirror.example.com/", "exclude": ["hashicorp/aws"]}`
		direct  = `{"exclude": ["example.com/*/*"]}`
	)
	windows := strings.ReplaceAll(inHCL, "\n", "\r\n")
	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	testbed.Must(t, err)
	for name, text := range map[string]string{
		"HCL": inHCL, "CRLF": windows, "CR": strings.ReplaceAll(inHCL, "\n", "\r"), "BOM": "\ufeff" + inHCL, "UTF-16": powerShell,
		"JSON objects": `{"provider_installation": {"filesystem_mirror": ` + folder + `, "network_mirror": ` + network + `, "direct": ` + direct + `}, ` + jsonRest,
		"JSON lists":   `{"provider_installation": [{"filesystem_mirror": [` + folder + `], "network_mirror": [` + network + `], "direct": [` + direct + `]}], ` + jsonRest,
	} {
		t.Run(name, func(t *testing.T) {
			c, _, err := load(t, "linux", files{".tofurc": text})
			testbed.Must(t, err)
			got := fmt.Sprintln(methodsFor(t, c, "example.com/acme/db"), "|", methodsFor(t, c, "hashicorp/aws"), "|", tokenFor(t, c, "example.com"), c.Services)
			if got != "filesystem_mirror /mirror, network_mirror https://mirror.example.com/ | direct | secret map[example.com:map[providers.v1:https://example.com/p/]]\n" {
				t.Error(got)
			}
		})
	}
}

func TestWhichFilesAreRead(t *testing.T) {
	const xdg = "XDG_CONFIG_HOME=~/xdg"
	for _, c := range []struct {
		system, present, variable, want string
	}{
		{"linux", ".tofurc .terraformrc xdg/opentofu/tofurc", xdg, ".tofurc"},
		{"linux", ".terraformrc xdg/opentofu/tofurc", xdg, ".terraformrc"},
		{"darwin", "xdg/opentofu/tofurc", xdg, "xdg/opentofu/tofurc"},
		{"linux", ".tofurc .terraform.d/credentials.tfrc.json .terraform.d/x.json", "", ".terraform.d/credentials.tfrc.json"},
		{"linux", "xdg/opentofu/a.tfrc", xdg, "xdg/opentofu/a.tfrc"},
		{"linux", "mine .tofurc .terraform.d/a.tfrc", "TF_CLI_CONFIG_FILE=~/mine", "mine"},
		{"linux", "mine .tofurc", "TERRAFORM_CONFIG=~/mine", "mine"},
		{"windows", ".tofurc roaming/terraform.rc", "", "roaming/terraform.rc"},
		{"windows", "roaming/tofu.rc roaming/terraform.rc", "", "roaming/tofu.rc"},
		{"linux", "", "", ""},
	} {
		has := files{}
		for name := range strings.FieldsSeq(c.present) {
			has[name] = `{"credentials": {"example.com": {"token": "` + name + `"}}}`
		}
		config, _, err := load(t, c.system, has, c.variable)
		if testbed.Must(t, err); tokenFor(t, config, "example.com") != c.want {
			t.Errorf("%+v: it read %s", c, tokenFor(t, config, "example.com"))
		}
	}
}

func TestAProviderInAUsualFolderIsNotDownloaded(t *testing.T) {
	const provider = "/registry.opentofu.org/acme/db/1.0.0/linux_amd64/terraform-provider-db"
	for dir, system := range map[string]string{
		".terraform.d/plugins": "linux", ".local/share/terraform/plugins": "linux", "shared/terraform/plugins": "linux",
		"Library/Application Support/io.terraform/plugins": "darwin", "roaming/HashiCorp/Terraform/plugins": "windows",
	} {
		c, home, err := load(t, system, files{dir + provider: ""})
		testbed.Must(t, err)
		if got := methodsFor(t, c, "acme/db") + "; " + methodsFor(t, c, "acme/other"); got != "filesystem_mirror "+filepath.Join(home, dir)+"; direct" {
			t.Errorf("%s: %s", dir, got)
		}
	}
}

func TestAVariableWinsOverAFileAndThatOverTheHelper(t *testing.T) {
	c, _, err := load(t, "linux", files{
		".tofurc": `credentials "my-host.example" { token = "file" }
credentials "b.example" { token = "file" }
credentials_helper "vault" { args = ["from"] }`,
		".terraform.d/plugins/terraform-credentials-vault": "#!/bin/sh\n[ $3 = none.example ] && echo '{}' || echo \"{\\\"token\\\": \\\"$*\\\"}\"\n",
	}, "TF_TOKEN_my__host_example=variable\n")
	testbed.Must(t, err)
	for host, want := range map[svchost.Hostname]string{"my-host.example": "variable", "b.example": "file", "c.example": "from get c.example", "none.example": ""} {
		if got := tokenFor(t, c, host); got != want {
			t.Errorf("%s has the token %q, want %q", host, got, want)
		}
	}
	c.helper.name = "absent"
	if _, err := c.Token("c.example"); !strings.Contains(fmt.Sprint(err), "terraform-credentials-absent is in none of") {
		t.Error(err)
	}
}

func TestAFaultyFileIsRefusedAndNoTokenShown(t *testing.T) {
	install := func(text string) string { return "provider_installation {\n" + text + "\n}" }
	for text, want := range map[string]string{
		"credentials \"a.example\" {\n  token = hunter2\n}":     "line 2, column 11",
		"credentials \"a.example\" {\n  token = \"hunter2\n}":   "line 2",
		`credentials "a.example" { token = ["hunter2"] }`:       `token = "…"`,
		`credentials { token = "hunter2" }`:                     `must be a block with token`,
		`credentials = "hunter2"`:                               "credentials must be a block",
		`credentials "https://a.example" { token = "hunter2" }`: `credentials "https://a.example"`,
		`{"credentials": {"a.example": {"token": "hunter2"`:     "not valid JSON",

		install(`network_mirror { url = "http://me:hunter2@a.example/" }`): "starts with https://",
		install(`filesystem_mirror {}`):                                    "needs a path",
		install(`filesystem_mirror { path = "C:\mirror" }`):                "backslash",
		install(`file_mirror { path = "/m" }`):                             `"file_mirror": is none of`,
		install(`direct { include = "acme/*" }`):                           "lists of strings",
		install(`direct { exclude = ["acme"] }`):                           `the pattern "acme"`,
	} {
		_, _, err := load(t, "linux", files{".tofurc": text})
		if got := fmt.Sprint(err); !strings.Contains(got, want) || !strings.Contains(got, ".tofurc") || strings.Contains(got, "hunter2") {
			t.Errorf("%s\ngot %s, want %q", text, got, want)
		}
	}
	if _, _, err := load(t, "linux", nil, "TF_CLI_CONFIG_FILE=~/absent"); !strings.Contains(fmt.Sprint(err), "absent") {
		t.Error("a named file may be missing:", err)
	}
	if _, _, err := load(t, "linux", files{".tofurc": install(""), ".terraform.d/a.tfrc": install("")}); !strings.Contains(fmt.Sprint(err), "block already") {
		t.Error("two files may say where providers come from:", err)
	}
}
