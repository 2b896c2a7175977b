package features

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// still gives a test a provider that does nothing until it is asked to.
func still(t *testing.T) sandbox {
	t.Helper()
	return startWith(t, harness.Options{Flags: []string{"--poll=1h", "--settling-period=1ms"}})
}

func (s sandbox) wantPlan(manifest string, want ...string) harness.Plan {
	s.T.Helper()
	return s.wantLines(s.Plan(manifest), want...)
}

func (s sandbox) wantLines(plan harness.Plan, want ...string) harness.Plan {
	s.T.Helper()
	equal(s.T, "the plan", plan.Lines(), want)
	if code := map[bool]int{true: 2}[len(want) > 0]; plan.Code != code {
		s.T.Errorf("want the exit code %d, got %s", code, plan.Outcome)
	}
	return plan
}

func (s sandbox) write(name, text string) string {
	path := filepath.Join(s.T.TempDir(), name)
	testbed.Must(s.T, os.WriteFile(path, []byte(strings.ReplaceAll(text, "$NS", s.Namespace)), 0o600))
	return path
}

const networkAndServer = `
{kind: Server, metadata: {name: web, labels: {app: $NS}}, spec: {forProvider: {name: web, networkIdRef: {name: main}}}}
---
{kind: Network, metadata: {name: main, labels: {app: $NS}}, spec: {forProvider: {name: main, cidr: 10.0.0.0/16}}}
`

func TestAPlanFollowsReferences(t *testing.T) {
	s := still(t)
	s.wantPlan(networkAndServer,
		`create Network main: cidr null -> "10.0.0.0/16", name null -> "main", tags null -> {"planewright-owner":"known-after-apply"}`,
		`create Server web: name null -> "web", networkId null -> "(known after apply)"`)
	s.wantWrites(writes{})
	if s.Object("Network", "main").Exists() {
		t.Fatal("the plan has written to the cluster")
	}
	all := s.ApplyAll(networkAndServer)
	all.WaitReady()
	s.wantPlan(networkAndServer)

	follows := fmt.Sprintf(`networkId %q -> "(known after apply)"`, all.Find("Network", "main").ExternalName())
	replaces := `cidr "10.0.0.0/16" -> "10.1.0.0/16" (forces), tags`
	edited := strings.Replace(networkAndServer, "10.0.0.0", "10.1.0.0", 1)
	held := s.Plan(edited)
	contains(t, "a plan without consent", strings.Join(held.Lines(), "\n"), "replace Network main, held: "+replaces, "update Server web, held: "+follows)
	contains(t, "why the network is held", held.Changes[0].Held, "planewright.io/allow-replace")
	equal(t, "why the server is held", held.Changes[1].Held, "it waits for Network "+s.Namespace+"/main")

	_, onlyNetwork, _ := strings.Cut(edited, "---")
	allowed := s.Plan(strings.Replace(onlyNetwork, "labels:", `annotations: {planewright.io/allow-replace: "true"}, labels:`, 1))
	contains(t, "a plan of the target alone", strings.Join(allowed.Lines(), "\n"), "replace Network main: "+replaces, "update Server web: "+follows)

	onlyServer, _, _ := strings.Cut(networkAndServer, "---")
	contains(t, "pruning a target", s.Plan(onlyServer, "--prune", "app="+s.Namespace).Stderr, `Network "main", which is pruned`)
	all.Find("Server", "web").Patch("{spec: {managementPolicies: [Observe, Update]}}")
	s.wantLines(s.Plan("", "--prune", "app="+s.Namespace), "delete Network main", "orphan Server web")
	s.wantWrites(writes{Creates: 2})
}

