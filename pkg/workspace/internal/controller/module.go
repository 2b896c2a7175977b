package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/source"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

// module is a Workspace's folder, and the CLI that runs in it.
type module struct {
	*Runtime
	pass      *reconciler.Pass
	workspace shared.Workspace
	dir       workdir.Dir

	// These are filled in this order.
	journal *journal
	inputs  inputs
	session cli.Session
	tree    *workdir.Tree
	backend stateBackend
}

// prepare leaves the CLI ready to run, with as little work as that takes.
func (m *module) prepare(ctx context.Context) error {
	m.inputs = inputs{Parameters: m.workspace.Parameters(), pass: m.pass, dir: m.dir, spare: m.spareEntries(), files: map[string][]byte{}}
	if err := m.inputs.read(ctx, m.ConfigFinder()); err != nil {
		return err
	}
	if err := m.dir.BeginRun(m.inputs.files); err != nil {
		return fmt.Errorf("writing the run's files: %w", err)
	}
	m.session = cli.Session{Program: m.Program, Env: m.inputs.environment(m.Program), Workspace: meta.GetExternalName(m.workspace), Grace: graceBeats * m.Heartbeat()}
	m.session.Names = strings.NewReplacer(m.inputs.origins...)
	if err := m.inputs.sortArguments(m.session); err != nil {
		return err
	}
	origin, subdir, err := m.fetch(ctx)
	if err != nil {
		return fmt.Errorf("spec.forProvider.module: %w", err)
	}
	layout := m.layout(origin)
	if layout.Folder, err = m.dir.Locate(m.Program, subdir, m.inputs.Entrypoint); err != nil {
		return err
	}
	if m.tree, err = m.dir.Tree(layout); err != nil {
		return err
	}
	m.session.Dir = m.tree.Path()
	if m.Program.IsOpenTofu() || m.tree.Constants {
		m.session.Variables = slices.Concat(cli.Sort(m.inputs.initArgs, nil).Variables, m.inputs.arguments.Variables)
	}
	m.showSource(origin)
	if names := m.inputs.undeclared(m.tree.Variables); len(names) > 0 && !m.pass.Deleting() {
		m.pass.Report.WarnOnce("UndeclaredVariable", fmt.Sprintf("spec.forProvider.varmap sets %q, which the module does not declare. That has no effect.", names))
	}
	if err := m.chooseBackend(); err != nil || m.tree.Initialized {
		return err
	}
	return m.initialize(ctx)
}

func (m *module) chooseBackend() error {
	if m.tree.Backend {
		m.backend = configuredBackend{m}
		return nil
	}
	name := m.session.Workspace
	stored := m.cluster.State(m.pass.Key, name)
	m.backend, m.workspace.Observation().StateSecret = defaultBackend{m, stored, m.dir.StateCopy(name)}, stored.Key().String()
	m.inputs.arguments = m.inputs.arguments.WithoutStateFiles()
	return checkDefaultBackend(name, m.allInitArgs())
}

// fetch returns the copy of the source, and the module's folder in it.
func (m *module) fetch(ctx context.Context) (_ workdir.Origin, subdir string, _ error) {
	in := m.inputs
	from := fmt.Sprintln(in.Source, in.InlineFormat, in.Module)
	origin, present := m.dir.Origin(from)
	switch {
	case in.Source == shared.Inline && present:
		return origin, "", nil
	case in.Source == shared.Inline:
		origin, err := m.dir.Fetch(from, func(into string) (string, error) {
			return "", errors.Join(os.Mkdir(into, 0o700), os.WriteFile(filepath.Join(into, "main.tf"+in.InlineFormat.Suffix()), []byte(in.Module), 0o600))
		})
		return origin, "", err
	case in.Source != shared.Remote:
		return origin, "", status.NeedsPerson("the source %s is not supported: use Remote, with the address of the repository", in.Source)
	}
	m.pass.Report.Hide(source.Secrets(in.Module)...)
	address, err := source.Parse(in.Module)
	// A remote that has gone must not stop a destroy.
	if err != nil || (present && (in.RemotePullPolicy == shared.IfNotPresent || m.pass.Deleting())) {
		return origin, address.Subdir, err
	}
	fetcher := source.Fetcher{Session: m.session, GitCredentials: in.gitCredentials(), Scratch: m.dir.InRun()}
	if present {
		if current, err := fetcher.StillAt(ctx, address, origin.Commit); current || err != nil {
			return origin, address.Subdir, err
		}
	}
	origin, err = m.dir.Fetch(from, func(into string) (string, error) { return fetcher.Fetch(ctx, address, into) })
	return origin, address.Subdir, err
}

