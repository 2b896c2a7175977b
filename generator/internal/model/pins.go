package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/schema"
)

// pinsFormat is the latest version, which a repo has from edition 2 on. This release reads all earlier ones.
const pinsFormat = 2

// Pins is what earlier runs published. The zero Pins is that of a first run.
type Pins struct {
	// kinds is keyed by Kind.Source.
	kinds    map[string]*KindPin
	provider FieldPins
	// edition is zero for the first. inferred has what this run's kinds are to be pinned with.
	edition          int
	inferred         map[string]*config.Resource
	providerInferred map[string]config.Field
}

// KindPin is what one kind was published as.
type KindPin struct {
	Group    string `json:"group"`
	Kind     string `json:"kind"`
	Plural   string `json:"plural"`
	Singular string `json:"singular,omitempty"`
	// Version is that in which the fields were published. It is empty for v1alpha1.
	Version string `json:"version,omitempty"`
	// Rule is what the configuration said of these names.
	Rule   string    `json:"rule,omitempty"`
	Fields FieldPins `json:"fields,omitempty"`
	// Inferred is what no rule said, and was worked out.
	Inferred *config.Resource `json:"inferred,omitempty"`
}

func (p *KindPin) singular() string { return cmp.Or(p.Singular, strings.ToLower(p.Kind)) }

// FieldPins holds, by Terraform name, the fields of an object whose name or form a
// change of the schema could alter.
type FieldPins map[string]FieldPin

// FieldPin is what one field was published as.
type FieldPin struct {
	// Name is the field's name in a manifest, or Secret if it was a secret.
	Name   string `json:"name,omitempty"`
	Secret string `json:"secret,omitempty"`
	// As is asObject or asArray for a field that holds objects.
	As     string    `json:"as,omitempty"`
	Fields FieldPins `json:"fields,omitempty"`
}

const (
	asObject = "object"
	asArray  = "array"
)

type pinsFile struct {
	Comment          string                  `json:"comment"`
	Format           int                     `json:"format"`
	Edition          int                     `json:"edition,omitempty"`
	ProviderInferred map[string]config.Field `json:"providerInferred,omitempty"`
	Provider         FieldPins               `json:"provider"`
	Kinds            map[string]*KindPin     `json:"kinds"`
}

// ParsePins reads what Pins.Encode wrote, and an author may have edited.
func ParsePins(data []byte) (*Pins, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("decoding text: %w", err)
	}
	var file pinsFile
	err = json.Unmarshal(data, &file)
	switch syntax, isSyntax := errors.AsType[*json.SyntaxError](err); {
	case isSyntax:
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	case file.Format < 1 || file.Format > pinsFormat:
		return nil, fmt.Errorf("has format %d, and this release reads 1 to %d", file.Format, pinsFormat)
	case err != nil:
		return nil, err
	}
	errs := []error{file.Provider.check("provider")}
	for _, source := range slices.Sorted(maps.Keys(file.Kinds)) {
		errs = append(errs, file.Kinds[source].check(source))
	}
	return &Pins{kinds: file.Kinds, provider: file.Provider, edition: file.Edition, providerInferred: file.ProviderInferred}, errors.Join(errs...)
}