func TestAPlanMergesAsTheApplierWould(t *testing.T) {
	s := still(t)
	const bucket = "{kind: Bucket, metadata: {name: %s}, spec: {forProvider: {name: %[1]s, tags: {%s}}}}"
	for name, apply := range map[string]func(string) harness.Objects{"server-side": s.ApplyAll, "client-side": s.KubectlApply} {
		o := apply(fmt.Sprintf(bucket, name, "kept: a, dropped: b"))[0]
		o.Patch("{spec: {forProvider: {tags: {patched: c}}}}")
		s.waitInCloud(bucketType, name, "name", name)
		o.WaitField("status.atProvider.tags.patched", "c")
		s.wantPlan(fmt.Sprintf(bucket, name, "kept: a"), "update Bucket "+name+`: tags[dropped] "b" -> null`)
		s.wantLines(s.Plan(fmt.Sprintf(bucket, name, "kept: a"), "--field-manager", "another"))
	}
}

func TestAPlanTellsDriftFromEdits(t *testing.T) {
	// In the settling period, a missing object is only not visible yet.
	s := startWith(t, harness.Options{Own: true, Flags: []string{"--settling-period=1ms"}})
	const bucket = "{kind: Bucket, metadata: {name: logs}, spec: {forProvider: {name: logs, size: %d, readers: [%s], description: same}}}"
	o := s.applyf(bucket, 1, "ann")
	o.WaitReady()
	s.Provider.Pod().Terminate(t) // It would undo the drift.
	s.Cloud.Change(bucketType, "logs", cloud.Fields{"description": "by hand", "readers": []any{"ann", "eve"}})
	s.wantPlan(fmt.Sprintf(bucket, 2, "ann, bob"),
		`update Bucket logs: description "by hand" -> "same" (drift), readers ["ann","eve"] -> ["ann","bob"] (edit and drift), size 1 -> 2`)
	s.Cloud.Remove(bucketType, "logs")
	gone := s.Plan(fmt.Sprintf(bucket, 1, "ann")).Changes[0]
	equal(t, "a bucket that was deleted", gone.Action+" "+gone.Cause, "create drift")
}

func TestAPlanShowsWhatIsHeld(t *testing.T) {
	s := still(t)
	const bucket = "{kind: Bucket, metadata: {name: %s, annotations: {%s}}, spec: {%s forProvider: {name: %s, size: %d}}}\n---\n"
	s.applyf(bucket, "mine", "", "", "mine", 1).WaitReady()
	s.Cloud.Put(bucketType, "theirs", cloud.Fields{"name": "theirs", "zone": "a", "size": 1, "versioned": true})
	for _, c := range []struct{ name, manifest, action, held string }{
		{"plan only", fmt.Sprintf(bucket, "mine", `planewright.io/plan-only: "true"`, "", "mine", 2), "update", "planewright.io/plan-only"},
		{"paused", fmt.Sprintf(bucket, "mine", `crossplane.io/paused: "true"`, "", "mine", 2), "update", "paused"},
		{"observed", fmt.Sprintf(bucket, "mine", "", "managementPolicies: [Observe],", "mine", 2), "update", "management policies"},
		{"not to be created", fmt.Sprintf(bucket, "new", "", "managementPolicies: [Observe],", "new", 1), "create", "management policies"},
		{"another owner", fmt.Sprintf(bucket, "copy", externalName+": mine", "", "mine", 1), "adopt", "is managed by"},
		{"a name that is taken", fmt.Sprintf(bucket, "new", "", "", "theirs", 1), "create", "exists already"},
		{"one name twice", fmt.Sprintf(bucket, "a", "", "", "new", 1) + fmt.Sprintf(bucket, "b", "", "", "new", 1), "create", "only one of the two"},
		{"one object twice", fmt.Sprintf(bucket, "a", externalName+": theirs", "", "theirs", 1) + fmt.Sprintf(bucket, "b", externalName+": theirs", "", "theirs", 1), "adopt", "only one of the two"},
		{"an adoption", fmt.Sprintf(bucket, "new", externalName+": theirs", "", "theirs", 2), "adopt", ""},
		{"a handover", fmt.Sprintf(bucket, "mine", "", "managementPolicies: [Observe],", "mine", 1) + fmt.Sprintf(bucket, "heir", externalName+": mine", "", "mine", 1), "adopt", ""},
	} {
		plan := s.Plan(c.manifest)
		if plan.Code != 2 {
			t.Fatalf("%s: %s", c.name, plan.Outcome)
		}
		if last := plan.Changes[len(plan.Changes)-1]; last.Action != c.action || !strings.Contains(last.Held, c.held) || (last.Held == "") != (c.held == "") {
			t.Errorf("%s: want %s, held by %q, got %s", c.name, c.action, c.held, plan.Stdout)
		}
	}
	s.Object("Bucket", "mine").Patch("{metadata: {labels: {app: $NS}}}")
	renamed := s.Plan(fmt.Sprintf(bucket, "renamed", externalName+": mine", "", "mine", 1), "--prune", "app="+s.Namespace)
	contains(t, "a rename", renamed.String(), "exit code 1", "pruning deletes the external resource that it names")
	s.wantWrites(writes{Creates: 1})
}

