package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/store"
	"github.com/planewright/planewright/pkg/workspace/internal/backend"
	"github.com/planewright/planewright/pkg/workspace/internal/workdir"
)

// A state that its backend refused is rescued from the pod's disk to a Secret that the
// record names. From there a pass of any process pushes it, or leaves it to a person.

func (m *module) rescueFile(name string) *backend.File {
	return m.cluster.File(name, "record.json.gz", map[string]string{store.Label: "set-aside"})
}

// rescue rescues the state on the disk, if there is one. That stays until the record is written.
func (m *module) rescue(ctx context.Context) (found bool, _ error) {
	state, err := os.ReadFile(m.dir.Unsaved())
	// Half a file is of no use.
	if errors.Is(err, fs.ErrNotExist) || (err == nil && !json.Valid(state)) {
		return false, nil
	}
	name := fmt.Sprintf("%s-%.8s", m.journal.slot.Name(), workdir.Digest(string(state)))
	if err == nil {
		state, err = record.Marshal(record.Record{Workspace: &record.Workspace{Unsaved: state}})
	}
	if err == nil {
		err = m.rescueFile(name).Write(ctx, state)
	}
	if err != nil {
		return true, fmt.Errorf("the state of the last apply is only on the pod's disk, in %s: %w", m.dir.Unsaved(), err)
	}
	m.journal.record.Workspace.Rescue(name)
	return true, nil
}

// rescueLeftover is for a process that finds the disk of an earlier one.
func (m *module) rescueLeftover(ctx context.Context) error {
	if found, err := m.rescue(ctx); !found || err != nil {
		return err
	}
	if err := m.journal.save(ctx); err != nil {
		return err
	}
	return os.Remove(m.dir.Unsaved())
}

// storeResult writes how an apply ended. For other processes the run is over only once they can find its state.
func (m *module) storeResult(ctx context.Context, job *reconciler.Job) error {
	if _, err := m.rescue(ctx); err != nil {
		job.Report.WarnOnce("StateNotStored", err.Error())
		return err
	}
	m.applying.Delete(job.Object.GetUID())
	if err := m.journal.beat(ctx); errors.Is(err, store.ErrTakenOver) {
		m.setRescuedAside(&job.Report)
	} else if err != nil {
		return err
	}
	_ = os.Remove(m.dir.Unsaved()) // Most applies leave none, and the next pass reports one that stays.
	return nil
}

// pushRescued stores the rescued state in the backend.
func (m *module) pushRescued(ctx context.Context) error {
	w := m.journal.record.Workspace
	file := m.rescueFile(w.Rescued)
	content, err := file.Read(ctx)
	if err != nil {
		return err
	}
	// If it is gone, it was pushed, or a person has given it up.
	if content != nil {
		var kept record.Record
		if json.Unmarshal(content, &kept) != nil || kept.Workspace == nil {
			return fmt.Errorf("the Secret %s holds no state", file.Key())
		}
		if err := m.backend.push(ctx, kept.Workspace.Unsaved); errors.Is(err, errOutdated) {
			m.setRescuedAside(&m.pass.Report)
			return nil
		} else if err != nil {
			return fmt.Errorf("the state of the last apply waits in the Secret %s: %w", file.Key(), err)
		}
	}
	if err := file.Remove(ctx); err != nil {
		return err
	}
	w.ForgetRescued()
	return nil
}

// setRescuedAside leaves the rescued state, if there is one, to a person.
func (m *module) setRescuedAside(report *status.Report) {
	if w := m.journal.record.Workspace; w.Rescued != "" {
		report.Warn("StateSetAside", fmt.Sprintf("The state of an apply cannot be stored in the backend. It is in the Secret %s.", m.rescueFile(w.Rescued).Key()))
		w.ForgetRescued()
	}
}
