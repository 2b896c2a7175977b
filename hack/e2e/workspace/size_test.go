package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// noise returns an expression for a text that compresses to no less than the given bytes.
func noise(t testing.TB, size int) string {
	random, file := make([]byte, size), filepath.Join(t.TempDir(), "noise")
	_, _ = rand.NewChaCha8([32]byte{}).Read(random) // It does not fail.
	testbed.Must(t, os.WriteFile(file, []byte(base64.StdEncoding.EncodeToString(random)), 0o600))
	return fmt.Sprintf("file(%q)", file)
}

func ballast(t testing.TB, size int) string {
	return fmt.Sprintf("resource \"terraform_data\" \"ballast\" { triggers_replace = %s }\n", noise(t, size))
}

// suffix is that of the state of the Workspace "w".
func (b bed) suffix() string { return fmt.Sprintf("pw%.12x", sha256.Sum256([]byte(b.Namespace+"/w"))) }

func (b bed) stateSecrets() int {
	var list corev1.SecretList
	testbed.Must(b.T, b.Client.List(context.Background(), &list, client.InNamespace(b.Provider.Namespace), client.MatchingLabels{"tfstateSecretSuffix": b.suffix(), "tfstateWorkspace": "w"}))
	return len(list.Items)
}

func TestALargeStateOutlivesItsPodAndItsWorkspace(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true, Flags: []string{"--poll=1h"}}, func(b bed) {
		mebibytes := 1
		if full {
			mebibytes = 10
		}
		// With the local backend, that argument would send the state elsewhere.
		module, args := oneResource+ballast(b.T, mebibytes<<20), "applyArgs: [-state-out=elsewhere]"
		w := b.inline("w", module, args)
		id := idOf(w)
		equal(b.T, "the state's Secrets", b.stateSecrets(), mebibytes+1)

		w.Patch("{spec: {managementPolicies: [Observe, Create, Update, LateInitialize]}}")
		harness.Objects{w}.DeleteAndWait()
		b.Provider.Restart(b.T)
		w = b.inline("w", module, args)
		equal(b.T, "the resource", idOf(w), id)
		equal(b.T, "the applies", b.calls(w, "apply"), nil)

		harness.Objects{w}.DeleteAndWait()
		equal(b.T, "the destroys", len(b.callsOf("", "apply")), 1)
		equal(b.T, "what is left", b.Provider.Cluster.Kubectl(b.T, "get", "secrets,leases", "-n", b.Provider.Namespace, "-o", "name"), "")
	})
}

// The first release had the CLI's kubernetes backend write these Secrets, and Terraform's cuts a state into parts.
func TestTheDefaultBackendSharesItsStateAndLockWithTheCLIs(t *testing.T) {
	on(t, "terraform", harness.Options{}, func(b bed) {
		t, dir, module, secrets := b.T, b.T.TempDir(), oneResource, 1
		if b.cli == "terraform" {
			module, secrets = module+ballast(t, 1<<20), 2
		}
		backend := strings.Replace(b.backend(b.suffix()), b.Namespace, b.Provider.Namespace, 1)
		testbed.Must(t, harness.WriteFiles(dir, map[string]string{"main.tf": backend + module}))
		run(t, b.byHand(dir, "init"))
		run(t, b.byHand(dir, "workspace", "new", "w"))
		run(t, b.byHand(dir, "apply", "-auto-approve"))
		equal(t, "the state's Secrets", b.stateSecrets(), secrets)
		w := b.inline("w", module)
		equal(t, "the resource", idOf(w), run(t, b.byHand(dir, "output", "-raw", "id")))
		equal(t, "the applies", b.calls(w, "apply"), nil)

		// A person's command that waits for input keeps the apply off.
		asking := b.byHand(dir, "destroy")
		answer, err := asking.StdinPipe()
		testbed.Must(t, err)
		person, err := testbed.Start(asking)
		testbed.Must(t, err)
		defer person.Kill()
		holder := func() string {
			return b.Provider.Cluster.Kubectl(t, "get", "lease", "-n", b.Provider.Namespace, "lock-tfstate-w-"+b.suffix(), "-o", "jsonpath={.spec.holderIdentity}")
		}
		b.WaitFor("the person's lock", func() bool { return holder() != "" })
		running := filepath.Join(t.TempDir(), "running")
		w.Patch(fmt.Sprintf("{spec: {forProvider: {module: %q}}}", oneResource+output("v", "ours")+fmt.Sprintf(waitsForCue, running, running+".destroyed")))
		w.WaitCondition("Synced", "False", "Error acquiring the state lock", holder())
		testbed.Must(t, answer.Close())

		// And the other way round.
		w.WaitFor("the apply", func() bool { return exists(running) })
		if said, err := b.byHand(dir, "untaint", "-no-color", "terraform_data.one").CombinedOutput(); err == nil || !strings.Contains(string(said), holder()) {
			t.Errorf("the person's command did not meet the lock: %s", said)
		}
		testbed.Must(t, os.Remove(running))
		waitOutput(w, "v", "ours")
		equal(t, "the state's Secrets", b.stateSecrets(), 1)
		equal(t, "what the person reads", run(t, b.byHand(dir, "output", "-raw", "v")), "ours")
	})
}

func TestALargeOutputIsLeftOutOfTheStatusAndNamed(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		w := b.inline("w", output("small", "shown")+`output "large" { value = format("%1800000s", "x") }`)
		w.WaitCondition("ValuesOmitted", "True", "status.atProvider.outputs.large.")
		w.WaitCondition("Ready", "True")
		waitOutput(w, "small", "shown")
	})
}
