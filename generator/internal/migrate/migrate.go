// Package migrate makes a Planewright repo out of an upjet provider's.
//
// Write copies the upjet configuration and the ProviderConfig types, and writes the Go
// that joins them to Planewright. It only parses the old repo, whose modules need not
// be at hand. Finish then runs the new repo's own generator, and builds it.
package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/generator/internal/emit/scaffold"
	"github.com/planewright/planewright/generator/internal/model"
)

// Options says what to migrate, and where to.
type Options struct {
	Old, Out string
	// Plugin is the Terraform provider's binary. Without it, the provider is linked in if it was before.
	Plugin string
	// Runtime is as in generator.Options.
	Runtime string
}

// Edit is something that is left to the author.
type Edit struct {
	// File is in the new repo. Line is zero where the edit is about all of it.
	File string
	Line int
	Text string
}

func (e Edit) String() string {
	if e.Line == 0 {
		return e.File + ": " + e.Text
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Text)
}

// Migration is a new repo, and what is known of it so far.
type Migration struct {
	Options
	// Blocking edits must be made before the repo can be generated or built. Edits are the others.
	Blocking, Edits []Edit
	// LeftBehind says which of the author's files were not copied, and what to do about them.
	LeftBehind []string
	// Attributes has the extractors that only read a field, and Functions those that are linked in.
	Attributes map[string]config.Extractor
	Functions  []string
	// FromV1 is set if the imports were moved from upjet v1.
	FromV1 bool
	// Inputs are the variables that the first `make generate` needs, by name.
	Inputs map[string]string

	old   *oldRepo
	files map[string][]byte
	typed []typedExtractor
}

// Write starts the new repo. It writes nothing unless it has understood the old one.
func Write(o Options) (*Migration, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	old, err := readOldRepo(o.Old)
	if err != nil {
		return nil, err
	}
	m := &Migration{Options: o, FromV1: old.isV1(), Inputs: map[string]string{}, old: old, files: map[string][]byte{}}
	rules, err := m.plan()
	if err != nil {
		return nil, err
	}
	if err := generator.Init(o.Out, rules, o.Runtime); err != nil {
		return nil, err
	}
	// The name is for the scaffold. The kinds keep upjet's short name.
	rules.Name, rules.RootGroup = "", ""
	if m.files[scaffold.ConfigFile], err = scaffold.Config(&rules); err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(m.files)) {
		to := filepath.Join(o.Out, filepath.FromSlash(file))
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, m.files[file], 0o644)); err != nil { //nolint:gosec // It is source code.
			return nil, fmt.Errorf("writing %s: %w", file, err)
		}
	}
	return m, nil
}

// plan makes every file in memory, and returns the new repo's configuration.
func (m *Migration) plan() (config.Provider, error) {
	rules := config.Provider{Module: m.old.module(), HandWrittenProviderConfigs: true}
	entry, entryErr := m.old.entry()
	configs, configsErr := m.old.providerConfigs()
	if err := errors.Join(entryErr, configsErr); err != nil {
		return rules, err
	}
	extractors, err := m.copyAll(configs)
	if err != nil {
		return rules, err
	}
	functions := m.sortExtractors(extractors)
	rules.RootGroup, rules.Extractors = configs[0].group, m.Attributes
	label, _, _ := strings.Cut(rules.RootGroup, ".")
	rules.Name = model.Label(label)
	m.chooseInputs(entry)
	return rules, errors.Join(m.writeSources(entry, configs, functions), m.writeModule(), m.copyPublished(), m.listLeftBehind())
}

// chooseInputs says where the schema and the descriptions come from.
func (m *Migration) chooseInputs(e *entry) {
	copied := func(name string) string {
		if file := path.Join(copiedConfig, name); m.files[file] != nil {
			return file
		}
		return ""
	}
	if docs := copied("provider-metadata.yaml"); docs != "" && describesResources(m.files[docs]) {
		m.Inputs["DOCS"] = docs
	}
	switch schema := copied("schema.json"); {
	case m.Plugin != "":
		m.Inputs["PLUGIN"] = m.Plugin
	case e.isLinkable():
	case schema == "":
		m.Blocking = append(m.Blocking, Edit{File: upstreamFile, Text: "link the Terraform provider in, or give `make generate` its binary as PLUGIN"})
	default:
		m.Inputs["SCHEMA"] = schema
		release := cmp.Or(m.old.release(), "SOURCE@VERSION")
		m.Edits = append(m.Edits, Edit{File: "config/lock.json", Text: "the Terraform provider runs as a binary. `make upgrade VERSION=" + release + "` downloads it, and writes this file"})
	}
}

// describesResources is false for the empty metadata that upjet accepts. The generator reports one that is malformed.
func describesResources(metadata []byte) bool {
	var parsed struct{ Resources map[string]any }
	return yaml.Unmarshal(metadata, &parsed) != nil || len(parsed.Resources) > 0
}

// complete makes the paths absolute, and refuses those with which something could be lost.
func (o *Options) complete() (err error) {
	if o.Plugin != "" {
		if _, err := os.Stat(o.Plugin); err != nil {
			return fmt.Errorf("reading the plugin: %w", err)
		}
		if o.Plugin, err = filepath.Abs(o.Plugin); err != nil {
			return err
		}
	}
	old, err := os.Stat(o.Old)
	if err != nil {
		return fmt.Errorf("reading the old repo: %w", err)
	}
	out, err := filepath.Abs(o.Out)
	if err != nil {
		return err
	}
	for dir, below := out, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, old) {
			return fmt.Errorf("%s is inside the old repo, which is to stay as it is; give --out a folder beside it", o.Out)
		}
	}
	entries, err := os.ReadDir(o.Out)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("reading the output folder: %w", err)
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != ".git" }) {
		return fmt.Errorf("%s is not empty; give --out a new folder", o.Out)
	}
	return nil
}