var (
	validKind  = regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,58}$`)
	validField = regexp.MustCompile(`^[A-Za-z0-9]{1,250}$`)
)

func (p *KindPin) check(source string) error {
	if p == nil || !validKind.MatchString(p.Kind) || (p.Group != "" && len(validation.IsDNS1123Label(p.Group)) > 0) ||
		len(validation.IsDNS1035Label(p.Plural))+len(validation.IsDNS1035Label(p.singular())) > 0 {
		return fmt.Errorf("%s: needs a group, kind and plural that Kubernetes allows", source)
	}
	return p.Fields.check(source)
}

func (pins FieldPins) check(path string) error {
	var errs []error
	for _, field := range slices.Sorted(maps.Keys(pins)) {
		pin := pins[field]
		if name := pin.Name + pin.Secret; name != "" && !validField.MatchString(name) {
			errs = append(errs, fmt.Errorf("%s.%s: a name must be letters and digits", path, field))
		}
		if pin.As != "" && pin.As != asObject && pin.As != asArray {
			errs = append(errs, fmt.Errorf(`%s.%s: "as" must be %q or %q`, path, field, asObject, asArray))
		}
		if len(pin.Fields) > 0 {
			errs = append(errs, pin.Fields.check(path+"."+field))
		}
	}
	return errors.Join(errs...)
}

// Encode returns the pin file, with a line for each kind. current holds API.Pin
// by Kind.Source; kinds that it lacks keep the pins that they had.
func (p *Pins) Encode(comment string, provider FieldPins, current map[string]json.RawMessage) ([]byte, error) {
	if provider == nil {
		provider = p.provider
	}
	head := pinsFile{Comment: comment, Format: 1, Provider: provider}
	if p.edition > 1 {
		head.Format, head.Edition, head.ProviderInferred = pinsFormat, p.edition, p.providerInferred
	}
	out, err := json.Marshal(head)
	if err != nil {
		return nil, err
	}
	out = append(bytes.TrimSuffix(out, []byte("null}")), '{')
	sources := slices.AppendSeq(slices.Collect(maps.Keys(current)), maps.Keys(p.kinds))
	slices.Sort(sources)
	for _, source := range slices.Compact(sources) {
		key, err := json.Marshal(source)
		pin := current[source]
		if pin == nil && err == nil {
			pin, err = json.Marshal(p.kinds[source])
		}
		if err != nil {
			return nil, err
		}
		out = fmt.Appendf(out, "\n%s:%s,", key, pin)
	}
	return append(bytes.TrimSuffix(out, []byte(",")), "\n}}\n"...), nil
}

func (k *Kind) encodePin(nodes []*node) (json.RawMessage, error) {
	pin := KindPin{Group: k.Group.Name, Kind: k.Name, Plural: k.Plural, Rule: k.configuredNames(), Fields: pinsOf(nodes), Inferred: k.inferred}
	if k.Version != defaultVersion {
		pin.Version = k.Version
	}
	if k.Singular != pin.singular() {
		pin.Singular = k.Singular
	}
	return json.Marshal(pin)
}

// fieldPins has none for a new version beside the pinned one, which is the time to follow the schema again.
func (k *Kind) fieldPins() FieldPins {
	pinned := cmp.Or(k.pin.Version, defaultVersion)
	if slices.ContainsFunc(k.Rule.EarlierVersions, func(v config.EarlierVersion) bool { return v.Version == pinned }) && pinned != k.Version {
		return nil
	}
	return k.pin.Fields
}

func pinsOf(nodes []*node) FieldPins {
	pins := FieldPins{}
	for _, n := range nodes {
		if n.Views == 0 {
			continue
		}
		pin := FieldPin{As: n.writtenAs()}
		if len(n.children) > 0 {
			pin.Fields = pinsOf(n.children)
		}
		if n.Secret {
			pin.Secret = n.JSON
		} else if n.renamed || !isRegular(n.Schema.Name) {
			pin.Name = n.JSON
		}
		if pin.Name+pin.Secret+pin.As != "" || len(pin.Fields) > 0 {
			pins[n.Schema.Name] = pin
		}
	}
	return pins
}

// Fit reports whether a schema is of the provider whose types are pinned, going by their first word.
func (p *Pins) Fit(s *schema.Provider) bool {
	firstWord := func(name string) string {
		word, _, _ := strings.Cut(strings.TrimPrefix(name, "data."), "_")
		return word
	}
	pinned := map[string]bool{}
	for source := range p.kinds {
		pinned[firstWord(source)] = true
	}
	for _, types := range []map[string]*schema.Resource{s.Resources, s.DataSources} {
		for name := range types {
			if pinned[firstWord(name)] {
				return true
			}
		}
	}
	return len(pinned) == 0
}