func (m *module) layout(origin workdir.Origin) workdir.Layout {
	in := m.inputs
	l := workdir.Layout{Program: m.Program, Checksum: origin.Checksum, Backend: m.dir.CopyBackend(), Credentials: in.credentials, Files: map[string]string{}}
	for name, text := range map[string]string{configurationFile: in.config.Configuration, backendFile: in.config.BackendFile} {
		if text != "" {
			l.Files[name] = text
		}
	}
	args := m.allInitArgs()
	l.Other = append(slices.Clone(args), strconv.FormatBool(m.sharesPlugins()))
	for _, name := range in.credentials {
		// Such a credential is configuration, which init takes a copy of.
		isBackend := slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, name) })
		if isBackend || m.Program.Reads(m.dir.Credential(""), name) {
			l.Files[name] = string(in.files[m.dir.Credential(name)])
			l.Credentials = slices.DeleteFunc(slices.Clone(l.Credentials), func(other string) bool { return other == name })
		}
	}
	return l
}

// allInitArgs adds those that every command takes from the environment.
func (m *module) allInitArgs() []string {
	return append(slices.Clone(m.inputs.initArgs), m.session.Variable("TF_CLI_ARGS"))
}

func (m *module) sharesPlugins() bool { return ptr.Deref(m.inputs.config.PluginCache, true) }

func (m *module) initialize(ctx context.Context) error {
	select {
	case m.inits <- struct{}{}:
		defer func() { <-m.inits }()
	case <-ctx.Done():
		return fmt.Errorf("waiting for other inits to end: %w", context.Cause(ctx))
	}
	init := func(env ...string) error {
		// A backend takes a lock to make its first workspace.
		return m.locking(ctx, func(ctx context.Context) error { return m.session.With(env...).Init(ctx, m.inputs.initArgs) }, m.session.In(cli.DefaultWorkspace).Unlock)
	}
	var err error
	if m.sharesPlugins() {
		configuration, _ := os.ReadFile(m.session.Variable("TF_CLI_CONFIG_FILE")) // Most runs have none.
		err = m.tree.WithSharedPlugins(configuration, init)
	} else {
		err = init()
	}
	if err != nil {
		return err
	}
	return m.tree.FinishInit()
}

func (m *module) showSource(origin workdir.Origin) {
	shown := m.workspace.Observation()
	shown.Checksum, shown.RemoteSource, shown.Revision, shown.StateSecret = origin.Checksum, "", "", ""
	if address := m.inputs.Module; m.inputs.Source == shared.Remote {
		shown.RemoteSource, shown.Revision = mask.Secrets(source.Secrets(address)).Text(address), cmp.Or(origin.Commit, origin.Checksum)
	}
}

// fingerprint changes with anything that could give an apply another outcome, and when a person asks for a reconcile.
func (m *module) fingerprint() string {
	annotations := maps.Clone(m.workspace.GetAnnotations())
	delete(annotations, lineageAnnotation)
	text, _ := json.Marshal([]any{m.workspace.GetGeneration(), annotations, m.tree.Fingerprint, m.inputs.env, m.inputs.files}) //nolint:errchkjson // These always marshal.
	return workdir.Digest(string(text))
}
