package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the largest configuration file, in bytes.
const MaxFileSize = 16 << 20

// Load reads a configuration from a YAML file, as Parse does.
func Load(path string) (*Provider, error) {
	file, err := os.Open(path) //nolint:gosec // The path is the user's to choose.
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	return Parse(path, data)
}

// Parse reads a configuration from YAML. It reports every unknown key, repeated
// key and value of the wrong type, each with filename and its line, and returns the
// rest beside that error. Whether the configuration fits a schema is for Resolve to say.
func Parse(filename string, data []byte) (*Provider, error) {
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", filename, MaxFileSize>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filename, err)
	}
	p := &Provider{source: &source{filename: filename, lines: map[string]int{}}}
	d := &decoder{faults: faults{source: p.source}}
	documents := yaml.NewDecoder(bytes.NewReader(text))
	for found := false; ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, explainSyntax(filename, text, err)
		}
		switch root := document.Content[0]; {
		case isNull(root):
		case found:
			d.failOnLine(root.Line, nil, errors.New("a second YAML document starts here; the configuration is one document"))
		default:
			found = true
			d.decode(root, nil, reflect.ValueOf(p).Elem())
		}
	}
	return p, d.err()
}

var syntaxLine = regexp.MustCompile(`^yaml: line (\d+): `)

// syntaxHints are the usual slips, by the look of the line that has one.
var syntaxHints = []struct {
	line *regexp.Regexp
	hint string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`^ *\x{a0}|:\x{a0}`), "replace the no-break space with a plain one"},
	{regexp.MustCompile("^```"), "remove the Markdown fence"},
	{regexp.MustCompile(`^\s*(- )?\*|[:{\[,] *\*[^ ]*[*._]`), "put quotes around a pattern that starts with *"},
	{regexp.MustCompile(`: +\{\{`), "put quotes around a template"},
	{regexp.MustCompile(`: +\[[^"']*\w\[`), "put quotes around a path with brackets"},
}

// explainSyntax adds the likely cause. The slip may be just above the line that
// the parser names, or anywhere below it.
func explainSyntax(filename string, text []byte, err error) error {
	first, where, problem := 1, filename, strings.TrimPrefix(err.Error(), "yaml: ")
	if match := syntaxLine.FindStringSubmatch(err.Error()); match != nil {
		first, _ = strconv.Atoi(match[1])
		where, problem = filename+":"+match[1], err.Error()[len(match[0]):]
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		for _, slip := range syntaxHints {
			if number >= first-1 && !bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) && slip.line.Match(line) {
				return fmt.Errorf("%s: not valid YAML: %s; on line %d, %s", where, problem, number, slip.hint)
			}
		}
	}
	return fmt.Errorf("%s: not valid YAML: %s", where, problem)
}
