package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/planewright/planewright/pkg/internal/state"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

const writeTimeout = 10 * time.Second

// A run that cannot show that it lives is stopped before another process may break its lock.
const (
	// silentBeats may fail before the CLI is interrupted, and graceBeats later it is killed.
	silentBeats = 6
	graceBeats  = 6
	deadBeats   = silentBeats + graceBeats + 1
)

var (
	errTakenOver = errors.New("another process has taken the Workspace over")
	errSilent    = errors.New("its heartbeat could not be stored, so another process may take over")
)

// journal is a Workspace's record. It announces each command that may take the
// state's lock, so that the next process can tell a dead run's lock from anybody else's.
type journal struct {
	*state.Workspace
	record *state.Record
	slot   *state.Slot

	hostname string
	interval time.Duration

	// mu guards Run while it runs.
	mu sync.Mutex
	// news asks for a beat ahead of its time.
	news chan struct{}
}

// openJournal takes the record whatever its UID, since the state goes by the name too.
func (p *pass) openJournal(ctx context.Context) (*journal, error) {
	slot := p.Records.Slot(p.GVK.GroupKind(), p.key)
	record, _, err := slot.Load(ctx)
	if errors.Is(err, state.ErrCorrupt) {
		var name string
		if name, err = slot.SetAside(ctx); err == nil {
			p.warn("RecordSetAside", fmt.Sprintf("The record could not be read. It was moved to the Secret %s/%s.", p.RecordNamespace, name))
		}
	}
	if err != nil {
		return nil, err
	}
	record = cmp.Or(record, &state.Record{})
	record.UID, record.Workspace = p.mg.GetUID(), cmp.Or(record.Workspace, &state.Workspace{})
	return &journal{Workspace: record.Workspace, record: record, slot: slot, hostname: p.hostname, interval: p.Heartbeat(), news: make(chan struct{}, 1)}, nil
}

func (j *journal) save(ctx context.Context) error { return j.slot.Save(ctx, j.record) }

// announce must succeed before the command starts. Of two processes, only one can.
func (j *journal) announce(ctx context.Context, creates []state.Create) error {
	now := time.Now().Round(0)
	j.Run = &state.Run{Host: j.hostname, Started: now, Beat: now, Interval: j.interval, Creates: creates}
	return j.save(ctx)
}

// attend runs the announced command, shows that it lives, and records how it ended.
func (j *journal) attend(ctx context.Context, command func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ended, started := make(chan error, 1), j.Run.Started
	fence := time.AfterFunc(time.Until(started.Add(silentBeats*j.interval)), func() { stop(errSilent) })
	defer fence.Stop()
	go func() { ended <- command(ctx) }()
	for ticks := time.Tick(j.interval); ; {
		select {
		case err := <-ended:
			j.end(cli.CutShort(err))
			// If this fails, the next pass finds a run that died, and looks after it.
			_ = j.beat(started)
			return err
		case <-ticks:
		case <-j.news:
		}
		deadline := time.Now().Add(silentBeats * j.interval)
		if err := j.beat(started); err == nil {
			fence.Reset(time.Until(deadline))
		} else if errors.Is(err, errTakenOver) {
			stop(err)
		}
	}
}

func (j *journal) beat(started time.Time) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	record := j.snapshot()
	err := j.slot.Save(ctx, record)
	if !kerrors.IsConflict(err) {
		return err
	}
	// A write whose answer was lost conflicts with the next.
	slot := *j.slot
	stored, _, err := slot.Load(ctx)
	if err != nil {
		return err
	}
	if stored != nil && (stored.Workspace == nil || stored.Workspace.Run == nil || !stored.Workspace.Run.Started.Equal(started)) {
		return errTakenOver
	}
	*j.slot = slot
	return j.slot.Save(ctx, record)
}

// snapshot lets a slow write go on without holding up the CLI's output.
func (j *journal) snapshot() *state.Record {
	j.mu.Lock()
	defer j.mu.Unlock()
	record, workspace := *j.record, *j.Workspace
	if record.Workspace = &workspace; j.Run != nil {
		workspace.Run = new(*j.Run)
		workspace.Run.Beat, workspace.Run.Creates = time.Now(), slices.Clone(j.Run.Creates)
	}
	return &record
}

// progress notes what the apply has begun.
func (j *journal) progress(step cli.Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	at, planned := slices.BinarySearchFunc(j.Run.Creates, step.Address, func(c state.Create, address string) int { return strings.Compare(c.Address, address) })
	switch {
	case planned && step.Creates:
		j.Run.Creates[at].Begun, j.Run.Creates[at].ID = true, step.ID
	case !j.Run.LockedBy.IsZero():
		return
	}
	if j.Run.LockedBy.IsZero() {
		j.Run.LockedBy = time.Now()
	}
	select {
	case j.news <- struct{}{}:
	default:
	}
}

func (j *journal) end(cutShort bool) {
	run := *j.Run
	if j.Run = nil; cutShort {
		// We have read all that it printed, so the others were never begun.
		run.Creates = slices.DeleteFunc(run.Creates, func(c state.Create) bool { return !c.Begun })
		run.LockedBy = cmp.Or(run.LockedBy, time.Now())
		j.Dead = append(j.Dead, run)
	}
}
