package features

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func (s sandbox) configureToken(token string) {
	s.T.Helper()
	arguments := s.Arguments()
	arguments["token"] = token
	s.Configure(arguments)
}

func TestAllThreeKindsShareOneLogin(t *testing.T) {
	s := start(t)
	s.PutSecret("entries", map[string]string{"token": s.Token, "region": "overruled"})
	s.applyf(`{kind: ClusterProviderConfig, metadata: {name: $NS}, spec: {
		credentials: {source: Secret, secretRef: {namespace: $NS, name: entries}}, config: {endpoint: %q, region: north}}}`, s.Server.URL)
	all := harness.Objects{
		s.Apply(`{kind: Queue, metadata: {name: a}, spec: {forProvider: {}}}`),
		s.Apply(`{kind: Queue, metadata: {name: b}, spec: {providerConfigRef: {kind: ClusterProviderConfig, name: $NS}, forProvider: {}}}`),
		s.AtClusterScope().Apply(`{kind: Queue, metadata: {name: $NS}, spec: {forProvider: {}}}`),
	}
	all.WaitReady()
	all.WaitPolls(2)
	equal(t, "the ID under spec.config's region", all[1].Field("status.atProvider.id"), "north/b")
	equal(t, "logins", s.Cloud.Count(cloud.Login, ""), 1)
}

func TestAConfigInUseIsProtected(t *testing.T) {
	s := start(t)
	s.applyf(`{kind: ClusterProviderConfig, metadata: {name: $NS}, spec: {credentials: {source: Secret, secretRef: {namespace: $NS, name: credentials, key: arguments}}}}`)
	users := harness.Objects{
		s.Apply(`{kind: Bucket, metadata: {name: a}, spec: {forProvider: {name: a}}}`),
		s.Apply(`{kind: Bucket, metadata: {name: b}, spec: {providerConfigRef: {kind: ClusterProviderConfig, name: $NS}, forProvider: {name: b}}}`),
		s.AtClusterScope().Apply(`{kind: Bucket, metadata: {name: $NS}, spec: {forProvider: {name: c}}}`),
	}
	configs := harness.Objects{s.Object("ProviderConfig", "$NS"), s.Object("ClusterProviderConfig", "$NS"), s.AtClusterScope().Object("ProviderConfig", "$NS")}
	users.WaitReady()
	for _, config := range configs {
		config.WaitField("status.users", "1")
		config.Delete()
		config.WaitCondition("Terminating", "True", "InUse")
	}
	s.Provider.Cluster.CollectGarbage(t)
	users.DeleteAndWait()
	s.wantWrites(writes{Creates: 3, Deletes: 3})
	for _, config := range configs {
		config.WaitGone()
	}
}

func TestCredentialsRotateWithoutARestart(t *testing.T) {
	s := start(t)
	bucket := s.ready(`{kind: Bucket, metadata: {name: b}, spec: {forProvider: {name: b}}}`)
	s.Server.Revoke(s.Token)
	bucket.WaitCondition("Synced", "False", "access denied")
	s.configureToken(s.Namespace + ":rotated")
	bucket.WaitReady()
	equal(t, "logins", s.Cloud.Count(cloud.Login, ""), 2)
	s.wantWrites(writes{Creates: 1})
}

func TestAFailedLoginBacksOffOnceForAll(t *testing.T) {
	s := start(t)
	outage := s.Cloud.Inject(cloud.Match{Op: cloud.Login}, cloud.Fault{Error: "no entry", Quote: true})
	var all harness.Objects
	for i := range 12 {
		all = append(all, s.applyf(`{kind: Bucket, metadata: {name: b%d}, spec: {forProvider: {name: b%[1]d}}}`, i))
	}
	for _, o := range all {
		o.WaitCondition("Synced", "False", "no entry")
	}
	if logins := s.Cloud.Count(cloud.Login, ""); logins >= len(all) {
		t.Errorf("%d logins for %d resources", logins, len(all))
	}
	s.RequireHidden(s.Token)
	outage.Release()
	all.WaitReady()
}

func TestAbsenceUnderAnotherConfigIsNotBelieved(t *testing.T) {
	s := start(t)
	kept := s.ready(`{kind: Server, metadata: {name: kept}, spec: {forProvider: {name: kept}}}`)
	moved := s.ready(`{kind: Server, metadata: {name: moved}, spec: {forProvider: {name: moved}}}`)
	elsewhere := s.Server.Account("elsewhere")
	s.configureToken("elsewhere:token")
	moved.WaitCondition("Synced", "False", "another account", "planewright.io/confirm-absent")
	kept.Delete()
	kept.WaitCondition("Synced", "False", "another account")
	equal(t, "writes to the other account", elsewhere.Writes(), 0)

	moved.Annotate("planewright.io/confirm-absent", "true")
	moved.WaitReady()
	equal(t, "objects in the other account", len(elsewhere.Named(serverType, "moved")), 1)
	equal(t, "the resource under deletion exists", kept.Exists(), true)
	s.configureToken(s.Token)
	kept.WaitGone()
	equal(t, "objects of the deleted resource", len(s.Cloud.Named(serverType, "kept")), 0)
}

