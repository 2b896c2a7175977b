package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/planewright/planewright/pkg/internal/command/documents"
	"github.com/planewright/planewright/pkg/internal/command/importer"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/command/render"
	"github.com/planewright/planewright/pkg/internal/command/tfstate"
)

const maxState = 1 << 30

type importCommand struct {
	State          string            `xor:"source" required:"" placeholder:"FILE" help:"A state file, the output of show -json, or - for standard input."`
	List           []string          `xor:"source" required:"" placeholder:"TYPE" help:"A Terraform type whose objects the provider is to list."`
	More           []string          `arg:"" optional:"" name:"type" help:"More types to list."`
	Arg            map[string]string `mapsep:"none" placeholder:"NAME=VALUE" help:"An argument of the list calls, by its Terraform name. What is no string is JSON."`
	Out            string            `required:"" placeholder:"DIR" help:"The folder for the manifests."`
	SecretsOut     string            `placeholder:"FILE" help:"The file for the Secrets that the manifests need."`
	ProviderConfig []string          `placeholder:"[ALIAS=]NAME" help:"The ProviderConfig to use, or that of a provider alias."`
	ClusterScoped  bool              `help:"Write the cluster-scoped kinds."`
	Manage         bool              `help:"Write manifests that manage. By default they only observe."`
	common
}

func (c *importCommand) run(ctx context.Context, env Environment) error {
	r := importer.Request{
		List: append(c.List, c.More...), Arguments: c.Arg, Out: c.Out, SecretsOut: c.SecretsOut, ClusterScoped: c.ClusterScoped, Manage: c.Manage,
		Configs: map[string]string{}, Progress: env.Stderr,
	}
	for _, config := range c.ProviderConfig {
		if alias, name, isOfAlias := strings.Cut(config, "="); isOfAlias {
			r.Configs[alias] = name
		} else {
			r.Configs[""] = config
		}
	}
	if c.SecretsOut == documents.StandardInput {
		return errors.New("--secrets-out needs a file, since standard output has the removed blocks")
	} else if c.State != "" {
		if len(c.More)+len(c.Arg) > 0 {
			return errors.New("--state takes one file, and neither types nor --arg")
		}
		text, err := documents.Text(c.State, env.Stdin, maxState)
		if err == nil {
			r.State, err = tfstate.Parse(text)
		}
		if err != nil {
			return fmt.Errorf("cannot read the state in %s: %w", documents.Name(c.State), err)
		}
	}
	provider, namespace, err := c.open(ctx, env)
	if err != nil {
		return err
	}
	defer provider.Close()
	r.Namespace = namespace
	result, err := importer.Run(ctx, provider, r)
	if err != nil {
		return err
	}
	c.report(env.Stderr, result)
	if _, err := io.WriteString(env.Stdout, removedBlocks(result.Released)); err != nil || len(result.Errors) == 0 {
		return err
	}
	return errors.New("the import has " + readonly.Count(len(result.Errors), "error"))
}

func (c *importCommand) report(w io.Writer, r importer.Result) {
	list(w, "Passed over", r.PassedOver)
	list(w, "Notes", r.Notes)
	list(w, "These plans are not empty", r.NotEmpty)
	list(w, "Errors", r.Errors)
	if r.Manifests == 0 {
		fmt.Fprintln(w, "\nThere was nothing to import, so no file was written.")
		return
	}
	fmt.Fprintf(w, "\nWrote %s to %s.", readonly.Count(r.Manifests, "manifest"), c.Out)
	if len(r.NotEmpty)+len(r.Errors) == 0 {
		fmt.Fprint(w, " Every plan is empty.")
	}
	fmt.Fprintln(w)
	within, err := filepath.Rel(c.Out, c.SecretsOut)
	switch secrets := readonly.Count(r.Secrets, "Secret"); {
	case r.Secrets == 0:
	case c.SecretsOut == "":
		fmt.Fprintf(w, "Warning: they wait for %s, which only --secrets-out writes. Run this again with it.\n", secrets)
	case err == nil && filepath.IsLocal(within):
		fmt.Fprintf(w, "Wrote %s to %s. Warning: that is among the manifests. Keep it out of Git.\n", secrets, c.SecretsOut)
	default:
		fmt.Fprintf(w, "Wrote %s to %s. Apply that file too, and keep it out of Git.\n", secrets, c.SecretsOut)
	}
	if !c.Manage {
		fmt.Fprintln(w, "The manifests only observe. To let them manage, run this again with --manage.")
	}
}

// list names together the sources that have the same message.
func list(w io.Writer, heading string, remarks []importer.Remark) {
	var messages []string
	sources := map[string][]string{}
	for _, r := range remarks {
		if sources[r.Message] == nil {
			messages = append(messages, r.Message)
		}
		sources[r.Message] = append(sources[r.Message], r.Source)
	}
	if len(remarks) > 0 {
		fmt.Fprintf(w, "\n%s:\n", heading)
	}
	for _, message := range messages {
		said := render.Printable(strings.ReplaceAll(message, "\n", " "))
		if len(sources[message]) == 1 {
			fmt.Fprintf(w, "  %s: %s\n", render.Printable(sources[message][0]), said)
			continue
		}
		fmt.Fprintf(w, "  %s\n", strings.TrimSuffix(said, ".")+":")
		for _, source := range sources[message] {
			fmt.Fprintf(w, "    %s\n", render.Printable(source))
		}
	}
}

func removedBlocks(addresses []string) string {
	if len(addresses) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("# Once the manifests manage, put these in the place of the resources, and apply. Terraform then forgets them.\n")
	for _, address := range addresses {
		fmt.Fprintf(&out, "\nremoved {\n  from = %s\n  lifecycle {\n    destroy = false\n  }\n}\n", address)
	}
	return out.String()
}
