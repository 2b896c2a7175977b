package example

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

// standIn returns a plausible value for an argument, or nil if nothing is known.
func (e *composition) standIn(a argument, shape *schema.Shape) any {
	for _, text := range append(e.Hints.ValuesFor(a.Schema.Name), e.Preset.ValuesFor(a.Schema.Name)...) {
		hint := decodeHint(text)
		if value := fitLeaf(shape, hint); value != nil {
			return value
		} else if value := fitLeaf(shape, within(shape, hint)); value != nil {
			return value
		}
	}
	var value any
	switch name := a.Schema.Name; shape.Innermost().Kind {
	case schema.String:
		value = e.text(a, shape.Kind.IsCollection())
	case schema.Number:
		value = json.Number(strconv.Itoa(number(a.Schema)))
	case schema.Bool:
		value = containsAny(name, "enable", "active")
	default:
	}
	return fitLeaf(shape, within(shape, value))
}

func (e *composition) text(a argument, plural bool) any {
	name, description := a.Schema.Name, a.Schema.Description
	if plural {
		name = singular(name)
	}
	if value := firstListed(description); value != "" {
		return value
	}
	known, isKnown := byEnding(texts, name)
	switch {
	case name == "name" && (a.depth == 0 || (a.depth == 1 && a.given == auto && nameArgument(e.kind) == nil)):
		return e.name
	case isRange(name) && !strings.HasSuffix(name, "_id") && !strings.HasSuffix(name, "_name"):
		return e.nextRange(name)
	case known == emptyDocument && description != "" && !containsAny(description, "JSON", "json", "document", "policy data"):
		// Many a policy is one word.
	case known != "":
		return e.varied(known)
	}
	if value := firstShown(description); value != "" {
		return value
	}
	switch _, isNumber := byEnding(numbers, name); {
	case !isKnown && isNumber:
		return strconv.Itoa(number(a.Schema))
	case slices.Contains(places, name):
		return e.place(name)
	case !isKnown && strings.Contains(description, "CIDR"):
		return e.nextRange(name)
	case !isKnown && containsAny(description, "RFC3339", "RFC 3339"):
		return texts["timestamp"]
	case !isKnown && containsAny(description, "JSON string", "JSON format", "JSON-", "JSON repr", "JSON doc", "JSON object"):
		return emptyDocument
	case name == "name":
		return placeholder
	default:
		return nil
	}
}

// varied keeps two kinds from claiming one domain.
func (e *composition) varied(text string) string {
	if text == domain {
		return strings.TrimPrefix(e.name, placeholder+"-") + "." + domain
	}
	return text
}

var (
	places = []string{"zone", "availability_zone", "region", "location"}
	// placeShape is a region, and the letter of one of its zones.
	placeShape = regexp.MustCompile(`^([a-z-]+\d+)(-?[a-z])?$`)
)

// place borrows from the first kind that shows a zone, or else a region, so that the examples agree.
func (e *composition) place(name string) any {
	wantsZone, all := strings.HasSuffix(name, "zone"), e.Provider.Kinds()
	for _, place := range places {
		for _, k := range all {
			f := k.Rule.Schema.Body.Field(place)
			if f == nil || !strings.ContainsAny(f.Description, "0123456789") {
				continue
			}
			switch m := placeShape.FindStringSubmatch(firstShown(f.Description)); {
			case m == nil:
			case !wantsZone:
				return m[1]
			case m[2] != "":
				return m[0]
			}
		}
	}
	return nil
}

func singular(name string) string {
	switch {
	case strings.HasSuffix(name, "sses"), strings.HasSuffix(name, "xes"):
		return strings.TrimSuffix(name, "es")
	case strings.HasSuffix(name, "ies"):
		return strings.TrimSuffix(name, "ies") + "y"
	default:
		return strings.TrimSuffix(name, "s")
	}
}

// byEnding looks up the longest run of a name's last words.
func byEnding[V any](table map[string]V, name string) (value V, found bool) {
	for more := true; more && !found; _, name, more = strings.Cut(name, "_") {
		value, found = table[name]
	}
	return value, found
}

const (
	// Domains and public addresses are those that are set aside for documentation.
	domain        = "example.com"
	emptyDocument = "{}"
)

// texts has stand-ins by the ending of a name. An empty one rules out a guess at the format.
var texts = map[string]string{
	"name": "", "id": "", "description": "",
	"email": "user@example.com", "email_address": "user@example.com", "mail": "user@example.com",
	"domain": domain, "domain_name": domain, "dns_name": domain, "fqdn": domain, "common_name": domain,
	"host": domain, "hostname": domain, "host_name": domain,
	"url": "https://example.com", "uri": "https://example.com", "endpoint": "https://example.com", "issuer": "https://example.com",
	"ip": "192.0.2.10", "ip_address": "192.0.2.10", "ipv4_address": "192.0.2.10", "peer_address": "192.0.2.10",
	"ipv6_address": "2001:db8::10", "mac_address": "00:00:5e:00:53:01", "phone_number": "+12025550100",
	"port_range": "443", "ip_protocol": "tcp", "protocol": "tcp", "http_method": "GET", "content_type": "application/json",
	"path": "/example", "directory": "/example", "subdirectory": "/example", "filename": "example.txt", "file_name": "example.txt",
	"policy": emptyDocument, "policy_data": emptyDocument, "policy_document": emptyDocument, "json": emptyDocument, "base64": "ZXhhbXBsZQ==",
	"password": "Change-me-0123456789", "passphrase": "Change-me-0123456789",
	"schedule": "0 3 * * *", "cron": "0 3 * * *", "cron_expression": "0 3 * * *", "time_zone": "UTC", "timezone": "UTC",
	"timestamp": "2040-01-01T00:00:00Z", "rfc3339": "2040-01-01T00:00:00Z",
	"duration": "60s", "timeout": "60s", "interval": "60s", "period": "", "ttl": "", "memory": "",
	"language_code": "en-US", "locale": "en-US", "country_code": "US", "currency_code": "USD",
	"uuid": "00000000-0000-4000-8000-000000000000", "version": "1", "api_version": "v1", "regex": ".*",
}

var numbers = map[string]int{
	"port": 443, "ttl": 300, "timeout": 60, "interval": 60, "period": 60, "seconds": 60, "sec": 60, "minutes": 5, "hours": 24, "days": 7,
	"priority": 100, "asn": 65000, "vlan": 100, "mtu": 1500, "percent": 50, "percentage": 50, "status_code": 200,
	"gb": 10, "gib": 10, "mb": 1024, "memory": 1024, "length": 16, "prefix_length": 24, "bits": 2048, "year": 2040,
}

func number(f *schema.Field) int {
	if listed, err := strconv.Atoi(firstListed(f.Description)); err == nil {
		return listed
	}
	value, known := byEnding(numbers, f.Name)
	if !known {
		value, known = byEnding(numbers, singular(f.Name))
	}
	if !known {
		value = 1
	}
	return bounded(value, f.Description)
}
