package generator

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/emit/crd"
	"github.com/planewright/planewright/generator/internal/emit/example"
	"github.com/planewright/planewright/generator/internal/emit/gocode"
	"github.com/planewright/planewright/generator/internal/emit/reference"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/generator/internal/lock"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/internal/repotable"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

// This file has the jobs of a run: which emitter makes which file.

func (w *writer) kind(k *builtKind) {
	defer w.advance()
	earlier, reserved := w.earlierVersions(k.Kind)
	api, err := w.provider.Build(k.Kind, reserved)
	if err != nil {
		w.fail(err)
		return
	}
	k.pin, k.notes, k.recovery = api.Pin, api.Notes, api.Recovery()
	k.references = referencesIn(slices.Concat(api.Definition.Fields, api.Definition.Added), k.Rule.Fields, "", w.inferred.Why[k.Rule], w.in.docs.Page(k.Rule))
	writeExample := w.example(api)
	for i, o := range api.Objects {
		w.object(o, earlier[i].Earlier, api.Shared, writeExample)
	}
	w.history(api, earlier)
	w.write(typesFile(api.Shared, k.FileStem()), func(dst []byte) ([]byte, error) { return gocode.SharedTypes(dst, api), nil })
	w.write(referenceFile(k.Kind), func(dst []byte) ([]byte, error) { return reference.Write(dst, api), nil })
	w.write(path.Join(gocode.GroupDir(k.Group), gocode.DefinitionFile(k.Kind)), func(dst []byte) ([]byte, error) {
		stored, err := kinds.EncodeDefinition(api.Definition)
		return append(append(dst, stored...), '\n'), err
	})
}

// exampleWriter appends a kind's example in one scope.
type exampleWriter func(dst []byte, o *model.Object) []byte

func (w *writer) example(api *model.API) exampleWriter {
	sample := w.in.docs.Example(api.Kind.Rule)
	// There is no preset where nothing was inferred.
	if w.inferred.Preset == nil {
		return func(dst []byte, o *model.Object) []byte { return example.Write(dst, api, o, sample) }
	}
	return example.Composer{Provider: w.provider, Hints: w.in.config.ExampleHints, Preset: w.inferred.Preset.ExampleHints}.Compose(api, sample).Write
}

func configExample(dst []byte, o *model.Object) []byte { return example.Write(dst, nil, o, nil) }

// object writes a kind's files in one scope.
func (w *writer) object(o *model.Object, earlier model.Earlier, shared model.Package, writeExample exampleWriter) {
	stem := strings.ToLower(o.Kind)
	w.write(typesFile(o.Package, stem), func(dst []byte) ([]byte, error) { return gocode.Types(dst, o, shared), nil })
	file, err := crdFile(o)
	w.write(file, func(dst []byte) ([]byte, error) { return crd.Write(dst, o, earlier), err })
	if o.Role != model.UsageRole {
		w.write(exampleFile(o.Package, stem), func(dst []byte) ([]byte, error) { return writeExample(dst, o), nil })
	}
}

func (w *writer) group(g *model.Group) {
	for p, names := range w.provider.Packages(g) {
		w.write(path.Join(p.Dir, registerFile), func(dst []byte) ([]byte, error) { return gocode.Register(dst, p, names) })
		w.write(path.Join(p.Dir, methodsFile), func(dst []byte) ([]byte, error) { return gocode.ManagedMethods(dst, p, names) })
	}
	w.write(path.Join(gocode.GroupDir(g), groupFile), func(dst []byte) ([]byte, error) { return gocode.Group(dst, w.provider, g) })
	w.member(g.Dir, g)
}

// member writes the main package of one member of a family. g is nil for the one with the ProviderConfigs.
func (w *writer) member(dir string, g *model.Group) {
	if w.in.config.Family {
		w.write(path.Join(layout.Family, dir, mainFile), func(dst []byte) ([]byte, error) { return gocode.Member(dst, w.provider, g) })
	}
}