func TestInstancesAreBounded(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Form: harness.Binary6, Flags: []string{"--max-instances=2"}})
	var all harness.Objects
	for i := range 5 {
		s.applyf(`{kind: ProviderConfig, metadata: {name: c%d}, spec: {credentials: {source: Secret, secretRef: {name: credentials, key: arguments}}, config: {region: r%[1]d}}}`, i)
		all = append(all, s.applyf(`{kind: Queue, metadata: {name: q%d}, spec: {providerConfigRef: {kind: ProviderConfig, name: c%[1]d}, forProvider: {}}}`, i))
	}
	for i, o := range all {
		o.WaitFor("Ready", func() bool {
			if children := s.Provider.Pod().Plugins(t); len(children) > 2 {
				t.Fatalf("%d instances live", len(children))
			}
			return o.IsReady()
		})
		equal(t, "the ID", o.Field("status.atProvider.id"), fmt.Sprintf("r%d/q%[1]d", i))
	}
}

func TestWhatANamespacedConfigMayNotDo(t *testing.T) {
	s := startWith(t, harness.Options{Own: true, Env: []string{`ARGUMENTS={"region": "from-env"}`}})
	s.PutSecret("token", map[string]string{"token": s.Token})
	spec := fmt.Sprintf(`{credentials: {source: Environment, env: {name: ARGUMENTS}}, config: {endpoint: %q, tokenSecretRef: {namespace: $NS, name: token, key: token}}}`, s.Server.URL)
	s.applyf(`{kind: ClusterProviderConfig, metadata: {name: $NS}, spec: %s}`, spec)
	wide := s.ready(`{kind: Queue, metadata: {name: wide}, spec: {providerConfigRef: {kind: ClusterProviderConfig, name: $NS}, forProvider: {}}}`)
	equal(t, "the ID", wide.Field("status.atProvider.id"), "from-env/wide")

	narrow := s.Apply(`{kind: Queue, metadata: {name: narrow}, spec: {providerConfigRef: {kind: ProviderConfig, name: pod}, forProvider: {}}}`)
	narrow.WaitCondition("Synced", "False", `"pod"`, "does not exist")
	for source, where := range map[string]string{"Environment": "env: {name: ARGUMENTS}", "Filesystem": "fs: {path: arguments.json}"} {
		s.applyf(`{kind: ProviderConfig, metadata: {name: pod}, spec: {credentials: {source: %s, %s}}}`, source, where)
		narrow.WaitCondition("Synced", "False", "cannot use the source "+source)
	}

	s.Provider.Restart(t, "--namespaced-provider-configs=false")
	narrow.WaitCondition("Synced", "False", "--namespaced-provider-configs=false")
	wide.WaitPolls(1)
	s.wantWrites(writes{Creates: 1})
}

func TestAWarningAtLoginIsAnEvent(t *testing.T) {
	s := start(t)
	arguments := s.Arguments()
	arguments["region"] = "old"
	s.Configure(arguments)
	s.Apply(plainBucket).WaitEvent("configuring the Terraform provider: This region is closing")
}

func TestConfigsAndResourcesMayHaveTheLongestNames(t *testing.T) {
	s := start(t)
	name := s.Namespace + strings.Repeat("x", 253-len(s.Namespace))
	var configs, users harness.Objects
	for ref, scope := range map[string]*harness.Scope{"kind: ProviderConfig": s.Scope, "": s.AtClusterScope()} {
		configs = append(configs, scope.Apply(fmt.Sprintf(
			`{kind: ProviderConfig, metadata: {name: %s}, spec: {credentials: {source: Secret, secretRef: {namespace: $NS, name: credentials, key: arguments}}}}`, name)))
		users = append(users, scope.Apply(fmt.Sprintf(`{kind: Server, metadata: {name: %s}, spec: {forProvider: {name: web}, providerConfigRef: {name: %[1]s, %s}}}`, name, ref)))
	}
	users.WaitReady()
	for _, config := range configs {
		config.WaitField("status.users", "1")
		config.Delete()
		config.WaitCondition("Terminating", "True", "InUse")
	}
	users.DeleteAndWait()
	s.wantWrites(writes{Creates: 2, Deletes: 2})
}

func TestALastingFailureGetsAFreshInstance(t *testing.T) {
	s := start(t)
	bucket := s.ready(plainBucket)
	stale := s.Cloud.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "no such kind"})
	bucket.WaitFor("a second login", func() bool { return s.Cloud.Count(cloud.Login, "") == 2 })
	stale.Release()
	bucket.WaitReady()
	s.wantWrites(writes{Creates: 1})
}
