package source

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-getter/v2"

	"github.com/planewright/planewright/pkg/internal/tether"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

var (
	protocols = []string{"https", "http", "ssh", "git"}
	commitID  = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
)

// GitEnvironment has git ask nobody, read no local repository, and take its credentials
// from the first of the files that has them. The CLI needs it too, for the modules that a module calls.
func GitEnvironment(credentials []string) []string {
	env := []string{"GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=" + strings.Join(protocols, ":")}
	if len(credentials) == 0 {
		return env
	}
	// The empty helper drops the pod's own, which would be told these credentials to keep.
	settings := gitQuote("credential.helper=")
	for _, file := range credentials {
		settings += " " + gitQuote("credential.helper=store --file="+cli.Quote(file))
	}
	return append(env, "GIT_CONFIG_PARAMETERS="+settings)
}

func gitQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// repository is a git URL, with go-getter's parameters and the login taken out, since it goes on command lines.
type repository struct {
	url, ref string
	sshKey   []byte
	// login is a line for git's store of credentials.
	login string
}

func parseRepository(address string) (r repository, _ error) {
	u, err := url.Parse(address)
	if err != nil {
		return r, fmt.Errorf("%w; after ssh:// a colon must be followed by a port", errors.Unwrap(err))
	}
	if !slices.Contains(protocols, u.Scheme) || u.Host == "" {
		return r, errNotRemote
	}
	query := u.Query()
	if r.ref = cmp.Or(query.Get("ref"), "HEAD"); strings.HasPrefix(r.ref, "-") || strings.ContainsAny(r.ref, ":*") {
		return r, fmt.Errorf("the ref %q is no branch, tag or commit", r.ref)
	}
	// A query reads a plus sign as a space.
	if r.sshKey, err = base64.StdEncoding.DecodeString(strings.ReplaceAll(query.Get("sshkey"), " ", "+")); err != nil {
		return r, fmt.Errorf("sshkey: %w", err)
	}
	for _, name := range []string{"ref", "depth", "sshkey"} {
		query.Del(name)
	}
	// A name by itself may be a token, or may go with a password in the run's credentials.
	if password, has := u.User.Password(); strings.HasPrefix(u.Scheme, "http") && (has || len(u.User.Username()) >= shortestToken) {
		r.login = (&url.URL{Scheme: u.Scheme, Host: u.Host, User: url.UserPassword(u.User.Username(), password)}).String() + "\n"
		u.User = nil
	}
	u.RawQuery = query.Encode()
	r.url = u.String()
	return r, nil
}

// git is a go-getter getter that keeps the detection of the original.
type git struct {
	*getter.GitGetter
	Fetcher
	commit string
}

func newGit(f Fetcher) *git {
	return &git{Fetcher: f, GitGetter: &getter.GitGetter{Detectors: []getter.Detector{
		new(getter.GitHubDetector), new(getter.GitDetector), new(getter.GitLabDetector), bitbucket{},
	}}}
}

// bitbucket takes the place of go-getter's detector, which asks Bitbucket each time whether it is git. It has nothing else.
type bitbucket struct{}

func (bitbucket) Detect(address, _ string) (string, bool, error) {
	return "git::https://" + address, strings.HasPrefix(address, "bitbucket.org/"), nil
}

func (*git) GetFile(context.Context, *getter.Request) error {
	return errors.New("an archive in a git repository cannot be a module")
}

func (g *git) Get(ctx context.Context, request *getter.Request) error {
	r, err := parseRepository(request.URL().String())
	if err == nil {
		err = os.MkdirAll(request.Dst, 0o700)
	}
	run := func(args ...string) (out string) {
		if err == nil {
			out, err = g.run(ctx, r, request.Dst, args...)
		}
		return out
	}
	run("init", "--quiet")
	run("remote", "add", "--", "origin", r.url)
	if err != nil {
		return err
	}
	wanted := "FETCH_HEAD"
	if run("fetch", "--quiet", "--depth=1", "origin", r.ref); err != nil && strings.Contains(err.Error(), "does not support shallow") {
		err = nil
		run("fetch", "--quiet", "origin", r.ref)
	}
	if err != nil && commitID.MatchString(r.ref) {
		// A server knows no abbreviations, and may not hand out a commit by its ID.
		wanted, err = r.ref, nil
		run("fetch", "--quiet", "--tags", "origin")
	}
	run("checkout", "--quiet", "--detach", wanted)
	if _, missing := os.Stat(filepath.Join(request.Dst, ".gitmodules")); missing == nil {
		run("submodule", "update", "--quiet", "--init", "--recursive")
	}
	if g.commit = strings.TrimSpace(run("rev-parse", "HEAD")); err != nil {
		return err
	}
	// It differs at each fetch, and may hold credentials.
	return os.RemoveAll(filepath.Join(request.Dst, ".git"))
}

func (g *git) stillAt(ctx context.Context, r repository, commit string) (bool, error) {
	if commitID.MatchString(r.ref) && strings.HasPrefix(commit, r.ref) {
		return true, nil
	}
	listed, err := g.run(ctx, r, g.Scratch, "ls-remote", "--", r.url, r.ref, r.ref+"^{}")
	commits := map[string]string{}
	for line := range strings.Lines(listed) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		commits[name] = id
	}
	// This is git's order. An annotated tag stands for the commit that is listed with ^{}.
	for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/"} {
		if id := cmp.Or(commits[prefix+r.ref+"^{}"], commits[prefix+r.ref]); id != "" {
			return id == commit, err
		}
	}
	return false, err
}

func (g *git) run(ctx context.Context, r repository, dir string, args ...string) (string, error) {
	session := g.Session
	if len(r.sshKey) > 0 {
		key := filepath.Join(g.Scratch, "ssh-key")
		if err := os.WriteFile(key, r.sshKey, 0o600); err != nil {
			return "", err
		}
		session = session.With("GIT_SSH_COMMAND=" + cmp.Or(session.Variable("GIT_SSH_COMMAND"), "ssh") + " -i " + cli.Quote(key))
	}
	if r.login != "" {
		login := filepath.Join(g.Scratch, "git-login")
		if err := os.WriteFile(login, []byte(r.login), 0o600); err != nil {
			return "", err
		}
		session = session.With(GitEnvironment(append([]string{login}, g.GitCredentials...))...)
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, session.Env, &stdout, &stderr
	if err := tether.Run(cmd, 0); err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), cmp.Or(context.Cause(ctx), err).Error()))
	}
	return stdout.String(), nil
}
