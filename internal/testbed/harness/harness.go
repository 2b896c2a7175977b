// Package harness runs generated providers for end-to-end tests. It generates and
// builds a provider once per run, installs its CRDs in a shared API server, and
// starts it as a process that has only the rights that Crossplane would give it.
//
//	func TestMain(m *testing.M) { harness.Main(m) }
//
//	func TestDrift(t *testing.T) {
//		t.Parallel()
//		s := harness.NewSandbox(t, harness.Options{})
//		bucket := s.Apply(`{kind: Bucket, metadata: {name: logs}, spec: {forProvider: {name: logs, size: 5}}}`)
//		bucket.WaitReady()
//		s.Cloud.Change("sandbox_bucket", "logs", cloud.Fields{"size": 6})
//		bucket.WaitFor("an update", func() bool { return s.Cloud.Count(cloud.Update, "") == 1 })
//	}
//
// Each provider reaches the API server through a proxy of its own, which logs its
// requests and shows it only the objects that carry its label. So any number of
// providers of the same kinds run side by side, and a test can kill its own. A
// request that RBAC forbids fails the test, unless the test has taken the role away.
package harness

import (
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/planewright/planewright/internal/testbed"
)

// Patience is how long any wait lasts before it fails the test. It allows for a
// machine that is busy compiling; PLANEWRIGHT_PATIENCE shortens it, as in 20s.
var Patience = 3 * time.Minute

const tick = 100 * time.Millisecond

var shared struct {
	sync.Mutex
	running bool
	values  map[string]func() (any, error)
	stops   []func(failed bool)
}

// Main runs the tests, and then stops what they share. Call it from TestMain.
func Main(m *testing.M) {
	log.SetLogger(logr.Discard())
	// These tests mostly wait, so more of them can run at once than there are cores.
	_ = flag.Set("test.parallel", "8")
	if text := os.Getenv("PLANEWRIGHT_PATIENCE"); text != "" {
		var err error
		if Patience, err = time.ParseDuration(text); err != nil {
			fmt.Fprintln(os.Stderr, "PLANEWRIGHT_PATIENCE:", err)
			os.Exit(2)
		}
	}
	shared.running, shared.values = true, map[string]func() (any, error){}
	code := m.Run()
	for _, stop := range slices.Backward(shared.stops) {
		stop(code != 0)
	}
	os.Exit(code)
}

// once returns the value that is shared under a key, which the first caller makes.
func once[T any](t testing.TB, key string, create func() (T, error)) T {
	t.Helper()
	if !shared.running {
		t.Fatal("TestMain must call harness.Main")
	}
	shared.Lock()
	get := shared.values[key]
	if get == nil {
		get = sync.OnceValues(func() (any, error) { return create() })
		shared.values[key] = get
	}
	shared.Unlock()
	value, err := get()
	testbed.Must(t, err)
	return value.(T)
}

func atExit(stop func(failed bool)) {
	shared.Lock()
	defer shared.Unlock()
	shared.stops = append(shared.stops, stop)
}

// Moto returns the AWS emulator that all tests share.
func Moto(t testing.TB) *testbed.Moto {
	t.Helper()
	return once(t, "moto", func() (*testbed.Moto, error) {
		m, err := testbed.StartMoto()
		if err == nil {
			atExit(func(bool) { m.Stop() })
		}
		return m, err
	})
}

func uniqueName(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:8]) }

// eventually reports whether done came true within Patience.
func eventually(done func() bool) bool {
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(tick) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
