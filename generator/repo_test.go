package generator_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/schema"
)

var attribute, block = schematest.Attribute, schematest.Block

// acme is a provider whose resources all have the given fields.
func acme(types string, fields ...*schema.Field) *schema.Provider {
	if len(fields) == 0 {
		fields = []*schema.Field{attribute("label", cty.String)}
	}
	s := &schema.Provider{Address: schematest.Address, Config: schema.NewObject(), Resources: map[string]*schema.Resource{}}
	for name := range strings.FieldsSeq(types) {
		s.Resources[name] = &schema.Resource{Body: schema.NewObject(fields...)}
	}
	return s
}

func sample(name string) string {
	return filepath.Join(testbed.Root(), "testdata", "schemas", name+".json")
}

// repo is a folder that a test generates into.
type repo struct {
	*testing.T
	dir string
}

func newRepo(t *testing.T) repo { return repo{t, filepath.Join(t.TempDir(), "repo")} }

// options has no schema if s is nil, and the repo's own configuration if that is empty.
func (r repo) options(s *schema.Provider, configuration string) generator.Options {
	r.Helper()
	o := generator.Options{Out: r.dir, Runtime: "v0.1.0"}
	if s != nil {
		var text bytes.Buffer
		testbed.Must(r, schema.WriteJSON(&text, s))
		o.Schema = filepath.Join(filepath.Dir(r.dir), "schema.json")
		testbed.Must(r, os.WriteFile(o.Schema, text.Bytes(), 0o600))
	}
	if configuration != "" {
		var err error
		o.Config, err = config.Parse("provider.yaml", []byte(configuration))
		testbed.Must(r, err)
	}
	return o
}

func (r repo) run(o generator.Options) *generator.Report {
	r.Helper()
	report, err := generator.Generate(r.Context(), o)
	testbed.Must(r, err)
	return report
}

func (r repo) generate(s *schema.Provider, configuration string) *generator.Report {
	r.Helper()
	return r.run(r.options(s, configuration))
}

// fails wants a run to name each cause, and to leave the repo as it was.
func (r repo) fails(o generator.Options, causes ...string) {
	r.Helper()
	before := r.files()
	_, err := generator.Generate(r.Context(), o)
	contains(r.T, fmt.Sprint(err), causes...)
	equal(r.T, before, r.files())
}

// files has the content of each file, and an entry with a final slash for each folder.
func (r repo) files() map[string]string {
	r.Helper()
	files := map[string]string{}
	if _, err := os.Stat(r.dir); err != nil {
		return files
	}
	testbed.Must(r, fs.WalkDir(os.DirFS(r.dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			files[file+"/"] = ""
		} else if err == nil {
			files[file] = r.read(file)
		}
		return err
	}))
	return files
}

func (r repo) read(file string) string {
	r.Helper()
	text, err := os.ReadFile(filepath.Join(r.dir, file))
	testbed.Must(r, err)
	return string(text)
}

func (r repo) write(file, text string) {
	r.Helper()
	file = filepath.Join(r.dir, file)
	testbed.Must(r, os.MkdirAll(filepath.Dir(file), 0o755))
	testbed.Must(r, os.WriteFile(file, []byte(text), 0o600))
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%.4000s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.4000s", part, text)
		}
	}
}

// names gives each kind's "Kind plural.group" by its Terraform type.
func names(report *generator.Report) map[string]string {
	all := map[string]string{}
	for _, k := range report.Kinds {
		all[k.TerraformType] = k.Kind + " " + k.Plural + "." + strings.TrimSuffix(k.Group, ".planewright.io")
	}
	return all
}

func lines(notes []generator.Note) (all []string) {
	for _, n := range notes {
		all = append(all, n.String())
	}
	return all
}
