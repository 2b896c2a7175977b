// Package address reads what names a release of a Terraform provider: its source
// address, its version and its platform. It reads them as OpenTofu does.
package address

import (
	"fmt"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	svchost "github.com/hashicorp/terraform-svchost"
)

// DefaultHost is the registry of an address that names none.
const DefaultHost svchost.Hostname = "registry.opentofu.org"

// Source is a provider's address. It always has a host.
type Source = tfaddr.Provider

// ParseSource reads [HOST/]NAMESPACE/TYPE.
func ParseSource(text string) (Source, error) {
	const form = "[HOST/]NAMESPACE/TYPE, such as hashicorp/tls"
	if strings.Contains(text, "://") {
		// A URL can hold a password, so it is not repeated.
		return Source{}, fmt.Errorf("a provider's address is not a URL, but %s", form)
	}
	if parts := strings.Count(text, "/") + 1; parts < 2 || parts > 3 {
		return Source{}, fmt.Errorf("the address %q must be %s", text, form)
	}
	source, err := tfaddr.ParseProviderSource(withHost(text))
	if err == nil {
		err = source.Validate()
	}
	if err != nil {
		return Source{}, fmt.Errorf("the address %q must be %s: %s", text, form, strings.Join(strings.Fields(err.Error()), " "))
	}
	return source, nil
}

// withHost is needed because the library's default is Terraform's registry.
func withHost(text string) string {
	if strings.Count(text, "/") == 1 {
		return DefaultHost.String() + "/" + text
	}
	return text
}

// Request is a provider, and the versions of it that will do.
type Request struct {
	Source   Source
	Versions Constraint
}

// ParseRequest reads SOURCE[@VERSION].
func ParseRequest(text string) (r Request, err error) {
	source, versions := text, ""
	if at := strings.LastIndex(text, "@"); at > strings.LastIndex(text, "/") {
		if source, versions = text[:at], text[at+1:]; versions == "" {
			return r, fmt.Errorf("%q has no version after the @", text)
		}
	}
	if r.Source, err = ParseSource(source); err == nil {
		r.Versions, err = ParseConstraint(versions)
	}
	return r, err
}
