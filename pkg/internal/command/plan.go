package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/planewright/planewright/pkg/internal/command/documents"
	"github.com/planewright/planewright/pkg/internal/command/plan"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/command/render"
	"github.com/planewright/planewright/pkg/internal/host"
)

type planCommand struct {
	Filename         []string `short:"f" required:"" sep:"none" placeholder:"PATH" help:"A file or a folder of manifests, or - for standard input."`
	More             []string `arg:"" optional:"" name:"path" help:"More paths."`
	Output           string   `short:"o" default:"text" enum:"text,json,markdown" help:"One of text, json and markdown."`
	Prune            *string  `placeholder:"SELECTOR" help:"Take the live resources that match this label selector, and are not in the files, for deleted."`
	DetailedExitcode bool     `help:"Exit with 0 for no change, 1 for an error and 2 for changes."`
	FieldManager     string   `placeholder:"NAME" help:"Who will apply the manifests. The default is whoever applied each resource before."`
	common
}

func (c *planCommand) run(ctx context.Context, env Environment) (err error) {
	r := plan.Request{FieldManager: c.FieldManager, PruneEverywhere: c.Namespace == "", Progress: env.Stderr}
	if c.Prune != nil {
		if r.Prune, err = labels.Parse(*c.Prune); err != nil {
			return fmt.Errorf("--prune: %w", err)
		} else if r.Prune.Empty() {
			return errors.New("--prune needs a label selector, such as app=shop")
		}
	}
	if r.Documents, r.Faults = documents.Read(append(c.Filename, c.More...), env.Stdin); len(r.Documents)+len(r.Faults) == 0 && r.Prune == nil {
		// More often than not, the program before it in a pipe has failed.
		return errors.New("there is no manifest in " + documents.Name(strings.Join(append(c.Filename, c.More...), ", ")))
	}
	provider, namespace, err := c.open(ctx, env)
	if err != nil {
		return err
	}
	defer provider.Close()
	r.Namespace = namespace
	result, err := plan.Run(ctx, provider, r)
	if err == nil {
		err = c.print(env, result)
	}
	switch {
	case err != nil:
		return err
	case len(result.Errors) > 0:
		return errors.New("the plan has " + readonly.Count(len(result.Errors), "error"))
	case c.DetailedExitcode && result.HasChanges():
		return host.ErrChanges
	default:
		return nil
	}
}

func (c *planCommand) print(env Environment, result plan.Result) (err error) {
	switch c.Output {
	case "json":
		err = render.JSON(env.Stdout, result)
	case "markdown":
		_, err = io.WriteString(env.Stdout, render.Markdown(result, env.Name))
	default:
		file, isFile := env.Stdout.(*os.File)
		_, err = io.WriteString(env.Stdout, render.Text(result, isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == ""))
	}
	for _, problem := range render.Problems(result) {
		fmt.Fprintln(env.Stderr, problem)
	}
	return err
}
