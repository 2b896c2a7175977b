package workspace

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const writesAFile = `
resource "local_file" "own" {
  filename = "${path.module}/written.txt"
  content  = "by the module"
}
`

func TestTwentyPollsOfAnUnchangedModuleRunInitOnce(t *testing.T) {
	for policy, cli := range map[string]string{"Always": "tofu", "IfNotPresent": "terraform"} {
		t.Run(policy, func(t *testing.T) {
			on(t, cli, harness.Options{}, func(b bed) {
				t, repo := b.T, newRepository(b.T)
				first := repo.commit(map[string]string{"main.tf": writesAFile + output("v", "1"), "old.tf": output("old", "here")})
				b.configure("%s, configuration: %q", repo.credentials(b, "%s"), `provider "local" {}`)
				w := b.remote("w", "git::"+repo.url, "remotePullPolicy: "+policy)
				w.Annotate("crossplane.io/poll-interval", "1s")
				w.WaitReady()
				b.waitPlans(w, 10)
				// Neither rotated credentials nor the way they were saved ask for an init.
				repo.credentials(b, "\ufeffhttps://other:token@example.org\r\n%s\r\n")
				b.waitPlans(w, 10)
				equal(t, "the inits and applies", []int{len(b.calls(w, "init")), len(b.calls(w, "apply"))}, []int{1, 1})
				equal(t, "the module's own file", exists(b.dir(w, "tree/module/written.txt")), true)
				equal(t, "the source in use", []string{w.Field("status.atProvider.remoteSource"), w.Field("status.atProvider.revision")}, []string{"git::" + repo.url, first})

				second := repo.commit(map[string]string{"main.tf": writesAFile + output("v", "2"), "old.tf": ""})
				if policy == "IfNotPresent" {
					b.waitPlans(w, 2)
					equal(t, "the fetches", repo.contacts.Load(), 1)
					equal(t, "the output", w.Field("status.atProvider.outputs.v"), "1")
					w.Patch(fmt.Sprintf("{spec: {forProvider: {module: %q}}}", "git::"+repo.url+"?ref=main"))
				} else if contacts := repo.contacts.Load(); contacts < 20 {
					t.Errorf("20 polls asked the remote %d times", contacts)
				}
				waitOutput(w, "v", "2")
				equal(t, "the revision", w.Field("status.atProvider.revision"), second)
				equal(t, "the outputs", w.JSON("status.atProvider.outputs"), `{"v":"2"}`)
				equal(t, "the connection Secret", w.Connection(), map[string]string{"v": "2"})
				equal(t, "the removed file", exists(b.dir(w, "tree/module/old.tf")), false)
				equal(t, "the inits after a new commit", len(b.calls(w, "init")), 2)
				w.Patch("{spec: {forProvider: {initArgs: [-upgrade]}}}")
				w.WaitFor("an init with the new arguments", func() bool { return len(b.calls(w, "init")) == 3 })
				b.RequireHidden(repo.password)
			})
		})
	}
}

func TestAChangedAddressLeavesNothingBehindAndKeepsLocalState(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		const kept = "terraform {\n  backend \"local\" {}\n}\nresource \"terraform_data\" \"kept\" {}\noutput \"id\" { value = terraform_data.kept.id }\n"
		repo := newRepository(b.T)
		tagged := repo.commit(map[string]string{"a/main.tf": kept + output("v", "tag"), "a/only-here.txt": "x"})
		repo.git("tag", "--annotate", "--message=one", "v1")
		middle := repo.commit(map[string]string{"a/main.tf": kept + output("v", "commit")})
		repo.commit(map[string]string{"a/main.tf": "not a module"})
		archives := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, zipOf(map[string]string{"top-1.0/deep/er/main.tf": kept + output("v", "archive")}))
		}))
		defer archives.Close()

		w := b.remote("w", "git::"+repo.login()+"//a?ref=v1&depth=1")
		waitOutput(w, "v", "tag")
		id := w.Field("status.atProvider.outputs.id")
		equal(b.T, "the revision", w.Field("status.atProvider.revision"), tagged)
		if shown := w.Field("status.atProvider.remoteSource"); strings.Contains(shown, repo.password) || !strings.HasSuffix(shown, "/module.git//a?ref=v1&depth=1") {
			b.T.Errorf("the status shows the address as %s", shown)
		}
		b.remote("w", "git::"+repo.login()+"?ref="+middle[:8], "entrypoint: a")
		waitOutput(w, "v", "commit")
		// The state also outlasts a module whose init fails.
		repo.commit(map[string]string{"a/main.tf": kept + `resource "nosuch_thing" "a" {}`})
		b.remote("w", "git::"+repo.login()+"//a").WaitCondition("Synced", "False", "init failed")
		b.remote("w", archives.URL+"/module.zip//*", "entrypoint: /deep/er")
		waitOutput(w, "v", "archive")
		inits := len(b.calls(w, "init"))
		b.waitPlans(w, 2)
		equal(b.T, "the inits", len(b.calls(w, "init")), inits)
		equal(b.T, "the resource's ID", w.Field("status.atProvider.outputs.id"), id)
		equal(b.T, "the old module", exists(b.dir(w, "tree/module/a")), false)
	})
}

