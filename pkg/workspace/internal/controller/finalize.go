package controller

import (
	"context"
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

var errApplying = errors.New("waiting for the running apply to end")

func (p *pass) neverUsed() bool {
	j := p.journal
	return j != nil && !j.Used && j.Run == nil && (p.stateIsAnothers || (p.witnessedLineage() == "" && !p.createdByAnother()))
}

// letGo removes all that we keep of a Workspace that was destroyed or orphaned. An orphan keeps its state.
func (p *pass) letGo(ctx context.Context) (err error) {
	if p.memory.busy() {
		return errApplying
	}
	if p.journal, err = p.openJournal(ctx); err != nil {
		return err
	}
	if p.awaitOtherProcess() {
		return errApplying
	}
	j := p.journal
	if _, unsaved := p.dir.Unsaved(); !p.observed && (unsaved || len(j.Dead) > 0) {
		p.recoverOrphan(ctx)
	}
	if err := p.setUnsavedAside(ctx); err != nil {
		return err
	}
	if err := errors.Join(p.cluster.removeEmpty(ctx, p.stateSuffix()), j.slot.Release(ctx, j.record.Claim), p.dir.Remove()); err != nil {
		return err
	}
	if p.accountForDead(cli.State{}); len(j.Lost) > 0 {
		p.warn(reasonPossibleLeak, describeLost(j.Lost))
	}
	if err := j.slot.Delete(ctx); err != nil {
		return err
	}
	meta.RemoveFinalizer(p.mg, managed.FinalizerName)
	return client.IgnoreNotFound(p.Client.Update(ctx, p.mg))
}

// recoverOrphan leaves the state whole and unlocked. It only tries, since orphaning is the way out when nothing works.
func (p *pass) recoverOrphan(ctx context.Context) {
	err := p.prepare(ctx)
	if err == nil {
		_, _, err = p.recoverState(ctx, false)
	}
	if err != nil {
		p.warn("CannotRecoverState", "The state may still be locked by a run that died: "+err.Error())
	}
}