// providerConfigs writes the ProviderConfig kinds, and the top of the table, which registers them.
func (w *writer) providerConfigs() {
	w.configs = w.provider.BuildConfigs(w.in.config.HandWrittenProviderConfigs)
	var packages []model.Package
	for _, tree := range w.provider.Scopes() {
		var objects []*model.Object
		var names []string
		for _, o := range w.configs.Objects {
			if o.Package.Tree == tree {
				w.object(o, model.Earlier{}, model.Package{}, configExample)
				objects, names = append(objects, o), append(names, o.Kind)
			}
		}
		if p := w.provider.ConfigPackage(tree); len(objects) > 0 {
			w.write(path.Join(p.Dir, registerFile), func(dst []byte) ([]byte, error) { return gocode.Register(dst, p, names) })
			w.write(path.Join(p.Dir, methodsFile), func(dst []byte) ([]byte, error) { return gocode.ConfigMethods(dst, objects) })
			packages = append(packages, p)
		}
	}
	w.write(path.Join(gocode.TableDir, tableFile), func(dst []byte) ([]byte, error) { return gocode.Table(dst, w.provider) })
	w.write(path.Join(gocode.BaseDir, tableFile), func(dst []byte) ([]byte, error) { return gocode.Base(dst, w.provider, packages) })
	w.member(layout.ConfigMember, nil)
	w.write(repotable.IndexFile, func(dst []byte) ([]byte, error) {
		return gocode.Index(dst, w.provider, needsGo(w.in.config), scaffold.Pristine(w.in.config.Module))
	})
	w.write(repotable.SettingsFile, func(dst []byte) ([]byte, error) {
		stored, err := kinds.EncodeSettings(&kinds.Settings{
			Config: w.in.schema.Config, Fields: w.configs.Fields, Meta: w.in.schema.Meta, MaxConcurrentCalls: w.in.config.MaxConcurrentCalls,
		})
		return append(append(dst, stored...), '\n'), err
	})
}

// needsGo says what a configuration has that the prebuilt runtime would run without. Hooks show in the repo's Go.
func needsGo(c *config.Provider) string {
	switch {
	case c.Inherited != nil:
		return "a converted upjet configuration"
	case c.HandWrittenProviderConfigs:
		return "hand-written ProviderConfigs"
	default:
		return ""
	}
}

// schemaCopy keeps the whole schema in the repo, so that it can be regenerated from itself.
func (w *writer) schemaCopy() {
	if w.in.schemaInRepo {
		return
	}
	w.write(schemaFile, func(dst []byte) ([]byte, error) {
		text := bytes.NewBuffer(dst)
		err := schema.WriteJSON(text, w.in.schema)
		return text.Bytes(), err
	})
}

// docsCopy keeps what was taken from the provider's documentation.
func (w *writer) docsCopy() {
	if w.Docs != "" {
		w.write(docsFile, w.in.docs.Append)
	}
}

func (w *writer) scaffold() {
	files, err := scaffold.Files(scaffold.Repo{Provider: w.in.config, Locked: w.Lock != nil || w.change.Has(lock.File), Released: scaffold.IsRelease(w.Runtime)})
	if err != nil {
		w.fail(err)
		return
	}
	if files[scaffold.ModuleFile] = nil; !w.change.Has(scaffold.ModuleFile) {
		files[scaffold.ModuleFile], err = scaffold.Module(w.in.config.Module, w.Runtime)
		w.fail(err)
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if !w.change.Has(pinsFile) || w.lacks(file) {
			w.fail(w.change.Create(file, files[file]))
		}
	}
	if w.change.Has(scaffold.ConfigFile) && !w.repoHasConfig(files[scaffold.ConfigFile]) {
		w.configWarning = "differs from the configuration of this run, so `make generate` will undo the difference; edit it to match"
	}
}

// lacks reports whether a repo needs a file of the scaffold back. It does not if the
// author can do without it, or has put other Go files in its place.
func (r *run) lacks(file string) bool {
	if file == scaffold.ConfigFile {
		file = path.Join(path.Dir(file), "config.go")
	}
	if path.Ext(file) != ".go" {
		return !scaffold.IsOptional(file)
	}
	others, _ := fs.Glob(os.DirFS(r.Out), path.Join(path.Dir(file), "*.go"))
	return len(others) == 0
}

// repoHasConfig reports whether the repo's own configuration comes to the given one.
func (r *run) repoHasConfig(wanted []byte) bool {
	c, err := r.repoConfig()
	if err == nil {
		c, err = r.in.withDefaults(c, r.Options)
	}
	if err != nil {
		return false
	}
	got, err := scaffold.Config(c)
	return err == nil && bytes.Equal(got, wanted)
}

func (r *run) writePins() error {
	const comment = "What this provider has published. Planewright keeps it up to date; commit it."
	current := make(map[string]json.RawMessage, len(r.kinds))
	for _, k := range r.kinds {
		current[k.Source()] = k.pin
	}
	text, err := r.in.pins.Encode(comment, r.configs.Pins, current)
	if err != nil {
		return fmt.Errorf("making %s: %w", pinsFile, err)
	}
	return r.change.Update(pinsFile, text)
}
