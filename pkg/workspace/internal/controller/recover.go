package controller

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// locking runs a command that takes the state's lock. If one of our dead runs holds it, that is released.
func (m *module) locking(ctx context.Context, command func(context.Context) error, unlock func(ctx context.Context, id string) error) error {
	attempt := func() error {
		if err := m.journal.announce(ctx, nil); err != nil {
			return err
		}
		err := m.journal.attend(ctx, command)
		// If this fails, the next pass finds a run that died, and looks after it.
		_ = m.journal.beat(ctx)
		return err
	}
	err := attempt()
	lock := cli.LockedBy(err)
	if lock == nil || !m.heldByDeadRun(lock) {
		return err
	}
	if err := unlock(ctx, lock.ID); err != nil {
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
	err := m.backend.tryLock(ctx)
	if lock := cli.LockedBy(err); lock != nil && !m.heldByDeadRun(lock) {
		return nil
	}
	return err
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
