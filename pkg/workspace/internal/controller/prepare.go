package controller

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/source"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

// prepare leaves the CLI ready to run, with as little work as that takes.
func (p *pass) prepare(ctx context.Context) error {
	if err := p.readInputs(ctx); err != nil {
		return err
	}
	kubeconfig := p.dir.InRun("kubeconfig")
	p.inputs.files[kubeconfig] = p.cluster.kubeconfig
	if err := p.dir.BeginRun(p.inputs.files); err != nil {
		return fmt.Errorf("writing the run's files: %w", err)
	}
	p.session = cli.Session{Program: p.Program, Env: p.environment(), Workspace: meta.GetExternalName(p.mg), Grace: graceBeats * p.Heartbeat()}
	if err := p.sortArguments(); err != nil {
		return err
	}
	origin, subdir, err := p.fetch(ctx)
	if err != nil {
		return fmt.Errorf("spec.forProvider.module: %w", err)
	}
	layout := p.layout(origin, p.cluster.configuration(kubeconfig, p.stateSuffix()))
	if layout.Folder, err = p.dir.Locate(p.Program, subdir, p.inputs.Entrypoint); err != nil {
		return err
	}
	if p.tree, err = p.dir.Tree(layout); err != nil {
		return err
	}
	p.session.Dir = p.tree.Path()
	if p.Program.IsOpenTofu() || p.tree.Constants {
		p.session.Variables = slices.Concat(cli.Sort(p.inputs.initArgs, nil).Variables, p.inputs.arguments.Variables)
	}
	p.showSource(origin)
	if !p.tree.Backend {
		if err := p.checkClusterBackend(); err != nil {
			return err
		}
	}
	if p.tree.Initialized {
		return nil
	}
	return p.initialize(ctx)
}

// fetch returns the copy of the source, and the module's folder in it.
func (p *pass) fetch(ctx context.Context) (_ workdir.Origin, subdir string, _ error) {
	in := p.inputs
	from := fmt.Sprintln(in.Source, in.InlineFormat, in.Module)
	origin, present := p.dir.Origin(from)
	switch {
	case in.Source == shared.Inline && present:
		return origin, "", nil
	case in.Source == shared.Inline:
		origin, err := p.dir.Fetch(from, func(into string) (string, error) {
			return "", errors.Join(os.Mkdir(into, 0o700), os.WriteFile(filepath.Join(into, "main.tf"+in.InlineFormat.Suffix()), []byte(in.Module), 0o600))
		})
		return origin, "", err
	case in.Source != shared.Remote:
		return origin, "", p.needsPerson("the source %s is not supported: use Remote, with the address of the repository", in.Source)
	}
	p.secrets = append(p.secrets, source.Secrets(in.Module)...)
	address, err := source.Parse(in.Module)
	// A remote that has gone must not stop a destroy.
	if err != nil || (present && (in.RemotePullPolicy == shared.IfNotPresent || p.deleting())) {
		return origin, address.Subdir, err
	}
	fetcher := source.Fetcher{Session: p.session, GitCredentials: p.gitCredentials(), Scratch: p.dir.InRun()}
	if present {
		if current, err := fetcher.StillAt(ctx, address, origin.Commit); current || err != nil {
			return origin, address.Subdir, err
		}
	}
	origin, err = p.dir.Fetch(from, func(into string) (string, error) { return fetcher.Fetch(ctx, address, into) })
	return origin, address.Subdir, err
}

func (p *pass) layout(origin workdir.Origin, backend string) workdir.Layout {
	in := p.inputs
	l := workdir.Layout{Program: p.Program, Checksum: origin.Checksum, Backend: backend, Credentials: in.credentials, Files: map[string]string{}}
	for name, text := range map[string]string{configurationFile: in.config.Configuration, backendFile: in.config.BackendFile} {
		if text != "" {
			l.Files[name] = text
		}
	}
	args := p.allInitArgs()
	l.Other = append(slices.Clone(args), strconv.FormatBool(p.sharesPlugins()))
	for _, name := range in.credentials {
		// Such a credential is configuration, which init takes a copy of.
		isBackend := slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, name) })
		if isBackend || p.Program.Reads(p.dir.Credential(""), name) {
			l.Files[name] = string(in.files[p.dir.Credential(name)])
			l.Credentials = slices.DeleteFunc(slices.Clone(l.Credentials), func(other string) bool { return other == name })
		}
	}
	return l
}

// allInitArgs adds those that every command takes from the environment.
func (p *pass) allInitArgs() []string {
	return append(slices.Clone(p.inputs.initArgs), p.session.Variable("TF_CLI_ARGS"))
}

func (p *pass) sharesPlugins() bool { return ptr.Deref(p.inputs.config.PluginCache, true) }

func (p *pass) initialize(ctx context.Context) error {
	select {
	case p.inits <- struct{}{}:
		defer func() { <-p.inits }()
	case <-ctx.Done():
		return fmt.Errorf("waiting for other inits to end: %w", context.Cause(ctx))
	}
	init := func(env ...string) error {
		// A backend takes a lock to make its first workspace.
		return p.locking(ctx, p.session.In(cli.DefaultWorkspace), func(ctx context.Context) error { return p.session.With(env...).Init(ctx, p.inputs.initArgs) })
	}
	var err error
	if p.sharesPlugins() {
		configuration, _ := os.ReadFile(p.session.Variable("TF_CLI_CONFIG_FILE")) // Most runs have none.
		err = p.tree.WithSharedPlugins(configuration, init)
	} else {
		err = init()
	}
	if err != nil {
		return err
	}
	return p.tree.FinishInit()
}

// openWorkspace reports whether the backend has the workspace, and makes it if a plan is to follow.
func (p *pass) openWorkspace(ctx context.Context, mayCreate bool) (bool, error) {
	if p.tree.Workspace == p.session.Workspace {
		return true, nil
	}
	exists, err := p.session.HasWorkspace(ctx)
	if err == nil && !exists && mayCreate {
		exists, err = true, p.locking(ctx, p.session, p.session.NewWorkspace)
	}
	if err != nil || !exists {
		return false, err
	}
	p.tree.Workspace = p.session.Workspace
	return true, p.tree.Save()
}
