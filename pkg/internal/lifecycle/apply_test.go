package lifecycle_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/plugin"
)

func TestAFailedCreateKeepsWhatCameBack(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		for name, withID := range map[string]bool{"with": true, "without": false} {
			s.account.Inject(cloud.Match{Op: cloud.Create, Name: name}, cloud.Fault{After: true, Error: "the wait failed", WithID: withID})
			st, err := s.Apply(t.Context(), s.plan(lifecycle.State{}, `{'name': '`+name+`'}`, lifecycle.Create))
			wantError(t, err, "the wait failed")
			if st.Exists() != withID || s.restart(st).Exists() != withID {
				t.Errorf("%s an ID, the state is %s", name, s.stored(st))
			}
		}
	}, named...)
}

func TestASuccessWithNoStateIsNotARefusal(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		s.account.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Invisible: time.Hour})
		st, err := s.Apply(t.Context(), s.plan(lifecycle.State{}, `{'name': 'a'}`, lifecycle.Create))
		if st.Exists() || !errors.Is(err, lifecycle.ErrNoState) || errors.As(err, new(plugin.Diagnostics)) {
			t.Errorf("got %s, %v", s.stored(st), err)
		}
	}, "sandbox_bucket", "sandbox_network", "sandbox_server")
}

func TestAFailedUpdateOrDeleteKeepsTheState(t *testing.T) {
	for name, fault := range map[string]cloud.Fault{"refused": {Error: "no"}, "crashed": {Panic: true}} {
		for op, change := range map[cloud.Op]func(subject, lifecycle.State) (lifecycle.State, error){
			cloud.Delete: func(s subject, st lifecycle.State) (lifecycle.State, error) { return s.Delete(s.t.Context(), st) },
			cloud.Update: func(s subject, st lifecycle.State) (lifecycle.State, error) {
				return s.Apply(s.t.Context(), s.plan(st, `{'name': 'a', 'size': 2}`, lifecycle.Update))
			},
		} {
			t.Run(name+" "+string(op), func(t *testing.T) {
				each(t, func(t *testing.T, s subject) {
					st := s.create(`{'name': 'a', 'size': 1}`)
					s.account.Inject(cloud.Match{Op: op}, fault)
					kept, err := change(s, st)
					if err == nil || string(kept.Private) != string(st.Private) {
						t.Errorf("got %s, %v\nwant %s", s.stored(kept), err, s.stored(st))
					}
					wantText(t, kept.Value, "size", "1")
					wantText(t, kept.Identity, "name", "a")
				}, named...)
			})
		}
	}
}

func TestCancellingAnApplyDoesNotLoseItsReply(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		hold := s.account.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Hold: true, After: true})
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			<-hold.Reached()
			cancel()
			time.Sleep(20 * time.Millisecond)
			hold.Release()
		}()
		plan := s.plan(lifecycle.State{}, `{'name': 'a'}`, lifecycle.Create)
		st, err := s.Apply(ctx, plan)
		testbed.Must(t, err)
		wantText(t, st.Value, "id", "a")
		if _, err := s.Apply(ctx, plan); !errors.Is(err, plugin.ErrNotSent) {
			t.Errorf("an apply after the cancellation gave %v", err)
		}
	}, named...)
}

func TestAnApplyEndsAtItsDeadline(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		s.account.Inject(cloud.Match{Op: cloud.Create}, cloud.Fault{Hang: true})
		plan := s.plan(lifecycle.State{}, `{'name': 'a'}`, lifecycle.Create)
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		if _, err := s.Apply(ctx, plan); err == nil || errors.As(err, new(plugin.Diagnostics)) {
			t.Errorf("got %v, want an unknown outcome", err)
		}
	}, "sandbox_bucket")
}

func TestAnUnknownArgumentIsNeverApplied(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		config := values.WithAttr(s.value(`{'name': 'a'}`), "description", cty.UnknownVal(cty.String))
		_, err := s.Apply(t.Context(), s.planFor(lifecycle.State{}, lifecycle.Desired{Config: config}, lifecycle.Create))
		if !errors.Is(err, plugin.ErrNotSent) || s.account.Writes() > 0 {
			t.Errorf("got %v", err)
		}
	}, named...)
}

func TestAWriteOnlyValueIsSentAndNeverStored(t *testing.T) {
	each(t, func(t *testing.T, s subject) {
		st := s.create(`{'name': 'a', 'pin': 9007199254740993, 'admin_password_wo': 'first', 'admin_password_wo_version': 1}`)
		s.plan(st, `{'name': 'a', 'pin': 9007199254740993, 'admin_password_wo': 'second', 'admin_password_wo_version': 1}`, lifecycle.NoOp)
		if got := s.remote().String("admin_password_wo"); got != "first" || strings.Contains(s.stored(st), "first") {
			t.Errorf("the cloud has %q, and the state is %s", got, s.stored(st))
		}
		st = s.apply(s.plan(st, `{'name': 'a', 'admin_password_wo': 'second', 'admin_password_wo_version': 2}`, lifecycle.Update))
		if got := s.remote().String("admin_password_wo"); got != "second" || strings.Contains(s.stored(st), "second") {
			t.Errorf("the cloud has %q, and the state is %s", got, s.stored(st))
		}
		wantText(t, st.Value, "master_key", s.account.Objects(s.Type)[0].Key)
	}, "sandbox_database")
}
