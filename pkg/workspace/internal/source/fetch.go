package source

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-getter/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// The limits of an archive.
const (
	maxFiles     = 100_000
	maxBytes     = 1 << 30
	maxRedirects = 10
)

// Fetcher fetches for one run.
type Fetcher struct {
	// Session has the run's environment.
	Session cli.Session
	// GitCredentials are the files in that environment.
	GitCredentials []string
	// Scratch is a private folder, which the caller empties.
	Scratch string
}

// Fetch writes a package into a folder that does not exist yet. It returns the commit, if it came from git.
func (f Fetcher) Fetch(ctx context.Context, a Address, into string) (commit string, _ error) {
	if a.transport == throughCLI {
		return "", f.throughCLI(ctx, a.Package, into)
	}
	git := newGit(f)
	// An HTTP server can send us on to any of these getters, and to no other.
	from := getter.Client{
		Getters:       []getter.Getter{git, &getter.HttpGetter{Netrc: true, XTerraformGetLimit: maxRedirects, MaxBytes: maxBytes, DoNotCheckHeadFirst: true}},
		Decompressors: getter.LimitedDecompressors(maxFiles, maxBytes),
	}
	_, err := from.Get(ctx, &getter.Request{Src: a.Package, Dst: into, GetMode: getter.ModeDir})
	return git.commit, err
}

// StillAt reports whether an address is known to give a commit, which is cheaper to learn than to fetch it.
func (f Fetcher) StillAt(ctx context.Context, a Address, commit string) (bool, error) {
	if a.transport != overGit {
		return false, nil
	}
	r, err := parseRepository(strings.TrimPrefix(a.Package, "git::"))
	if err != nil {
		return false, err
	}
	return newGit(f).stillAt(ctx, r, commit)
}

func (f Fetcher) throughCLI(ctx context.Context, address, into string) (err error) {
	session := f.Session
	if session.Dir, err = os.MkdirTemp(f.Scratch, "get"); err != nil {
		return err
	}
	caller := hclwrite.NewFile()
	caller.Body().AppendNewBlock("module", []string{"source"}).Body().SetAttributeValue("source", cty.StringVal(address))
	if err := os.WriteFile(filepath.Join(session.Dir, "main.tf"), caller.Bytes(), 0o600); err != nil {
		return err
	}
	if err := session.In("").GetModules(ctx); err != nil {
		return err
	}
	return os.Rename(filepath.Join(session.Dir, ".terraform", "modules", "source"), into)
}
