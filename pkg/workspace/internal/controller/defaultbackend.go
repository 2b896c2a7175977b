package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/workspace/internal/backend"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

const (
	// stateTimeout bounds a write of all the parts of a state.
	stateTimeout = time.Minute

	stateTooLarge xpv2.ConditionReason = "StateTooLarge"
)

// defaultBackend is that of a module which has none. The CLI works on a copy
// in the run's folder, and we keep the state in Secrets beside the records.
type defaultBackend struct {
	*module
	stored backend.State
	local  workdir.StateCopy
}

func checkDefaultBackend(workspace string, initArgs []string) error {
	if slices.ContainsFunc(initArgs, func(arg string) bool { return strings.Contains(arg, "-backend-config") }) {
		return status.NeedsPerson("backendFile or -backend-config is set, but neither the module nor the ProviderConfig's configuration has a backend block")
	}
	if len(validation.IsDNS1123Subdomain(workspace))+len(validation.IsValidLabelValue(workspace)) > 0 {
		return status.NeedsPerson("the workspace's name becomes part of a Secret's, so set the annotation %s to at most 63 lower-case letters, digits, dots and dashes", meta.AnnotationKeyExternalName)
	}
	return nil
}

func (b defaultBackend) open(ctx context.Context, _ bool) (bool, error) {
	state, err := b.stored.Read(ctx)
	if err != nil {
		return false, err
	}
	return true, b.local.Write(state)
}

func (b defaultBackend) apply(ctx context.Context, command func(context.Context) error) error {
	return b.holding(ctx, func(ctx context.Context) error {
		// If the state has changed since the plan, the CLI will refuse that.
		if _, err := b.open(ctx, true); err != nil {
			return err
		}
		if err := b.stored.Reserve(ctx); err != nil {
			return err
		}
		ended := make(chan error, 1)
		go func() { ended <- command(ctx) }()
		for {
			select {
			// etcd keeps each version for minutes, so a large state is stored less often.
			case <-time.After(b.Heartbeat() * time.Duration(b.stored.Secrets())):
				_ = b.storeCopy(ctx) // The last try is the one that counts.
			case err := <-ended:
				if refused := b.storeCopy(ctx); refused != nil {
					return errors.Join(err, cutShort{fmt.Errorf("storing the state: %w", refused)}, b.local.LeaveUnsaved())
				}
				return err
			}
		}
	})
}

func (b defaultBackend) storeCopy(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stateTimeout)
	defer cancel()
	state, err := b.local.Read()
	if err != nil || state == nil {
		return err
	}
	return b.stored.Write(ctx, state)
}

func (b defaultBackend) push(ctx context.Context, state []byte) error {
	return b.locked(ctx, func(ctx context.Context) error {
		switch stored, err := b.stored.Read(ctx); {
		case err != nil:
			return err
		case backend.Same(state, stored):
			// Only the reply to the write was lost.
			return nil
		case !backend.Supersedes(state, stored):
			return errOutdated
		}
		if err := b.stored.Write(ctx, state); err != nil {
			return err
		}
		return b.local.Write(state)
	})
}

func (b defaultBackend) tryLock(ctx context.Context) error {
	return b.locked(ctx, func(context.Context) error { return nil })
}

func (b defaultBackend) remove(ctx context.Context) error { return b.locked(ctx, b.stored.Remove) }

func (b defaultBackend) locked(ctx context.Context, work func(context.Context) error) error {
	return b.locking(ctx, func(ctx context.Context) error { return b.holding(ctx, work) }, b.stored.Unlock)
}

// holding has the state's lock for the length of some work, which must have been announced.
func (b defaultBackend) holding(ctx context.Context, work func(context.Context) error) error {
	id, err := b.stored.Lock(ctx, b.hostname)
	if cli.LockedBy(err) != nil {
		return err
	} else if err != nil {
		// It may have been taken all the same.
		return cutShort{err}
	}
	err = work(ctx)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reconciler.WriteTimeout)
	defer cancel()
	if left := b.stored.Unlock(ctx, id); left != nil {
		return errors.Join(err, cutShort{left})
	}
	return err
}

// checkStateSize refuses a plan that is known to make the state too large.
func (m *module) checkStateSize(plan *cli.Plan) error {
	if m.tree.Backend || !backend.TooLarge(plan.Values) {
		return nil
	}
	return status.NeedsPerson("the plan would leave a state of over %d MiB compressed, which is too large for Secrets: split the module, or give it a backend", backend.MaxState>>20)
}
