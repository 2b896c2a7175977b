package pool_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/sandbox/forms"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/plugin"
)

// rig is a pool of sandbox providers that counts how many live.
type rig struct {
	*pool.Pool
	t      *testing.T
	cloud  *cloud.Cloud
	bucket plugin.Type

	mu         sync.Mutex
	live, peak int
}

type counted struct {
	plugin.Provider
	rig *rig
}

func (c counted) Close() {
	c.Provider.Close()
	c.rig.count(-1)
}

func (r *rig) count(change int) (live, peak int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.live += change
	r.peak = max(r.peak, r.live)
	return r.live, r.peak
}

var inProcess, binary = forms.All[0], forms.Form{Protocol: 6}

func newRig(t *testing.T, form forms.Form, o pool.Options) *rig {
	t.Parallel()
	factory := form.Factory(t)
	types, err := plugin.ReadSchema(t.Context(), factory)
	testbed.Must(t, err)
	r := &rig{t: t, cloud: cloud.Start(), bucket: plugin.Type{Name: "sandbox_bucket", Schema: types.Resources["sandbox_bucket"]}}
	t.Cleanup(r.cloud.Close)
	o.ConfigType = types.Config.Type()
	r.Pool = pool.New(func(ctx context.Context) (plugin.Provider, error) {
		r.count(1)
		p, err := factory(ctx)
		return counted{p, r}, err
	}, o)
	t.Cleanup(func() {
		r.Close()
		if live, _ := r.count(0); live != 0 {
			t.Errorf("%d instances outlived the pool", live)
		}
	})
	return r
}

func (r *rig) acquire(ctx context.Context, token string) (*pool.Loan, error) {
	return r.Acquire(ctx, token, forms.Login(r.cloud, token))
}

func (r *rig) loan(token string) *pool.Loan {
	r.t.Helper()
	loan, err := r.acquire(r.t.Context(), token)
	testbed.Must(r.t, err)
	return loan
}

func (r *rig) read(ctx context.Context, loan *pool.Loan) error {
	state := schematest.Value(r.t, r.bucket.Schema.Body, `{'id': 'a', 'name': 'a'}`)
	_, err := loan.Provider().Read(ctx, r.bucket, plugin.Object{Value: state})
	return err
}

// use makes one call on a loan of its own.
func (r *rig) use(token string) error {
	loan, err := r.acquire(r.t.Context(), token)
	if err != nil {
		return err
	}
	defer loan.Release()
	return r.read(r.t.Context(), loan)
}

// holdRead starts a call that the cloud keeps waiting.
func (r *rig) holdRead(loan *pool.Loan, account string) (*cloud.Rule, <-chan error) {
	hold := r.cloud.Account(account).Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Hold: true, Times: 1})
	done := make(chan error, 1)
	go func() { done <- r.read(r.t.Context(), loan) }()
	<-hold.Reached()
	return hold, done
}

func (r *rig) wantLogins(account string, want int) {
	r.t.Helper()
	if got := r.cloud.Account(account).Count(cloud.Login, ""); got != want {
		r.t.Errorf("%s logged in %d times, want %d", account, got, want)
	}
}

func (r *rig) awaitLive(want int) {
	r.t.Helper()
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(5 * time.Millisecond) {
		if live, _ := r.count(0); live == want {
			return
		}
	}
	r.t.Fatalf("the live instances never came to %d", want)
}

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func (r *rig) crowd(callers, accounts int) {
	var all sync.WaitGroup
	for i := range callers {
		all.Go(func() {
			if err := r.use(fmt.Sprint("account", i%accounts)); err != nil {
				r.t.Error(err)
			}
		})
	}
	all.Wait()
}

func TestOneLoginServesAConfiguration(t *testing.T) {
	r := newRig(t, binary, pool.Options{})
	r.crowd(40, 2)
	r.wantLogins("account0", 1)
	r.wantLogins("account1", 1)
}

func TestTheBoundHoldsAndEveryoneIsServedByTheirOwnLogin(t *testing.T) {
	r := newRig(t, inProcess, pool.Options{MaxInstances: 3, MaxCalls: 4})
	r.crowd(200, 10)
	if _, peak := r.count(0); peak != 3 {
		t.Errorf("%d instances lived at once, want 3", peak)
	}
	for i := range 10 {
		if got := r.cloud.Account(fmt.Sprint("account", i)).Count(cloud.Read, ""); got != 20 {
			t.Errorf("account %d saw %d reads, want 20", i, got)
		}
	}
}

func TestAFullPoolEvictsTheLongestIdleAndNeverALentInstance(t *testing.T) {
	r := newRig(t, inProcess, pool.Options{MaxInstances: 2})
	for _, token := range []string{"a", "b", "a", "c", "a"} {
		testbed.Must(t, r.use(token))
	}
	r.wantLogins("a", 1)

	a, c := r.loan("a"), r.loan("c")
	if _, err := r.acquire(briefly(t), "b"); err == nil || !strings.Contains(err.Error(), "--max-instances") {
		t.Errorf("got %v, want the flag named", err)
	}
	c.Release()
	c.Release()
	testbed.Must(t, r.use("b"))
	r.wantLogins("b", 2)
	testbed.Must(t, r.read(t.Context(), a))
}