func TestASourceCannotReachThePodsFiles(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		local := newRepository(b.T)
		local.commit(map[string]string{"main.tf": output("v", "local"), "docs/readme": "x"})
		linked := newRepository(b.T)
		testbed.Must(b.T, os.Symlink(filepath.Join(local.dir, "main.tf"), filepath.Join(linked.dir, "main.tf")))
		linked.commit(nil)
		redirect := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X-Terraform-Get", "file://"+local.dir) }))
		defer redirect.Close()

		refused := map[*harness.Object]string{
			b.remote("path", local.dir):                                  "not of a file",
			b.remote("git", "git::file://"+local.dir):                    "not of a file",
			b.remote("redirect", redirect.URL):                           "no getter available",
			b.remote("link", "git::"+linked.login()):                     "the link main.tf leads out of the module",
			b.inline("entrypoint", output("v", "x"), "entrypoint: '..'"): "cannot leave the module",
			b.remote("subdir", "git::"+local.login()+"//../.."):          "cannot leave the module",
			b.remote("empty", "git::"+local.login(), "entrypoint: docs"): "has no .tf file",
			b.apply("flux", "Flux", "GitRepository::a/b", nil):           "the source Flux is not supported",
		}
		for w, cause := range refused {
			w.WaitCondition("Synced", "False", cause)
			equal(b.T, "the calls for "+w.Name, b.calls(w, ""), nil)
			// One that never worked can go without being mended.
			harness.Objects{w}.DeleteAndWait()
		}
	})
}

func TestGitCredentialsStayWithTheirWorkspace(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		repo, other := newRepository(b.T), bed{b.Provider.NewScope(b.T), b.cli}
		// The CLI fetches this one, with the same credentials.
		repo.commit(map[string]string{"main.tf": fmt.Sprintf("module \"inner\" { source = %q }\n", "git::"+repo.url+"//inner") + output("v", "1"), "inner/main.tf": output("v", "2")})
		b.configure("%s", repo.credentials(b, "%s\n"))
		other.configure("")
		allowed, denied := b.remote("w", "git::"+repo.url), other.remote("w", "git::"+repo.url)
		waitOutput(allowed, "v", "1")
		b.waitPlans(allowed, 2)
		denied.WaitCondition("Synced", "False", "could not read Username")
		equal(b.T, "the other's calls", other.calls(denied, ""), nil)
		allowed.WaitFor("the credentials to go with their run", func() bool { return !exists(b.dir(allowed, "run")) })
	})
}

func TestGitOverSSHAndFromAStaticServer(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		repo, bin := newRepository(b.T), b.T.TempDir()
		repo.commit(map[string]string{"main.tf": output("v", "1")})
		repo.git("update-server-info")
		static := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(repo.dir, ".git"))))
		defer static.Close()
		// It stands for ssh: it wants the key, and runs the command, which is the last argument, here.
		ssh := filepath.Join(bin, "ssh")
		testbed.Must(b.T, os.WriteFile(ssh, []byte("#!/bin/sh\ngrep -qx 'the key>>>' \"$2\" || exit 255\nfor last; do :; done\nexec sh -c \"$last\"\n"), 0o700))
		viaSSH := b.remote("ssh", "git::ssh://git@127.0.0.1"+repo.dir+"?sshkey="+base64.StdEncoding.EncodeToString([]byte("the key>>>")),
			fmt.Sprintf("env: [{name: GIT_SSH_COMMAND, value: %q}]", ssh))
		waitOutput(b.remote("static", "git::"+static.URL), "v", "1")
		waitOutput(viaSSH, "v", "1")

		trace := filepath.Join(bin, "trace")
		w := b.remote("traced", "git::"+repo.login(), fmt.Sprintf("env: [{name: GIT_TRACE, value: %q}]", trace))
		waitOutput(w, "v", "1")
		if lines, err := os.ReadFile(trace); err != nil || !strings.Contains(string(lines), "ls-remote") || strings.Contains(string(lines), repo.password) {
			b.T.Errorf("git's command lines must not have the password: %v\n%s", err, lines)
		}
	})
}
