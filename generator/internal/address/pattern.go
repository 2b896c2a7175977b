package address

import (
	"fmt"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	svchost "github.com/hashicorp/terraform-svchost"
)

const wildcard = "*"

// Pattern is an address's host, namespace and type, of which each may be a wildcard.
type Pattern [3]string

// ParsePattern reads a pattern such as hashicorp/* or example.com/*/*.
func ParsePattern(text string) (p Pattern, err error) {
	parts := strings.Split(withHost(text), "/")
	if len(parts) != len(p) {
		return p, fmt.Errorf("the pattern %q must be [HOST/]NAMESPACE/TYPE, with * for any", text)
	}
	for i, part := range parts {
		switch {
		case part == wildcard:
			p[i] = wildcard
		case i == 0:
			var host svchost.Hostname
			host, err = svchost.ForComparison(part)
			p[i] = string(host)
		default:
			p[i], err = tfaddr.ParseProviderPart(part)
		}
		if err != nil {
			return p, fmt.Errorf("the pattern %q: %w", text, err)
		}
	}
	return p, nil
}

// Matches reports whether the pattern covers an address.
func (p Pattern) Matches(s Source) bool {
	for i, part := range (Pattern{string(s.Hostname), s.Namespace, s.Type}) {
		if p[i] != wildcard && p[i] != part {
			return false
		}
	}
	return true
}
