// Package prebuilt is the main function of the runtime that needs no compiler. It reads a repo's
// table of kinds from files, and runs package provider on kinds that have no Go types of their own.
package prebuilt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/planewright/planewright/internal/repotable"
	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/prebuilt/internal/untyped"
	"github.com/planewright/planewright/pkg/provider"
)

const usage = `This is the runtime for any Planewright provider that has no Go of its author's.

    provider [plan|import] --repo DIR [--member NAME] --plugin BINARY [FLAGS]

--repo ($` + repotable.RepoVariable + `) is the provider's repo, and --member ($` + repotable.MemberVariable + `) one member of its family.
A package sets both. With --repo, --help lists the other flags.`

// Main is provider.Main for the repo that the arguments or the environment name.
func Main() {
	name, err := run(ctrl.SetupSignalHandler(), os.Args[1:])
	host.Exit(name, err)
}

// run returns the provider's name, once that is known.
func run(ctx context.Context, args []string) (name string, _ error) {
	const unnamed = "runtime"
	repo, args, repoErr := take(args, "--repo", os.Getenv(repotable.RepoVariable))
	member, args, memberErr := take(args, "--member", os.Getenv(repotable.MemberVariable))
	if repo == "" && (slices.Contains(args, "--help") || slices.Contains(args, "-h")) {
		fmt.Println(usage)
		return unnamed, nil
	} else if repo == "" && repoErr == nil {
		repoErr = errors.New("--repo must name a provider's repo")
	}
	if err := errors.Join(repoErr, memberErr); err != nil && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		// The exit code of wrong usage means something else to a subcommand.
		return unnamed, err
	} else if err != nil {
		return unnamed, fmt.Errorf("%w: %w", host.ErrUsage, err)
	}
	table, err := load(repo, member)
	if err != nil {
		return unnamed, fmt.Errorf("%s: %w", repo, err)
	}
	return table.Name, provider.Run(ctx, provider.Options{Table: table}, args)
}

// take removes a flag that package provider does not know, wherever it is, and returns its last value.
func take(args []string, flag, value string) (_ string, rest []string, _ error) {
	for i := 0; i < len(args); i++ {
		given, isJoined := strings.CutPrefix(args[i], flag+"=")
		switch {
		case isJoined:
			value = given
		case args[i] != flag:
			rest = append(rest, args[i])
		case i+1 == len(args):
			return value, rest, fmt.Errorf("%s needs a value", flag)
		default:
			i++
			value = args[i]
		}
	}
	return value, rest, nil
}

func load(repo, member string) (kinds.Table, error) {
	files := os.DirFS(repo)
	index, err := repotable.Read(files)
	if err != nil {
		return kinds.Table{}, err
	}
	own, err := index.Scaffold.AuthorsGo(repo, func(file string) bool { return strings.HasPrefix(path.Base(file), "zz_") })
	if err != nil {
		return kinds.Table{}, err
	} else if len(own) > 0 {
		index.NeedsGo = "Go of its author's in " + own[0]
	}
	if index.NeedsGo != "" {
		return kinds.Table{}, fmt.Errorf("this provider has %s, which only its own binary can run: `make build` compiles that", index.NeedsGo)
	}
	table, err := index.Table(files, member)
	table.AddToScheme = append(table.AddToScheme, untyped.AddToScheme(table))
	return table, err
}
