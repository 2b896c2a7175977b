package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// awaitOtherProcess reports whether the record has a run that may still be alive. The
// silence is timed by our own clock, which may differ from that of the run's host.
func (p *pass) awaitOtherProcess() bool {
	j, m := p.journal, p.memory
	if j.Run == nil {
		return false
	}
	if !m.beat.Equal(j.Run.Beat) {
		m.beat, m.beatSeen = j.Run.Beat, time.Now()
	}
	if p.wakeAfter = max(0, deadBeats*j.Run.Interval-time.Since(m.beatSeen)); p.wakeAfter > 0 {
		return true
	}
	j.Dead, j.Run = append(j.Dead, *j.Run), nil
	return false
}

// locking runs a command that takes the state's lock. If one of our dead runs holds it, that is released.
func (p *pass) locking(ctx context.Context, in cli.Session, command func(context.Context) error) error {
	attempt := func() error {
		if err := p.journal.announce(ctx, nil); err != nil {
			return err
		}
		return p.journal.attend(ctx, command)
	}
	err := attempt()
	lock := cli.LockedBy(err)
	if lock == nil || !p.heldByDeadRun(lock) {
		return err
	}
	if p.tree.Backend {
		err = in.Unlock(ctx, lock.ID)
	} else {
		err = p.cluster.unlock(ctx, p.stateSuffix(), lock.ID)
	}
	if err != nil {
		return fmt.Errorf("releasing the lock %s of a run that died: %w", lock.ID, err)
	}
	p.tell("ReleasedLock", fmt.Sprintf("Released the state lock %s, which a run that died held.", lock.ID))
	return attempt()
}

func (p *pass) heldByDeadRun(lock *cli.Lock) bool {
	return slices.ContainsFunc(p.journal.Dead, func(run state.Run) bool { return run.Took(lock.Host, lock.Created) })
}

// releaseDeadLock runs even if no apply is to follow, or the lock would stay in a person's way.
func (p *pass) releaseDeadLock(ctx context.Context) error {
	if len(p.journal.Dead) == 0 {
		return nil
	}
	err := p.locking(ctx, p.session, p.session.TryLock)
	if lock := cli.LockedBy(err); lock != nil && !p.heldByDeadRun(lock) {
		return nil
	}
	return err
}

// pushUnsaved stores a state that the backend would not take from an apply.
func (p *pass) pushUnsaved(ctx context.Context, file string) error {
	err := p.locking(ctx, p.session, func(ctx context.Context) error { return p.session.Push(ctx, file) })
	switch {
	case cli.Outdated(err):
		return p.setUnsavedAside(ctx)
	case err != nil:
		return err
	}
	return os.Remove(file)
}

// setUnsavedAside keeps such a state, if there is one, where a person can find it.
func (p *pass) setUnsavedAside(ctx context.Context) error {
	file, exists := p.dir.Unsaved()
	if !exists {
		return nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	// Half a file is of no use.
	if json.Valid(text) {
		name, err := p.journal.slot.SaveAside(ctx, &state.Record{UID: p.mg.GetUID(), Workspace: &state.Workspace{Unsaved: text}})
		if err != nil {
			return err
		}
		p.warn("StateSetAside", fmt.Sprintf("The state of an apply cannot be stored in the backend. It is in the Secret %s/%s.", p.RecordNamespace, name))
	}
	return os.Remove(file)
}

// accountForDead notes the creates of dead runs that the state lacks. The CLI stores
// its state only now and then, so that may be true even of one that finished.
func (p *pass) accountForDead(current cli.State) {
	j := p.journal
	for _, run := range j.Dead {
		for _, c := range run.Creates {
			id, stored := current.IDs[c.Address]
			if stored && (!c.Replaces || id != c.OldID || (c.ID != "" && id == c.ID)) {
				continue
			}
			if c.ID = p.secrets.Text(c.ID); !slices.Contains(j.Lost, c) {
				j.Lost = append(j.Lost, c)
			}
		}
	}
	j.Dead = nil
}

func describeLost(lost []state.Create) string {
	var begun, planned []string
	for _, c := range lost {
		switch {
		case c.ID != "":
			begun = append(begun, fmt.Sprintf("%s (ID %s)", c.Address, c.ID))
		case c.Begun:
			begun = append(begun, c.Address)
		default:
			planned = append(planned, c.Address)
		}
	}
	text := "An apply was cut short, and may have left objects that no state has."
	if len(begun) > 0 {
		text += " It had begun to create: " + strings.Join(begun, ", ") + "."
	}
	if len(planned) > 0 {
		text += " It was last seen before it began: " + strings.Join(planned, ", ") + "."
	}
	return text
}