func TestAPlanReportsEveryErrorWithItsLine(t *testing.T) {
	s := still(t)
	const head = "apiVersion: sandbox.m.planewright.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec:\n  providerConfigRef: {kind: ProviderConfig, name: $NS}\n  forProvider:\n"
	file := s.write("all.yaml", strings.Join([]string{
		fmt.Sprintf(head, "Bucket", "a") + "    name: a\n    size: 5000\n    colour: red\n    retention:\n      keepDays: 0\n",
		fmt.Sprintf(head, "Bucket", "b") + "    name: b\n    versioned: maybe\n",
		fmt.Sprintf(head, "Bucket", "c") + "    size: 1\n",
		fmt.Sprintf(head, "Bucket", "d") + "    name: d\n    size: -1\n    networkIdRef: {name: lost}\n",
		fmt.Sprintf(head, "Buckett", "e"),
		"a: [\n",
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}}\n",
		fmt.Sprintf(head, "Bucket", "sound") + "    name: sound\n",
	}, "---\n"))
	plan := s.PlanFile(file)
	var got []string
	for _, e := range plan.Errors {
		equal(t, "the file", e.File, file)
		field, _, _ := strings.Cut(strings.TrimPrefix(e.Message, "spec.forProvider."), ":")
		got = append(got, fmt.Sprint(e.Line, " ", field))
	}
	equal(t, "the errors", got, []string{
		"8 size", "9 colour", "11 retention.keepDays", "20 versioned", "27 name is a required parameter", "37 size", "38 networkIdRef",
		"41 neither this provider nor the cluster has the kind Buckett.sandbox.m.planewright.io", "47 not valid YAML",
	})
	equal(t, "the exit code, the rest and what is passed over", []int{plan.Code, len(plan.Changes), plan.PassedOver}, []int{1, 1, 1})
	equal(t, "the exit code of wrong usage", s.Finish(s.Command("plan", "--detailed-exitcode", "-f", file, "--colour")).Code, 1)
}

func TestAPlanTakesSecretsFromTheFilesAndShowsNone(t *testing.T) {
	s := still(t)
	const database = "{kind: Database, metadata: {name: db}, spec: {writeConnectionSecretToRef: {name: out}, forProvider: {name: db, passwordSecretRef: {name: pw, key: pw}}}}\n---\n"
	s.PutSecret("pw", map[string]string{"pw": "the-first-password"})
	s.Apply(database).WaitReady()
	const reader = "{kind: Database, metadata: {name: reader}, spec: {forProvider: {name: reader, passwordSecretRef: {name: out, key: attribute.password}}}}\n---\n"
	s.Apply(reader).WaitReady()
	// Something else fills this Secret.
	s.wantPlan(database + reader + "{kind: Secret, metadata: {name: pw}}")
	rotated := s.File(database + reader + "{kind: Secret, metadata: {name: pw}, stringData: {pw: the-second-password}}")
	const changes = `: passwordSecretRef "(sensitive)" -> "(sensitive)"`
	contains(t, "the note", s.wantLines(s.PlanFile(rotated), "update Database db"+changes, "update Database reader"+changes).Stdout, "Its connection Secret out changes")
	s.Cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "no access with " + s.Token + " and the-first-password"})
	for _, form := range []string{"text", "markdown", "json"} {
		said := s.Finish(s.Command("plan", "-f", rotated, "-o", form)).String()
		if contains(t, form, said, "no access with"); strings.Contains(said, "-password") || strings.Contains(said, s.Token) {
			t.Errorf("a secret shows:\n%s", said)
		}
	}
}