func TestRotationLetsRunningCallsEnd(t *testing.T) {
	r := newRig(t, binary, pool.Options{})
	old := r.loan("a:old")
	hold, done := r.holdRead(old, "a")
	r.Retire("a:old")
	testbed.Must(t, r.use("a:new"))
	hold.Release()
	testbed.Must(t, <-done)
	old.Release()
	r.awaitLive(1)
	reads := r.cloud.Account("a").Calls(cloud.Match{Op: cloud.Read})
	if reads[0].Token != "a:old" || reads[1].Token != "a:new" {
		t.Errorf("the reads were %v", reads)
	}
}

func TestRetiringALoanSparesTheSuccessor(t *testing.T) {
	r := newRig(t, inProcess, pool.Options{})
	first := r.loan("a")
	first.Retire()
	testbed.Must(t, r.use("a"))
	first.Retire()
	testbed.Must(t, r.use("a"))
	r.wantLogins("a", 2)
}

func TestAWornInstanceIsReplaced(t *testing.T) {
	r := newRig(t, inProcess, pool.Options{MaxCalls: 3, MaxInstances: 1})
	for range 7 {
		testbed.Must(t, r.use("a"))
	}
	r.wantLogins("a", 3)
}

func TestAnIdleInstanceIsClosed(t *testing.T) {
	r := newRig(t, inProcess, pool.Options{IdleTimeout: 20 * time.Millisecond})
	testbed.Must(t, r.use("a"))
	loan := r.loan("a")
	time.Sleep(100 * time.Millisecond)
	testbed.Must(t, r.read(t.Context(), loan))
	loan.Release()
	r.awaitLive(0)
}

func TestACrashedInstanceIsReplacedWhileStillLent(t *testing.T) {
	for name, form := range map[string]forms.Form{"in process": inProcess, "binary": binary} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, form, pool.Options{})
			r.cloud.Account("a").Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Panic: true, Times: 1})
			if r.read(t.Context(), r.loan("a")) == nil {
				t.Fatal("the panic was no error")
			}
			testbed.Must(t, r.use("a"))
			r.wantLogins("a", 2)
		})
	}
}

func TestAFailedLoginBacksOffOnceForAll(t *testing.T) {
	r := newRig(t, inProcess, pool.Options{})
	account := r.cloud.Account("a")
	account.Inject(cloud.Match{Op: cloud.Login}, cloud.Fault{Error: "locked out", Times: 2})
	for err := r.use("a"); err != nil; err = r.use("a") {
		if !strings.Contains(err.Error(), "locked out") {
			t.Fatal(err)
		}
		testbed.Must(t, r.use("other"))
		time.Sleep(20 * time.Millisecond)
	}
	logins := account.Calls(cloud.Match{Op: cloud.Login})
	if len(logins) != 3 || logins[1].Time.Sub(logins[0].Time) < time.Second || logins[2].Time.Sub(logins[1].Time) < 2*time.Second {
		t.Errorf("want pauses of 1 s and 2 s between three logins: %v", logins)
	}
}

func TestALoginOutlivesTheCallerThatBeganIt(t *testing.T) {
	r := newRig(t, inProcess, pool.Options{})
	hold := r.cloud.Account("a").Inject(cloud.Match{Op: cloud.Login}, cloud.Fault{Hold: true})
	if _, err := r.acquire(briefly(t), "a"); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	hold.Release()
	testbed.Must(t, r.use("a"))
	r.wantLogins("a", 1)
}

func TestConcurrentCallsAreCapped(t *testing.T) {
	r := newRig(t, inProcess, pool.Options{MaxConcurrentCalls: 1})
	hold, done := r.holdRead(r.loan("a"), "a")
	if err := r.read(briefly(t), r.loan("a")); !errors.Is(err, plugin.ErrNotSent) {
		t.Errorf("the second call returned %v", err)
	}
	testbed.Must(t, r.use("b"))
	hold.Release()
	testbed.Must(t, errors.Join(<-done, r.use("a")))
}

func TestStopEndsRunningCallsAndStartsNoMore(t *testing.T) {
	r := newRig(t, binary, pool.Options{})
	loan := r.loan("a")
	_, done := r.holdRead(loan, "a")
	loan.Retire()
	r.Stop(t.Context())
	if err := <-done; !errors.As(err, new(plugin.Diagnostics)) {
		t.Errorf("the running call returned %v, want the provider's answer", err)
	}
	for _, err := range []error{r.read(t.Context(), loan), r.use("b")} {
		if !errors.Is(err, plugin.ErrNotSent) {
			t.Errorf("a later call returned %v", err)
		}
	}
}

func TestCallsAreReported(t *testing.T) {
	var got []string
	r := newRig(t, inProcess, pool.Options{OnCall: func(operation, terraformType string, _ time.Duration, failed bool) {
		got = append(got, fmt.Sprintf("%s %s %t", operation, terraformType, failed))
	}})
	r.cloud.Account("a").Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "no", Skip: 1})
	_, _ = r.use("a"), r.use("a")
	if want := []string{"configure  false", "read sandbox_bucket false", "read sandbox_bucket true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
