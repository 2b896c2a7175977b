package address

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

func TestParseRequest(t *testing.T) {
	for text, want := range map[string]string{
		"hashicorp/tls":                         "registry.opentofu.org/hashicorp/tls latest",
		"HashiCorp/TLS@4.3.0":                   "registry.opentofu.org/hashicorp/tls 4.3.0",
		"registry.terraform.io/hashicorp/tls":   "registry.terraform.io/hashicorp/tls latest",
		"Example.com:8443/acme/db@ >= 1.2, < 2": "example.com:8443/acme/db >= 1.2, < 2",
		"example.com:443/acme/db@latest":        "example.com/acme/db latest",
	} {
		r, err := ParseRequest(text)
		if testbed.Must(t, err); fmt.Sprint(r.Source, " ", r.Versions) != want {
			t.Errorf("%s is %s %s, want %s", text, r.Source, r.Versions, want)
		}
	}
}

func TestParseRequestRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"tls":                              "such as hashicorp/tls",
		"a/b/c/d":                          "such as hashicorp/tls",
		"hashicorp/":                       "such as hashicorp/tls",
		"-/tls":                            "such as hashicorp/tls",
		"registry.terraform.io/-/tls":      "legacy",
		"../hashicorp/tls":                 "hostname",
		"example.com/../tls":               "namespace",
		"hashicorp/tls:4.3.0":              "such as hashicorp/tls",
		"hashicorp/terraform-provider-tls": "Did you mean",
		"https://me:hunter2@example.com/a": "not a URL",
		"hashicorp/tls@":                   "no version after the @",
		"hashicorp/tls@^4":                 `"~> 4.1"`,
		"hashicorp/tls@4.x":                `"~> 4.1"`,
	} {
		if _, err := ParseRequest(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestNewest(t *testing.T) {
	published := []string{"3.1.0", "4.10.0", "4.9.1", "4.9.0", "5.0.0", "6.0.0-beta1", "../7.0.0", "index.json", "99999999999999999999.0.0"}
	for constraint, want := range map[string]string{
		"": "5.0.0", "latest": "5.0.0", "4.9.0": "4.9.0", "v4.9.0": "4.9.0", "4.9": "4.9.0", "= 3.1.0": "3.1.0",
		"~> 4": "4.10.0", "~>4, != 4.10.0": "4.9.1", "~> 4.9": "4.10.0", "~> 4.9.0": "4.9.1", ">= 3, < 4": "3.1.0",
		">= 5": "5.0.0", "6.0.0-beta1": "6.0.0-beta1", "> 5": "", "4.8.0": "",
	} {
		c, err := ParseConstraint(constraint)
		testbed.Must(t, err)
		if got, ok := c.Newest(published); got != want || ok != (want != "") {
			t.Errorf("%q gives %q, want %q", constraint, got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	public, _ := ParseSource("hashicorp/tls")
	private, _ := ParseSource("example.com/hashicorp/tls")
	for text, want := range map[string][2]bool{
		"*/*/*": {true, true}, "*/*": {true, false}, "HashiCorp/*": {true, false}, "hashicorp/aws": {},
		"EXAMPLE.com/*/*": {false, true}, "registry.opentofu.org/hashicorp/tls": {true, false}, "registry.terraform.io/*/*": {},
	} {
		p, err := ParsePattern(text)
		if testbed.Must(t, err); [2]bool{p.Matches(public), p.Matches(private)} != want {
			t.Errorf("%s does not match as %v", text, want)
		}
	}
	for _, text := range []string{"*", "hashi*/tls", "a/b/c/d", "exa mple/*/*"} {
		if _, err := ParsePattern(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
