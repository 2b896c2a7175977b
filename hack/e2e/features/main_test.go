// Package features tests what a platform engineer can do with a managed resource,
// on the sandbox provider, a real API server and only the rights that Crossplane grants.
package features

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	externalName = "crossplane.io/external-name"

	bucketType   = "sandbox_bucket"
	databaseType = "sandbox_database"
	networkType  = "sandbox_network"
	serverType   = "sandbox_server"
)

func TestMain(m *testing.M) { harness.Main(m) }

// sandbox is a test's namespace and cloud account.
type sandbox struct{ *harness.Sandbox }

// start makes the test parallel, and gives it the provider that most tests share.
func start(t *testing.T) sandbox {
	t.Helper()
	return startWith(t, harness.Options{})
}

func startWith(t *testing.T, o harness.Options) sandbox {
	t.Helper()
	t.Parallel()
	o.Flags = append([]string{"--settling-period=2s", "--max-reconcile-rate=100", "--max-instances=200"}, o.Flags...)
	return sandbox{harness.NewSandbox(t, o)}
}

func (s sandbox) applyf(format string, args ...any) *harness.Object {
	s.T.Helper()
	return s.Apply(fmt.Sprintf(format, args...))
}

// ready applies a manifest and waits until its resource is up to date.
func (s sandbox) ready(format string, args ...any) *harness.Object {
	s.T.Helper()
	o := s.applyf(format, args...)
	o.WaitReady()
	o.WaitPolls(1)
	return o
}

// fields returns those of the cloud's only object of a type and name.
func (s sandbox) fields(typ, name string) cloud.Fields {
	s.T.Helper()
	return s.only(typ, name).Fields
}

func (s sandbox) only(typ, name string) cloud.Object {
	s.T.Helper()
	found := s.Cloud.Named(typ, name)
	if len(found) != 1 {
		s.T.Fatalf("the cloud has %d of %s named %s, want 1", len(found), typ, name)
	}
	return found[0]
}

func (s sandbox) waitInCloud(typ, name, field, want string) {
	s.T.Helper()
	s.WaitFor(fmt.Sprintf("%s of %s to be %q in the cloud", field, name, want), func() bool {
		found := s.Cloud.Named(typ, name)
		return len(found) == 1 && found[0].Fields.String(field) == want
	})
}

// waitReads waits for reads whatever comes of them, also a problem, which WaitPolls would not count.
func (s sandbox) waitReads(typ string, n int) {
	s.T.Helper()
	want := s.Cloud.Count(cloud.Read, typ) + n
	s.WaitFor(fmt.Sprintf("%d more reads", n), func() bool { return s.Cloud.Count(cloud.Read, typ) >= want })
}

// writes counts the creates, updates and deletes that the cloud has seen.
type writes struct{ Creates, Updates, Deletes int }

func (s sandbox) wantWrites(want writes) {
	s.T.Helper()
	got := writes{s.Cloud.Count(cloud.Create, ""), s.Cloud.Count(cloud.Update, ""), s.Cloud.Count(cloud.Delete, "")}
	equal(s.T, "writes to the cloud", got, want)
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t testing.TB, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}