func TestAPlanKnowsWhatOthersWillWrite(t *testing.T) {
	s := still(t)
	const reader = "{kind: Database, metadata: {name: reader}, spec: {forProvider: {name: reader, passwordSecretRef: {name: out, key: attribute.value}}}}\n---\n"
	const created = `create Database reader: name null -> "reader", passwordSecretRef null -> "(known after apply)"`
	s.wantPlan(reader+"{kind: Nonce, metadata: {name: pw}, spec: {writeConnectionSecretToRef: {name: out}, forProvider: {name: pw}}}", `create Nonce pw: name null -> "pw"`, created)
	foreign := s.wantPlan(reader+"{apiVersion: random.example.org/v1, kind: Password, metadata: {name: pw}, spec: {forProvider: {}, writeConnectionSecretToRef: {name: out}}}", created)
	contains(t, "the warning", foreign.Stderr, "the cluster has no kind Password.random.example.org")

	// The config and its credentials are only in the files.
	s.Server.Account("other").Put(bucketType, "logs", cloud.Fields{"name": "logs", "zone": "a", "size": 10, "versioned": true})
	s.wantPlan(fmt.Sprintf(`{kind: Secret, metadata: {name: other}, stringData: {endpoint: %q, token: other}}
---
{kind: ProviderConfig, metadata: {name: $NS}, spec: {credentials: {source: Secret, secretRef: {name: other}}}}
---
{kind: Bucket, metadata: {name: logs, annotations: {crossplane.io/external-name: logs}}, spec: {forProvider: {name: logs}}}`, s.Server.URL), "adopt Bucket logs")
}

func TestAPlanMatchesRenderedResourcesWithLiveOnes(t *testing.T) {
	s := still(t)
	const composed = `{kind: %s, metadata: {%s, annotations: {crossplane.io/composition-resource-name: %s},
  ownerReferences: [{apiVersion: example.org/v1, kind: App, name: shop, controller: true, uid: %q}]}, spec: {forProvider: {%s}}}
---
`
	network := s.applyf(composed, "Network", "name: shop-x7k2p", "network", "live-uid", "name: main")
	network.WaitReady()
	plan := s.Plan("{apiVersion: example.org/v1, kind: App, metadata: {name: shop}}\n---\n" +
		fmt.Sprintf(composed, "Network", "generateName: shop-", "network", "", "name: renamed") +
		fmt.Sprintf(composed, "Server", "generateName: shop-", "server", "", "name: web, networkIdSelector: {matchControllerRef: true}"))
	contains(t, "the plan", strings.Join(plan.Lines(), "\n")+plan.Stderr,
		`update Network shop-x7k2p: name "main" -> "renamed"`, "create Server shop-new", fmt.Sprintf("networkId null -> %q", network.ExternalName()))
}

func TestAPlanOfACycle(t *testing.T) {
	s := still(t)
	const cycle = `{kind: Bucket, metadata: {name: logs}, spec: {forProvider: {name: logs, networkIdRef: {name: main%s}}}}
---
{kind: Network, metadata: {name: main}, spec: {forProvider: {name: main, logBucketRef: {name: logs}}}}`
	contains(t, "a cycle that would wait", s.Plan(fmt.Sprintf(cycle, "")).Stderr, "form a cycle")
	plan := s.Plan(fmt.Sprintf(cycle, ", policy: {resolution: Optional}"))
	contains(t, "a cycle with an optional reference", strings.Join(plan.Lines(), "\n")+plan.Stderr, "create Bucket logs: ", `networkId null -> "(known after apply)"`, "create Network main: ")
}
