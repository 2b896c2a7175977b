// Package schematest generates random Terraform schemas, and values that conform
// to them, for property tests. Everything it makes is legal in the plugin
// protocol, and as awkward as that allows.
package schematest

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with a fixed seed, so that a run is repeatable. Pass
// -rapid.seed and -rapid.checks to search further.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// awkwardWords mean something to Go, the go tool, Kubernetes, CEL, YAML or generated code.
var awkwardWords = strings.Fields(`
	type func map range select default package import interface var go string error nil true false any init main len
	internal vendor testdata test linux windows amd64 js con nul aux doc
	kind metadata spec status api_version name namespace items list
	in as self has null if let loop void
	y n on off yes no 1e3 0x1f 007
	id ref refs selector secret secret_ref parameters observation init_parameters for_provider at_provider
	deep_copy deep_copy_into provider_config provider_config_usage timeouts tags shared cluster m
	policy policies status statuses address addresses series ip ips url api acl v1 v1alpha1 s3 3d 2 802_1x`)

func word() *rapid.Generator[string] {
	// Few plain words, so that names often collide.
	return rapid.OneOf(rapid.SampledFrom([]string{"a", "b", "ab", "a1", "item"}), rapid.SampledFrom(awkwardWords))
}

// Name generates the name of an attribute or a block.
func Name() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		name := strings.Join(rapid.SliceOfN(word(), 1, 3).Draw(t, "words"), "_")
		switch rapid.IntRange(0, 40).Draw(t, "twist") {
		case 20:
			return "_" + name
		case 21:
			return name + "_"
		case 22:
			return strings.ReplaceAll(name, "_", "__")
		case 23:
			return strings.ReplaceAll(name, "_", "")
		case 24:
			return strings.Repeat("very_long_", 8) + name
		case 25:
			return "_"
		default:
			return name
		}
	})
}

// memberName generates the name of a member of an object type, which can be any text.
func memberName() *rapid.Generator[string] {
	return rapid.OneOf(Name(), Name(), Name(), rapid.SampledFrom([]string{"Name", "camelCase", "with-dash", "a.b", "größe", "名前"}))
}

// TypeName generates the name of a resource or data source of the provider acme.
func TypeName() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		switch name := Name().Draw(t, "name"); rapid.IntRange(0, 30).Draw(t, "twist") {
		case 20:
			return "acme"
		case 21:
			return "acme_" + strings.ReplaceAll(name, "_", "-")
		case 22:
			return "acme_" + strings.ToUpper(name)
		case 23:
			return "other_" + name
		default:
			return "acme_" + name
		}
	})
}

// Description generates text that would be more than text if it were not escaped.
func Description() *rapid.Generator[string] {
	line := rapid.SampledFrom([]string{
		"", "Plain words.", "+kubebuilder:validation:Required", " +optional", "go:generate false", "go:build ignore", "line x.go:1",
		"*/ func init() {} /*", "`back` \"double\" 'single' \\n", "---", "key: value # comment", "- item", "\ttabbed ", "{{ .x }} %s ${x}",
		"TODO: kept", "Deprecated: not really", "größe 名前 🙂", "a\rb", "\ufeff\u2028\u0085", "\x00\x1b[0m", "<b>&amp;</b>",
	})
	return rapid.Map(rapid.SliceOfN(line, 0, 3), func(lines []string) string { return strings.Join(lines, "\n") })
}
