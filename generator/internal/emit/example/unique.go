package example

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/pkg/schema"
)

// This file has what must differ between the examples of a provider: names and address ranges.

const (
	// maxCloudName is about the tightest limit that clouds commonly have.
	maxCloudName = 30
	maxName      = 63
)

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// nouns are the words of a kind's type, after the provider's name.
func nouns(k *model.Kind) []string {
	all := words(k.Rule.Type)
	if len(all) > 1 {
		return all[1:]
	}
	return all
}

func digest(k *model.Kind) int { return int(crc32.ChecksumIEEE([]byte(k.Rule.Type)) >> 16) }

// nameOf returns the metadata.name of a kind's example. Several kinds can share a
// cloud's namespace, so it comes from the type, and a data source has its resource's.
func nameOf(k *model.Kind) string {
	limit, separator := maxName, "-"
	if f := nameArgument(k); f != nil {
		limit = maxCloudName
		if refusesHyphens(f) {
			separator = ""
		}
	}
	parts := nouns(k)
	name := strings.Join(append([]string{placeholder}, parts...), separator)
	if len(name) <= limit {
		return name
	}
	// The last words say most about what the thing is.
	mark := fmt.Sprintf("%04x", digest(k))
	for len(name) > limit {
		parts = parts[1:]
		name = strings.Join(slices.Concat([]string{placeholder}, parts, []string{mark}), separator)
	}
	return name
}

func nameArgument(k *model.Kind) *schema.Field {
	name := ptr.Deref(k.Rule.Behaviour.DefaultName, "name")
	if naming := k.Rule.Behaviour.ExternalName; naming != nil && naming.Argument != "" {
		name = naming.Argument
	}
	if f := k.Rule.Schema.Body.Field(name); f != nil && f.Settable() {
		return f
	}
	return nil
}

func refusesHyphens(f *schema.Field) bool {
	text := strings.ToLower(f.Description)
	return containsAny(text, "underscore", "alphanumeric") && !containsAny(text, "hyphen", "dash", "'-'", `"-"`, "(-)", "`-`")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func isRange(name string) bool {
	return containsAny(name, "cidr", "ip_range", "address_prefix", "address_space", "address_range", "ip_prefix", "source_range", "destination_range")
}

var (
	networkType = regexp.MustCompile(`_(network|vpc|vnet|vcn)(_v\d+)?$`)
	subnetType  = regexp.MustCompile(`_subnet(work)?(_v\d+)?$`)
)

// ownRange returns the argument with the addresses of a network or subnet, which needs them though its schema may offer other ways.
func ownRange(k *model.Kind) string {
	for _, name := range []string{"cidr", "cidr_block", "ip_cidr_range", "ip_range", "address_prefixes", "address_space"} {
		if f := k.Rule.Schema.Body.Field(name); f != nil && !f.Deprecated && (networkType.MatchString(k.Rule.Type) || subnetType.MatchString(k.Rule.Type)) {
			return name
		}
	}
	return ""
}

// nextRange gives a network 10.0.0.0/16, and any other kind a part of that for itself. Further ranges are outside it.
func (e *composition) nextRange(name string) string {
	second := e.ranges % 256
	e.ranges++
	switch {
	case strings.Contains(name, "v6"):
		return fmt.Sprintf("fd00:0:%x:%x::/64", second, e.rangeNumber())
	case networkType.MatchString(e.kind.Rule.Type):
		return fmt.Sprintf("10.%d.0.0/16", second)
	default:
		return fmt.Sprintf("10.%d.%d.0/24", second, e.rangeNumber())
	}
}

// rangeNumber starts from a digest, so that a new kind seldom moves another's range.
func (e *composition) rangeNumber() int {
	// Hints can use the numbers below the first.
	const first, count = 16, 240
	taken := map[int]bool{}
	takesRange := func(f *schema.Field) bool { return f.Settable() && isRange(f.Name) }
	for _, k := range e.Provider.Kinds() {
		if k != e.kind && !slices.ContainsFunc(k.Rule.Schema.Body.Fields, takesRange) {
			continue
		}
		number := digest(k) % count
		for taken[number] && len(taken) < count {
			number = (number + 1) % count
		}
		if taken[number] = true; k == e.kind {
			return first + number
		}
	}
	return first
}
