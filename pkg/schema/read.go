package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a schema file. The aws provider's has 19 MB and 15 levels.
const (
	// MaxFileSize is in bytes.
	MaxFileSize = 512 << 20
	// MaxDepth counts the blocks, nested attributes and types around a value.
	MaxDepth = 100
)

const ifUnknown = "make the file again, or use a later Planewright"

const howToMake = "make one with `terraform providers schema -json` or `tofu providers schema -json`"

var (
	errTooLarge = fmt.Errorf("the schema is larger than the limit of %d MiB", MaxFileSize>>20)
	errTooDeep  = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
)

// ReadJSON reads the output of `terraform providers schema -json` or `tofu
// providers schema -json`. provider is the address of one of the file's
// providers, or its end, such as aws or hashicorp/aws. It may be empty when the
// file has only one. Neither program writes Meta.
func ReadJSON(r io.Reader, provider string) (*Provider, error) {
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	file, err := parseFile(text)
	if err != nil {
		return nil, err
	}
	address, err := choose(slices.Sorted(maps.Keys(file.Providers)), provider)
	if err != nil {
		return nil, err
	}
	return convert(address, file.Providers[address])
}

func readText(r io.Reader) ([]byte, error) {
	var text bytes.Buffer
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			if info.Size() > MaxFileSize {
				return nil, errTooLarge
			}
			text.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	limited := &io.LimitedReader{R: r, N: MaxFileSize + 1}
	if _, err := text.ReadFrom(transform.NewReader(limited, unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, fmt.Errorf("reading the schema: %w", err)
	}
	if limited.N == 0 {
		return nil, errTooLarge
	}
	return text.Bytes(), nil
}

func parseFile(text []byte) (*wireFile, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the schema file is empty; " + howToMake)
	}
	var file wireFile
	err := json.Unmarshal(text, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, explainSyntax(text, syntax)
	}
	// What the file is explains a value of the wrong type better than the value does.
	major, _, _ := strings.Cut(file.FormatVersion, ".")
	wrongType, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case bool(file.PlannedValues):
		return nil, errors.New("this is a Terraform plan, not a provider schema; " + howToMake)
	case bool(file.TerraformVersion) && file.Providers == nil:
		return nil, errors.New("this is a Terraform state or other output, not a provider schema; " + howToMake)
	case file.FormatVersion != "" && major != "0" && major != "1":
		return nil, fmt.Errorf("the schema has format_version %q, and this release reads up to 1.x", file.FormatVersion)
	case wrongType != nil && wrongType.Field != "":
		return nil, fmt.Errorf("%s: %s cannot be a JSON %s", position(text, wrongType.Offset), wrongType.Field, wrongType.Value)
	case file.FormatVersion == "":
		return nil, errors.New("this JSON has no format_version, so it is not a provider schema; " + howToMake)
	case len(file.Providers) == 0:
		return nil, errors.New("the schema file lists no provider; make it in a directory whose configuration requires the provider, after `init`")
	}
	return &file, err
}

func explainSyntax(text []byte, err *json.SyntaxError) error {
	// A line break in a string is an error of its own, which would hide that the file ends there.
	endsEarly := strings.Contains(err.Error(), "unexpected end") ||
		(text[err.Offset-1] <= ' ' && len(bytes.TrimSpace(text[err.Offset:])) == 0) ||
		strings.HasPrefix(err.Error(), "invalid character ' '") && int(err.Offset) == len(text)
	switch {
	case endsEarly:
		return fmt.Errorf("the schema is truncated: its JSON breaks off after %d bytes", len(text))
	case strings.Contains(err.Error(), "exceeded max depth"):
		return fmt.Errorf("the schema is %w", errTooDeep)
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return errors.New("this is a zip archive, such as a saved Terraform plan, not a provider schema; " + howToMake)
	default:
		const shown = 24
		from := text[err.Offset-1:]
		return fmt.Errorf("the schema is not JSON: %s, at %q: %w; %s", position(text, err.Offset), from[:min(shown, len(from))], err, howToMake)
	}
}

func position(text []byte, offset int64) string {
	before := text[:max(offset-1, 0)]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n'))
}

func choose(addresses []string, wanted string) (string, error) {
	matches := slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		return wanted != "" && !strings.HasSuffix(strings.ToLower("/"+address), strings.ToLower("/"+wanted))
	})
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		return "", fmt.Errorf("the schema file has no provider %q; it has %s", wanted, strings.Join(addresses, ", "))
	default:
		return "", fmt.Errorf("the schema file has several providers; choose one with --provider: %s", strings.Join(matches, ", "))
	}
}
