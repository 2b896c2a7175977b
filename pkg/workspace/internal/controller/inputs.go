package controller

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/planewright/planewright/pkg/internal/providerconfig"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/workspace/internal/apis/shared"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/source"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

// The names that provider-terraform gives these files, which modules and initArgs may rely on.
const (
	configurationFile = "crossplane-provider-config.tf"
	backendFile       = "crossplane.remote.tfbackend"
	gitCredentials    = ".git-credentials"
)

// inputs is what a run is given, from the Workspace, its ProviderConfig, and what they refer to.
type inputs struct {
	*shared.Parameters
	pass   *reconciler.Pass
	dir    workdir.Dir
	spare  *spareEntries
	config *shared.ConfigSpec
	env    []string
	// files has those of the run, by their paths, and credentials the names of some.
	files       map[string][]byte
	credentials []string
	// variables are arguments of the plan. A later one wins.
	variables []string
	// origins has pairs of a file of variables and where a person knows it from.
	origins  []string
	initArgs []string
	// arguments are those of the destroy if the Workspace is deleted.
	arguments cli.Arguments
}

func (in *inputs) read(ctx context.Context, configs providerconfig.Finder) error {
	config, name, err := configs.Find(ctx, in.pass.Object)
	if err != nil {
		return err
	}
	in.config = config.(shared.Config).Settings() //nolint:forcetypeassert // The scheme has no other.
	for i, credential := range in.config.Credentials {
		if err := in.readCredential(ctx, config.GetNamespace(), credential); err != nil {
			return fmt.Errorf("%s: spec.credentials[%d]: %w", name, i, err)
		}
	}
	in.pass.Report.Hide(valuesIn(in.config.BackendFile, looksSecret)...)
	for i, variable := range in.Env {
		if err := in.readEnv(ctx, variable); err != nil {
			return fmt.Errorf("spec.forProvider.env[%d]: %w", i, err)
		}
	}
	for _, v := range in.Vars {
		in.variables = append(in.variables, "-var="+v.Key+"="+v.Value)
	}
	for i, file := range in.VarFiles {
		field := fmt.Sprintf("spec.forProvider.varFiles[%d]", i)
		if err := in.readVarFile(ctx, field, fmt.Sprintf("varFiles-%d.tfvars%s", i, file.Format.Suffix()), file); err != nil {
			return fmt.Errorf("%s: %w", field, err)
		}
	}
	if in.VarMap != nil {
		in.addVarFile("varmap.tfvars.json", "spec.forProvider.varmap", in.VarMap.Raw)
	}
	return nil
}

// hide keeps a secret file, and each value in it, out of all that is said.
func (in *inputs) hide(content []byte) {
	in.pass.Report.Hide(append(valuesIn(string(content), nil), string(content))...)
}

func (in *inputs) readVarFile(ctx context.Context, field, name string, file shared.VarFile) error {
	if file.Source == "SecretKey" {
		file.ConfigMapKeyRef = nil
	} else {
		file.SecretKeyRef = nil
	}
	e, err := entryOf(in.pass.Object.GetNamespace(), file.ConfigMapKeyRef, file.SecretKeyRef)
	if err != nil {
		return err
	}
	content, err := in.readEntry(ctx, e)
	in.addVarFile(name, fmt.Sprintf("%s (%s)", field, e), content)
	return err
}

func (in *inputs) addVarFile(name, origin string, content []byte) {
	file := in.dir.InRun(name)
	in.files[file], in.variables, in.origins = content, append(in.variables, "-var-file="+file), append(in.origins, file, origin)
}

// undeclared lists the keys of varmap that the module has no variable for. The CLI passes over them.
func (in *inputs) undeclared(declared []string) []string {
	var values map[string]json.RawMessage
	if in.VarMap != nil {
		_ = json.Unmarshal(in.VarMap.Raw, &values) // The API server takes only an object.
	}
	// The CLI takes this key for a comment.
	return sets.List(sets.KeySet(values).Delete("//").Delete(declared...))
}

