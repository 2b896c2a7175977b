package plugin_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/sandbox/forms"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/plugin"
)

// One type of each SDK.
var named = []string{"sandbox_bucket", "sandbox_topic"}

func typeOf(in forms.Instance) plugin.Type {
	return plugin.Type{Name: in.Type, Schema: in.Types.Resources[in.Type]}
}

// startRead makes a call that reaches the cloud, and returns where its error will come.
func startRead(ctx context.Context, t *testing.T, in forms.Instance) <-chan error {
	state := schematest.Value(t, typeOf(in).Schema.Body, `{'id': 'a', 'name': 'a', 'rule': []}`)
	done := make(chan error, 1)
	go func() {
		_, err := in.Read(ctx, typeOf(in), plugin.Object{Value: state})
		done <- err
	}()
	return done
}

// The three kinds of error.
const (
	answered = "an answer"
	notSent  = "a call that was not sent"
	unknown  = "an unknown outcome"
)

func wantError(t *testing.T, err error, kind, text string) {
	t.Helper()
	got := unknown
	if _, ok := errors.AsType[plugin.Diagnostics](err); ok {
		got = answered
	} else if errors.Is(err, plugin.ErrNotSent) {
		got = notSent
	}
	if err == nil || got != kind || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %s: %v\nwant %s with %q", got, err, kind, text)
	}
}

func TestARefusalIsAnAnswer(t *testing.T) {
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		in.Account.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Error: "slow down"})
		wantError(t, <-startRead(t.Context(), t, in), answered, "slow down")
		if in.Broken() {
			t.Error("a refusal broke the instance")
		}
	}, named...)
}

func TestAPanicBreaksTheInstanceAndWithholdsItsMessage(t *testing.T) {
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		in.Account.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Panic: true})
		err := <-startRead(t.Context(), t, in)
		wantError(t, err, unknown, "the provider crashed")
		if text := err.Error(); strings.Contains(text, "told to panic") || !strings.HasSuffix(text, "cloud.Client.Do") {
			t.Errorf("want the place of the panic and not its message: %v", err)
		}
		if !in.Broken() {
			t.Error("the instance is not broken")
		}
	}, named...)
}

func TestACallToAHungProviderEndsWithItsContext(t *testing.T) {
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		hang := in.Account.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Hang: true, Times: 1})
		ctx, cancel := context.WithCancel(t.Context())
		done := startRead(ctx, t, in)
		<-hang.Reached()
		cancel()
		wantError(t, <-done, unknown, "did not answer")
		wantError(t, <-startRead(ctx, t, in), notSent, "context canceled")
		if in.Broken() {
			t.Error("leaving a call broke the instance")
		}
		testbed.Must(t, <-startRead(t.Context(), t, in))
	}, named...)
}

func TestStopMakesRunningCallsAnswer(t *testing.T) {
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		hold := in.Account.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Hold: true})
		done := startRead(t.Context(), t, in)
		<-hold.Reached()
		testbed.Must(t, in.Stop(t.Context()))
		wantError(t, <-done, answered, "context canceled")
	}, named...)
}

func TestCloseEndsACallThatHangs(t *testing.T) {
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		hang := in.Account.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Hang: true})
		done := startRead(t.Context(), t, in)
		<-hang.Reached()
		// The provider turns deaf when it has read the cloud's reply.
		time.Sleep(200 * time.Millisecond)
		in.Close()
		if err := <-done; err == nil || errors.Is(err, plugin.ErrNotSent) {
			t.Errorf("the running call returned %v", err)
		}
		if !in.Broken() {
			t.Error("a closed instance is not broken")
		}
		wantError(t, <-startRead(t.Context(), t, in), notSent, "")
	}, "sandbox_bucket")
}

func TestAValueOfTheWrongTypeIsNotSent(t *testing.T) {
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		wantError(t, in.Validate(t.Context(), typeOf(in), cty.StringVal("a")), notSent, "does not fit the schema")
	}, "sandbox_bucket")
}

func TestAStoppedListIsNeverTakenForComplete(t *testing.T) {
	forms.Each(t, func(t *testing.T, in forms.Instance) {
		in.Account.Put(in.Type, "", cloud.Fields{"name": "a"})
		hold := in.Account.Inject(cloud.Match{Op: cloud.List}, cloud.Fault{Hold: true})
		arguments := in.Types.Lists[in.Type]
		config := schematest.Value(t, arguments, `{}`)
		done := make(chan error)
		go func() {
			_, err := in.List(t.Context(), typeOf(in), arguments.Type(), config)
			done <- err
		}()
		<-hold.Reached()
		testbed.Must(t, in.Stop(t.Context()))
		if <-done == nil {
			t.Error("the list call succeeded")
		}
	}, "sandbox_volume")
}

func TestAFailedLoginIsAnAnswer(t *testing.T) {
	c := cloud.Start()
	defer c.Close()
	c.Revoke("old")
	for _, form := range forms.All {
		p, err := form.Factory(t)(t.Context())
		testbed.Must(t, err)
		login := forms.Login(c, "old")
		_, err = p.Configure(t.Context(), login.Type(), login)
		p.Close()
		wantError(t, err, answered, "access denied")
	}
}
