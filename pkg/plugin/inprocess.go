package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"

	"github.com/planewright/planewright/pkg/plugin/internal/crash"
	"github.com/planewright/planewright/pkg/plugin/internal/shortcut"
)

// closeTimeout bounds the wait for a server to stop when it is closed.
const closeTimeout = 2 * time.Second

// Protocol5 runs a protocol 5 server in this process. See Protocol6.
func Protocol5(newServer func() tfprotov5.ProviderServer) Factory {
	return inProcess(func(ctx context.Context) (server, error) {
		original := newServer()
		upgraded, err := tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return original })
		if reader, ok := original.(shortcut.Reader); ok {
			return withShortcut{upgraded, reader}, err
		}
		return upgraded, err
	})
}

// Protocol6 runs a protocol 6 server in this process. newServer must return a
// new server each time, since each is configured with its own credentials.
//
// Starting one silences the standard library's default logger, to which
// providers write their requests. A panic in a call becomes that call's error;
// one in a goroutine that the provider started still ends the process.
func Protocol6(newServer func() tfprotov6.ProviderServer) Factory {
	return inProcess(func(context.Context) (server, error) { return newServer(), nil })
}

func inProcess(newServer func(context.Context) (server, error)) Factory {
	accepted := &accepted{}
	return func(ctx context.Context) (Provider, error) {
		log.SetOutput(io.Discard)
		h := &goroutines{ended: make(chan struct{})}
		h.calls, h.cancelCalls = context.WithCancel(context.Background())
		err := h.run(ctx, func(ctx context.Context) (err error) {
			h.server, err = newServer(ctx)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("starting the provider: %w", err)
		}
		return &client{host: h, server: h.server, accepted: accepted}, nil
	}
}

// goroutines hosts a server in this process. Each call has its own goroutine, so
// that the caller can leave one that hangs.
type goroutines struct {
	server           server
	panicked, closed atomic.Bool
	// ended frees the callers of calls that outlast Close.
	ended chan struct{}

	mu sync.Mutex
	// calls is the parent of every call's context. It holds no logger, so the
	// provider logs nothing, and none of the caller's values, which the plugin
	// framework would keep alive until it is stopped.
	calls       context.Context //nolint:containedctx // It outlives every caller.
	cancelCalls context.CancelFunc
}

func (h *goroutines) run(ctx context.Context, call func(context.Context) error) error {
	if h.closed.Load() {
		return notSent(errors.New("it is closed"))
	}
	return h.guard(ctx, call)
}

func (h *goroutines) guard(ctx context.Context, call func(context.Context) error) error {
	h.mu.Lock()
	callCtx, cancel := context.WithCancel(h.calls)
	h.mu.Unlock()
	defer cancel()

	done := make(chan error, 1)
	go func() {
		err := errors.New("the provider ended the goroutine of a call")
		defer func() {
			if cause := recover(); cause != nil {
				h.panicked.Store(true)
				err = panicError(cause)
			}
			done <- err
		}()
		growStack()
		err = call(callCtx)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return noAnswer(ctx)
	case <-h.ended:
		return errors.New("the provider was closed during the call")
	}
}

// growStack grows a new goroutine's stack in one cheap step. Providers recurse deeply,
// and each doubling on the way would copy and adjust all the frames so far.
//
//go:noinline
func growStack() {
	var room [24 << 10]byte
	runtime.KeepAlive(&room)
}

func noAnswer(ctx context.Context) error {
	return fmt.Errorf("the provider did not answer: %w", context.Cause(ctx))
}

func panicError(cause any) error {
	var trace crash.Trace
	if fault, isRuntime := cause.(runtime.Error); isRuntime {
		trace.Add("panic: " + fault.Error())
	} else {
		trace.Add("panic: ")
	}
	trace.Add(string(debug.Stack()))
	return fmt.Errorf("the provider crashed: %s", trace.String())
}

func (h *goroutines) interrupt() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cancelCalls()
	h.calls, h.cancelCalls = context.WithCancel(context.Background())
}

func (h *goroutines) Broken() bool { return h.panicked.Load() || h.closed.Load() }

// Close stops the server, because SDKv2 keeps a goroutine per login until then.
func (h *goroutines) Close() {
	if h.closed.Swap(true) {
		return
	}
	defer close(h.ended)
	defer h.interrupt()
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = h.guard(ctx, func(ctx context.Context) error {
		_, err := h.server.StopProvider(ctx, &tfprotov6.StopProviderRequest{})
		return err
	})
}
