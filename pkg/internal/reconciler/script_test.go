package reconciler

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/planewright/planewright/pkg/internal/store"
)

// step is what a client does in Observe.
type step func(*Pass) error

func nothing(*Pass) error { return nil }

func failWith(err error) step { return func(*Pass) error { return err } }

// scripted is a client that runs one step, and notes the calls that follow.
type scripted struct {
	managed.NopClient
	rig  *rig
	pass *Pass
	step step
}

func (s *scripted) Observe(context.Context, resource.Managed) (managed.ExternalObservation, error) {
	err := s.pass.Observed(s.step(s.pass))
	return s.rig.observation, err
}

func (s *scripted) Published() { s.rig.calls = append(s.rig.calls, "Published") }

func (s *scripted) Update(context.Context, resource.Managed) (managed.ExternalUpdate, error) {
	s.rig.calls = append(s.rig.calls, "Update")
	return managed.ExternalUpdate{}, nil
}

func (s *scripted) LetGo(ctx context.Context) error {
	s.rig.calls = append(s.rig.calls, "LetGo")
	slot := s.rig.slot()
	if _, _, err := slot.Load(ctx); err != nil {
		return err
	}
	return s.pass.Release(ctx, slot, "key")
}

func (r *rig) slot() *store.Slot { return r.host.Records.Slot(bucketKind.GroupKind(), bucketKey) }

// call is the call to the cloud of any number of operations. Each lasts until the test ends it.
type call struct {
	t       *testing.T
	results chan error
	started int
}

func newCall(t *testing.T) *call { return &call{t: t, results: make(chan error)} }

// attempt starts an operation when it may, as a real client does.
func (c *call) attempt(verb Verb, inputs string) step {
	return func(p *Pass) error {
		if p.Busy() {
			return p.AwaitOperation()
		}
		if err := p.BackOff(inputs, time.Minute); err != nil {
			return err
		}
		if err := p.Reserve(); err != nil {
			return err
		}
		c.started++
		p.Start(Operation{Verb: verb, Inputs: inputs, Change: "change of " + inputs, Store: storeNothing, Run: func(*Job) error {
			select {
			case err := <-c.results:
				return err
			case <-c.t.Context().Done():
				return nil
			}
		}})
		return nil
	}
}

// end returns when the running operation has done all that it will.
func (c *call) end(err error) {
	c.results <- err
	synctest.Wait()
}
