package pool_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/pool"
	"github.com/planewright/planewright/pkg/plugin"
)

// failing logs in and fails every call, with no network, so that it can run on a fake clock.
type failing struct{ plugin.Provider }

var errStale = errors.New("stale")

func (failing) Configure(context.Context, cty.Type, cty.Value) ([]plugin.Diagnostic, error) {
	return nil, nil
}
func (failing) Validate(context.Context, plugin.Type, cty.Value) error { return errStale }
func (failing) Read(context.Context, plugin.Type, plugin.Object) (plugin.Result, error) {
	return plugin.Result{}, errStale
}
func (failing) Broken() bool { return false }
func (failing) Close()       {}

func TestRenew(t *testing.T) {
	read := func(p plugin.Provider) { _, _ = p.Read(t.Context(), plugin.Type{}, plugin.Object{}) }
	validate := func(p plugin.Provider) { _ = p.Validate(t.Context(), plugin.Type{}, cty.NilVal) }
	for reason, c := range map[string]struct {
		call func(plugin.Provider)
		// busy keeps every loan, as a long operation would.
		busy   bool
		places int
		// logins are in seconds.
		logins []int
	}{
		"the intervals double up to a limit":            {call: read, logins: []int{0, 15, 45, 105, 225, 465, 765, 1065}},
		"an idle instance needs no further place":       {call: read, places: 1, logins: []int{0, 15, 45, 105, 225, 465, 765, 1065}},
		"no call has failed":                            {call: func(plugin.Provider) {}, logins: []int{0}},
		"invalid arguments are no instance's fault":     {call: validate, logins: []int{0}},
		"busy instances take two places at most":        {call: read, busy: true, logins: []int{0, 15}},
		"a busy instance serves on if the pool is full": {call: read, busy: true, places: 1, logins: []int{0}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var logins []int
			began := time.Now()
			p := pool.New(func(context.Context) (plugin.Provider, error) {
				logins = append(logins, int(time.Since(began).Seconds()))
				return failing{}, nil
			}, pool.Options{MaxInstances: c.places})
			defer p.Close()
			for ; time.Since(began) < 20*time.Minute; time.Sleep(time.Second) {
				p.Renew("key")
				loan, err := p.Acquire(t.Context(), "key", cty.NilVal)
				testbed.Must(t, err)
				if c.call(loan.Provider()); !c.busy {
					loan.Release()
				}
			}
			if !slices.Equal(logins, c.logins) {
				t.Errorf("%s: logged in at %v, want %v", reason, logins, c.logins)
			}
		})
	}
}
