// Package documents reads Kubernetes manifests from files, and remembers the line of each field.
package documents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// Place is a line of a file. Line is zero where the whole file is meant.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Fault is something that could not be read.
type Fault struct {
	Place
	Message string
}

// Document is one object of a file.
type Document struct {
	*unstructured.Unstructured
	source *source
	// path leads to it from the top of its source, if that is a List.
	path string
}

// source is one YAML document or JSON value.
type source struct {
	Place
	text []byte
}

const quotes = "'\"`:"

var (
	separator = regexp.MustCompile(`(?m)^(---|\.\.\.)([ \t]|$)`)
	lineEnds  = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	yamlLine  = regexp.MustCompile(`(?s)^.*?line (\d+): `)
)

// Parse returns the objects in YAML or JSON, with each List replaced by its items.
func Parse(file string, text []byte) (found []Document, faults []Fault) {
	for _, s := range split(file, []byte(lineEnds.Replace(string(text)))) {
		data, err := yaml.YAMLToJSON(s.text)
		if json.Valid(s.text) {
			// Not all JSON is YAML.
			data, err = s.text, nil
		}
		var value any
		if err == nil {
			err = kjson.Unmarshal(data, &value)
		}
		if err != nil {
			faults = append(faults, s.fault("not valid YAML: ", err))
		} else if value != nil {
			found, faults = s.objects(value, "", found, faults)
		}
	}
	return found, faults
}

func split(file string, text []byte) (sources []*source) {
	line, from := 1, 0
	cut := func(to, next int) {
		sources = append(sources, &source{Place{file, line}, text[from:to]})
		line, from = line+bytes.Count(text[from:next], []byte("\n")), next
	}
	for values := json.NewDecoder(bytes.NewReader(text)); bytes.HasPrefix(bytes.TrimSpace(text[from:]), []byte("{")); {
		if values.Decode(&json.RawMessage{}) != nil {
			break
		}
		end := int(values.InputOffset())
		cut(end, len(text)-len(bytes.TrimLeft(text[end:], "\n")))
	}
	start := from
	for _, at := range separator.FindAllIndex(text[start:], -1) {
		cut(start+at[0], start+at[0]+len("---"))
	}
	cut(len(text), len(text))
	return sources
}

// fault moves the line of a parser's error from the document to the file.
func (s *source) fault(prefix string, err error) Fault {
	f := Fault{s.Place, err.Error()}
	if match := yamlLine.FindStringSubmatch(f.Message); match != nil {
		line, _ := strconv.Atoi(match[1]) // It is all digits.
		f.Line, f.Message = f.Line+line-1, f.Message[len(match[0]):]
	} else if f.Message = strings.TrimPrefix(f.Message, "yaml: "); strings.ContainsAny(f.Message, quotes) {
		// An error with no line may go on to quote a value, such as a password that begins with a star.
		f.Message = strings.TrimSpace(f.Message[:strings.IndexAny(f.Message, quotes)])
	}
	first, _, _ := strings.Cut(f.Message, "\n")
	f.Message = prefix + first
	return f
}

func (s *source) objects(value any, path string, found []Document, faults []Fault) ([]Document, []Fault) {
	fields, _ := value.(map[string]any)
	d := Document{&unstructured.Unstructured{Object: fields}, s, path}
	items, hasItems := fields["items"].([]any)
	switch {
	case d.GetKind() == "" || d.GetAPIVersion() == "":
		return found, append(faults, Fault{d.At(""), "this is no Kubernetes object: it needs an apiVersion and a kind"})
	case d.GetKind() != "List" && (!hasItems || !strings.HasSuffix(d.GetKind(), "List")):
		return append(found, d), faults
	}
	for i, item := range items {
		found, faults = s.objects(item, fmt.Sprintf("%sitems[%d].", path, i), found, faults)
	}
	return found, faults
}

// RepeatedKey finds a key that a document has twice, of which the last has won.
func (d Document) RepeatedKey() (_ Fault, found bool) {
	if d.path != "" || json.Valid(d.source.text) {
		// Programs write those.
		return Fault{}, false
	}
	_, err := yaml.YAMLToJSONStrict(d.source.text)
	if err == nil || bytes.Contains(d.source.text, []byte("<<:")) {
		// The parser takes a key that overrides a merged one for repeated.
		return Fault{}, false
	}
	return d.source.fault("", cmp.Or(errors.Unwrap(err), err)), true
}
