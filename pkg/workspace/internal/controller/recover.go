package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// locking runs a command that takes the state's lock. If one of our dead runs holds it, that is released.
func (m *module) locking(ctx context.Context, in cli.Session, command func(context.Context) error) error {
	attempt := func() error {
		if err := m.journal.announce(ctx, nil); err != nil {
			return err
		}
		return m.journal.attend(ctx, command)
	}
	err := attempt()
	lock := cli.LockedBy(err)
	if lock == nil || !m.heldByDeadRun(lock) {
		return err
	}
	if m.tree.Backend {
		err = in.Unlock(ctx, lock.ID)
	} else {
		err = m.cluster.unlock(ctx, stateSuffix(m.pass.Key), lock.ID)
	}
	if err != nil {
		return fmt.Errorf("releasing the lock %s of a run that died: %w", lock.ID, err)
	}
	m.pass.Report.Tell("ReleasedLock", fmt.Sprintf("Released the state lock %s, which a run that died held.", lock.ID))
	return attempt()
}

func (m *module) heldByDeadRun(lock *cli.Lock) bool {
	return slices.ContainsFunc(m.journal.record.Workspace.Dead, func(run record.Run) bool { return run.Took(lock.Host, lock.Created) })
}

// releaseDeadLock runs even if no apply is to follow, or the lock would stay in a person's way.
func (m *module) releaseDeadLock(ctx context.Context) error {
	if len(m.journal.record.Workspace.Dead) == 0 {
		return nil
	}
	err := m.locking(ctx, m.session, m.session.TryLock)
	if lock := cli.LockedBy(err); lock != nil && !m.heldByDeadRun(lock) {
		return nil
	}
	return err
}

// pushUnsaved stores a state that the backend would not take from an apply.
func (m *module) pushUnsaved(ctx context.Context, file string) error {
	err := m.locking(ctx, m.session, func(ctx context.Context) error { return m.session.Push(ctx, file) })
	switch {
	case cli.Outdated(err):
		return m.setUnsavedAside(ctx)
	case err != nil:
		return err
	}
	return os.Remove(file)
}

// setUnsavedAside keeps such a state, if there is one, where a person can find it.
func (m *module) setUnsavedAside(ctx context.Context) error {
	file, exists := m.dir.Unsaved()
	if !exists {
		return nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	// Half a file is of no use.
	if json.Valid(text) {
		aside, err := m.journal.slot.SaveAside(ctx, record.Record{UID: m.workspace.GetUID(), Workspace: &record.Workspace{Unsaved: text}})
		if err != nil {
			return err
		}
		m.pass.Report.Warn("StateSetAside", fmt.Sprintf("The state of an apply cannot be stored in the backend. It is in the Secret %s.", aside))
	}
	return os.Remove(file)
}

func describeLost(lost []record.Create) string {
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
