package features

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func watchesSecrets(r harness.Request) bool {
	return r.Verb == "watch" && r.LabelSelector == "!planewright.io/record"
}

func (s sandbox) waitForWatchOfSecrets() {
	s.T.Helper()
	s.WaitFor("a watch of Secrets", func() bool { return len(s.Provider.API.Calls(watchesSecrets)) > 0 })
}

func TestAnIdlePollReadsOnceAndWritesNothing(t *testing.T) {
	for _, form := range []harness.Form{harness.SDKv2, harness.Linked, harness.Binary5} {
		t.Run(string(form), func(t *testing.T) {
			s := startWith(t, harness.Options{Own: true, Form: form})
			bucket := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b, readers: [ann, bob], tags: {a: b}, retention: {keepDays: 7}}, writeConnectionSecretToRef: {name: b}}}`)
			s.Object("ProviderConfig", s.Namespace).WaitField("status.users", "1")
			bucket.WaitEvent("Created")
			s.waitForWatchOfSecrets()
			bucket.WaitPolls(3)
			calls := func(operation string) int {
				return int(s.Provider.Pod().Metric(t, "planewright_terraform_calls_total", `operation="`+operation+`"`))
			}
			polls, plans, reads, written := calls("read"), calls("plan"), s.Cloud.Count(cloud.Read, ""), len(s.Provider.Writes())
			validations := calls("validate")
			readsOfSecret := func() int {
				return len(s.Provider.API.Calls(func(r harness.Request) bool { return r.Resource == "secrets" && r.Name == "b" }))
			}
			secretReads := readsOfSecret()
			bucket.WaitPolls(12)
			if now := calls("validate"); validations == 0 || now != validations {
				t.Errorf("%d validations before the polls, and %d after", validations, now)
			}
			polls, plans, reads = calls("read")-polls, calls("plan")-plans, s.Cloud.Count(cloud.Read, "")-reads
			if polls < 11 || reads < 11 || reads > polls+2 || plans < 1 || plans > polls/6+1 {
				t.Errorf("%d polls read the cloud %d times and planned %d times", polls, reads, plans)
			}
			equal(t, "the reads of the connection Secret", readsOfSecret(), secretReads)
			equal(t, "the writes to the API server", fmt.Sprint(s.Provider.Writes()[written:]), "[]")
		})
	}
}

// A rotation changes the Secret and the cloud, which is no drift.
func TestAnOldSecretIsNotWrittenBackWhileTheWatchLags(t *testing.T) {
	s := startWith(t, harness.Options{Own: true})
	s.PutSecret("in", map[string]string{"password": "the-old-password"})
	db := s.ready(`{kind: Database, metadata: {name: db}, spec: {forProvider: {name: db, passwordSecretRef: {name: in, key: password}}}}`)
	s.waitForWatchOfSecrets()
	db.WaitPolls(3)

	defer s.Provider.API.Stall(watchesSecrets).Release()
	s.PutSecret("in", map[string]string{"password": "the-new-password"})
	s.Cloud.Change(databaseType, s.only(databaseType, "db").ID, cloud.Fields{"password": "the-new-password"})
	db.WaitPolls(3)
	s.wantWrites(writes{Creates: 1})
}

func TestAPlanThatDependsOnTheClockFires(t *testing.T) {
	s := startWith(t, harness.Options{Form: harness.SDKv2})
	due := time.Now().Add(10 * time.Second)
	s.applyf(`{kind: Ticket, metadata: {name: t}, spec: {forProvider: {name: t, description: %q}}}`, due.Format(time.RFC3339Nano))
	s.WaitFor("the renewal", func() bool { return s.Cloud.Count(cloud.Update, "") > 0 })
	if at := s.Cloud.Calls(cloud.Match{Op: cloud.Update})[0].Time; at.Before(due) {
		t.Errorf("it was renewed at %v, and due at %v", at, due)
	}
}

// Each change comes just after a whole pass, so that only a poll without a plan is there to notice it.
func TestAPollWithoutAPlanNoticesEachKindOfChange(t *testing.T) {
	for name, change := range map[string]func(s sandbox){
		"a value":             func(s sandbox) { s.Cloud.Change(bucketType, "b", cloud.Fields{"size": 6}) },
		"a member of a set":   func(s sandbox) { s.Cloud.Change(bucketType, "b", cloud.Fields{"readers": []string{"ann", "eve"}}) },
		"a renamed empty tag": func(s sandbox) { s.Cloud.Change(bucketType, "b", cloud.Fields{"tags": map[string]string{"new": ""}}) },
		"the record": func(s sandbox) {
			testbed.Must(s.T, s.Client.Delete(s.T.Context(), s.Object("Bucket", "b").RecordSecret()))
		},
		"the target of a reference": func(s sandbox) { s.Object("Network", "lan").Annotate("touched", "yes") },
		"a deleted object":          func(s sandbox) { s.Cloud.Remove(bucketType, "b") },
		"a failing read":            func(s sandbox) { s.Cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "down"}) },
		"a Secret":                  func(s sandbox) { s.Apply("{kind: Secret, metadata: {name: b, labels: {touched: x}}}") },
		"the config":                func(s sandbox) { s.Configure(map[string]any{"endpoint": s.Server.URL, "token": s.Namespace + ":new"}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := startWith(t, harness.Options{Form: harness.SDKv2})
			o := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b, size: 5, readers: [ann, bob], tags: {old: ""}}, writeConnectionSecretToRef: {name: b}}}`)
			if strings.Contains(name, "reference") {
				s.ready(`{kind: Network, metadata: {name: lan}, spec: {forProvider: {name: lan}}}`)
				o = s.ready(`{kind: Server, metadata: {name: s}, spec: {forProvider: {name: s, networkIdRef: {name: lan}}}}`)
			}
			uid := string(o.Get().GetUID())
			// passes has q for each poll without a plan, and w for each whole pass.
			passes := func() (all string) {
				for line := range strings.Lines(s.Provider.Pod().Log()) {
					switch {
					case !strings.Contains(line, uid):
					case strings.Contains(line, `"planned":true`):
						// Crossplane's reconciler has a line for that pass too, as it has for one that fails.
					case strings.Contains(line, `"planned":false`):
						all += "q"
					default:
						all += "w"
					}
				}
				return all
			}
			o.WaitFor("a whole pass after polls without a plan", func() bool { return strings.HasSuffix(passes(), "qw") })
			before := len(passes())
			change(s)
			o.WaitFor("another", func() bool { return strings.Contains(passes()[before:], "w") })
			if since := passes()[before:]; strings.HasPrefix(since, "qqqqq") {
				t.Errorf("the change waited for the next plan: %s", since)
			}
		})
	}
}
