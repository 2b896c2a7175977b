package controller

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/store"
	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

// A run that cannot show that it lives is stopped before another process may break its lock.
const (
	// silentBeats may fail before the CLI is interrupted, and graceBeats later it is killed.
	silentBeats = 6
	graceBeats  = 6
	deadBeats   = silentBeats + graceBeats + 1
)

var errSilent = errors.New("its heartbeat could not be stored, so another process may take over")

// cutShort is an error of our own after which the state may be locked, or not stored.
type cutShort struct{ error } //nolint:errname // It is named after cli.CutShort.

// journal is a Workspace's record. It announces each command that may take the
// state's lock, so that the next process can tell a dead run's lock from anybody else's.
type journal struct {
	record record.Record
	slot   *store.Slot

	hostname string
	interval time.Duration
	// started identifies the latest run that was announced.
	started time.Time

	// mu guards the record's run while it runs.
	mu sync.Mutex
	// news asks for a beat ahead of its time.
	news chan struct{}
}

// heartbeat is the latest of a run in another process, and when we first saw it.
type heartbeat struct{ beat, seen time.Time }

// openJournal reads the record. If that has a run which may still be alive, the error says how long to wait.
// The silence is timed by our own clock, which may differ from that of the run's host.
func (m *module) openJournal(ctx context.Context, last *heartbeat) error {
	slot := m.Records.Slot(m.pass.Kind.GVK.GroupKind(), m.pass.Key)
	stored, _, err := slot.Load(ctx)
	if errors.Is(err, record.ErrCorrupt) {
		err = m.pass.SetRecordAside(ctx, slot, "could not be read")
	}
	if err != nil {
		return err
	}
	m.journal = &journal{record: record.OfWorkspace(stored, m.workspace.GetUID()), slot: slot, hostname: m.hostname, interval: m.Heartbeat(), news: make(chan struct{}, 1)}
	if w := m.journal.record.Workspace; w.Run != nil {
		if !last.beat.Equal(w.Run.Beat) {
			*last = heartbeat{w.Run.Beat, time.Now()}
		}
		if left := deadBeats*w.Run.Interval - time.Since(last.seen); left > 0 {
			return status.Wait(left)
		}
		w.GiveUpRun()
	}
	return m.rescueLeftover(ctx)
}

func (j *journal) save(ctx context.Context) error { return j.slot.Save(ctx, j.record) }

// announce must succeed before the command starts. Of two processes, only one can.
func (j *journal) announce(ctx context.Context, creates []record.Create) error {
	j.started = time.Now().Round(0)
	j.record.Workspace.BeginRun(j.hostname, j.started, j.interval, creates)
	return j.save(ctx)
}

// attend runs the announced command, and shows that it lives. How it ended is in the record, for the next beat to write.
func (j *journal) attend(ctx context.Context, command func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ended := make(chan error, 1)
	fence := time.AfterFunc(time.Until(j.started.Add(silentBeats*j.interval)), func() { stop(errSilent) })
	defer fence.Stop()
	go func() { ended <- command(ctx) }()
	for ticks := time.Tick(j.interval); ; {
		select {
		case err := <-ended:
			_, leftUndone := errors.AsType[cutShort](err)
			j.record.Workspace.EndRun(leftUndone || cli.CutShort(err), time.Now())
			return err
		case <-ticks:
		case <-j.news:
		}
		deadline := time.Now().Add(silentBeats * j.interval)
		if err := j.beat(ctx); err == nil {
			fence.Reset(time.Until(deadline))
		} else if errors.Is(err, store.ErrTakenOver) {
			stop(err)
		}
	}
}

// beat writes a copy, so that a slow write does not hold up the CLI's output.
func (j *journal) beat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reconciler.WriteTimeout)
	defer cancel()
	j.mu.Lock()
	beating := record.Beating(j.record, time.Now())
	j.mu.Unlock()
	return j.slot.Overwrite(ctx, beating, func(stored *record.Record) bool {
		return stored.Workspace != nil && stored.Workspace.Run != nil && stored.Workspace.Run.Started.Equal(j.started)
	})
}

// progress notes what the apply has begun.
func (j *journal) progress(step cli.Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.record.Workspace.Progress(step.Address, step.Creates, step.ID, time.Now()) {
		select {
		case j.news <- struct{}{}:
		default:
		}
	}
}
