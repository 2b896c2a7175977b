package docs

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planewright/planewright/pkg/schema"
)

// The limits, in bytes. The longest page of the aws provider has about 100 KB.
const (
	maxPage     = 2 << 20
	maxMetadata = 128 << 20
)

// reader collects the pages of one provider.
type reader struct {
	schema   *schema.Provider
	found    *Provider
	warnings []Warning
}

func (r *reader) warn(page, format string, args ...any) {
	r.warnings = append(r.warnings, Warning{page, fmt.Sprintf(format, args...)})
}

// Read reads a folder of Markdown pages, or upjet's provider-metadata.yaml. The
// references in earlier stay, because they are fields of a published API.
func Read(source string, s *schema.Provider, earlier *Provider) (*Provider, []Warning, error) {
	info, err := os.Stat(source)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the provider's documentation: %w", err)
	}
	r := &reader{schema: s, found: &Provider{Format: format, Resources: map[string]*Page{}, DataSources: map[string]*Page{}}}
	if info.IsDir() {
		err = r.readFolder(source)
	} else {
		err = r.readMetadata(source)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", source, err)
	}
	if len(r.found.Resources)+len(r.found.DataSources) == 0 {
		return nil, nil, fmt.Errorf("%s has no page about this provider's types; give the folder that holds resources and data-sources (or r and d), or a provider-metadata.yaml", source)
	}
	keepReferences(r.found.Resources, earlier.Resources)
	keepReferences(r.found.DataSources, earlier.DataSources)
	return r.found, r.warnings, nil
}

func keepReferences(pages, earlier map[string]*Page) {
	for name, old := range earlier {
		if old == nil || len(old.References) == 0 {
			continue
		}
		if pages[name] == nil {
			pages[name] = newPage()
		}
		maps.Copy(pages[name].References, old.References)
	}
}

func newPage() *Page { return &Page{Fields: map[string]string{}, References: map[string]Target{}} }

func decoded(text io.Reader) io.Reader {
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop))
}

func readText(file string, limit int64) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(decoded(f), limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	return text, err
}

func (r *reader) readFolder(root string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		switch name, extension := entry.Name(), path.Ext(file); {
		// cdktf has the same pages again, for other languages.
		case entry.IsDir() && file != "." && (name == "cdktf" || name == "vendor" || strings.HasPrefix(name, ".")):
			return fs.SkipDir
		case !entry.IsDir() && (extension == ".md" || extension == ".markdown"):
			r.readPage(root, file)
		}
		return nil
	})
}

func (r *reader) readPage(root, file string) {
	full, blockType, schemas, pages := filepath.Join(root, file), "resource", r.schema.Resources, r.found.Resources
	switch filepath.Base(filepath.Dir(full)) {
	case "resources", "r":
	case "data-sources", "d":
		blockType, schemas, pages = "data", r.schema.DataSources, r.found.DataSources
	default:
		return
	}
	stem, _, _ := strings.Cut(path.Base(file), ".")
	name := typeOfPage(stem, schemas)
	if name == "" {
		r.warn(full, "is about no type that the schema has")
		return
	}
	text, err := readText(full, maxPage)
	if err != nil {
		r.warn(full, "%v", err)
		return
	}
	page, parsed := newPage(), parseMarkdown(text)
	page.Description = parsed.description
	page.place(schemas[name].Body, parsed.sections)
	var examples []Example
	var unreadable error
	for _, code := range parsed.code {
		found, err := parseExamples(code, blockType, name)
		examples, unreadable = append(examples, found...), cmp.Or(unreadable, err)
	}
	page.learn(schemas[name].Body, examples)
	page.Import = readImport(schemas[name].Body, name, string(text))
	if len(examples) == 0 && unreadable != nil {
		r.warn(full, "its example cannot be read: %v", unreadable)
	} else if len(examples)+len(page.Fields) == 0 {
		r.warn(full, "has no example of %s, and describes none of its fields", name)
	}
	pages[name] = page
}

// typeOfPage allows for the provider's prefix, which a page's name mostly lacks.
func typeOfPage(stem string, schemas map[string]*schema.Resource) string {
	if schemas[stem] != nil {
		return stem
	}
	var found []string
	for name := range schemas {
		if _, rest, _ := strings.Cut(name, "_"); rest == stem {
			found = append(found, name)
		}
	}
	if len(found) == 0 {
		return ""
	}
	return slices.Min(found)
}