func (in *inputs) readEnv(ctx context.Context, v shared.EnvVar) (err error) {
	value := []byte(v.Value)
	if v.Value == "" && (v.ConfigMapKeyRef != nil || v.SecretKeyRef != nil) {
		var e entry
		if e, err = entryOf(in.pass.Object.GetNamespace(), v.ConfigMapKeyRef, v.SecretKeyRef); err == nil {
			value, err = in.readEntry(ctx, e)
		}
	}
	switch {
	case err != nil:
		return err
	case v.Name == "TF_WORKSPACE":
		return fmt.Errorf("the workspace is set by the annotation %s, and not by TF_WORKSPACE", meta.AnnotationKeyExternalName)
	case v.Name == "" || strings.ContainsAny(v.Name, "=\x00") || bytes.ContainsRune(value, 0):
		return errors.New("a variable needs a name without =, and can hold no NUL")
	}
	in.env = append(in.env, v.Name+"="+string(value))
	return nil
}

func (in *inputs) readEntry(ctx context.Context, e entry) ([]byte, error) {
	content, err := in.spare.read(ctx, e)
	if e.isSecret {
		in.hide(content)
	}
	return content, err
}

// readSecretCredential keeps a spare only of a Secret in the Workspace's namespace, which goes when that does.
func (in *inputs) readSecretCredential(ctx context.Context, own string, ref *shared.KeyReference) ([]byte, error) {
	switch e, err := entryOf(own, nil, ref); {
	case err != nil:
		return nil, err
	case e.object.Namespace != in.pass.Object.GetNamespace():
		return e.read(ctx, in.pass.Kind.Client)
	default:
		return in.spare.read(ctx, e)
	}
}

func (in *inputs) readCredential(ctx context.Context, own string, c shared.Credential) (err error) {
	var content []byte
	switch {
	case c.Source == xpv2.CredentialsSourceNone:
	case c.Source == xpv2.CredentialsSourceSecret:
		content, err = in.readSecretCredential(ctx, own, c.SecretRef)
	case c.Source == xpv2.CredentialsSourceEnvironment && c.Env != nil:
		content = []byte(os.Getenv(c.Env.Name))
	case c.Source == xpv2.CredentialsSourceFilesystem && c.Fs != nil:
		content, err = os.ReadFile(c.Fs.Path)
	default:
		err = fmt.Errorf("the source %s needs its env or fs", c.Source)
	}
	name := filepath.Base(c.Filename)
	if err == nil && (name == "." || !filepath.IsLocal(name) || name == ".terraform" || strings.Contains(name, ".tfstate")) {
		err = fmt.Errorf("%q cannot be the name of a credential", c.Filename)
	}
	if err == nil && name == gitCredentials {
		// Git passes over a line with a byte-order mark or a carriage return, and says nothing.
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
		content = []byte(strings.Join(strings.Fields(string(content)), "\n") + "\n")
	}
	if err != nil {
		return err
	}
	in.hide(content)
	in.files[in.dir.Credential(name)], in.credentials = content, append(in.credentials, name)
	return nil
}

func (in *inputs) gitCredentials() []string {
	if !slices.Contains(in.credentials, gitCredentials) {
		return nil
	}
	return []string{in.dir.Credential(gitCredentials)}
}

// sortArguments also takes those in the environment, which come first, as they would for the CLI.
func (in *inputs) sortArguments(session cli.Session) error {
	all := map[string][]string{}
	for command, own := range map[string][]string{"init": in.InitArgs, "plan": in.PlanArgs, "apply": in.ApplyArgs, "destroy": in.DestroyArgs} {
		first, err := session.Arguments(command)
		if err != nil {
			return err
		}
		all[command] = append(first, own...)
	}
	if in.initArgs = all["init"]; in.config.BackendFile != "" {
		in.initArgs = slices.Insert(in.initArgs, 0, "-backend-config="+backendFile)
	}
	if in.arguments = cli.Sort(slices.Concat(in.variables, all["plan"]), all["apply"]); in.pass.Deleting() {
		in.arguments = cli.Sort(append(slices.Clone(in.variables), "-destroy"), all["destroy"])
	}
	return nil
}

// environment is that of the CLI and of git.
func (in *inputs) environment(program cli.Program) []string {
	env := slices.Concat(in.env, source.GitEnvironment(in.gitCredentials()))
	for _, name := range []string{".terraformrc", ".tofurc"} {
		if slices.Contains(in.credentials, name) && (name != ".tofurc" || program.IsOpenTofu()) {
			env = append(env, "TF_CLI_CONFIG_FILE="+in.dir.Credential(name))
		}
	}
	return cli.Environment(env)
}
