package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/workspace/internal/backend"
)

// spareEntries is a copy of the entries that may be deleted together with their Workspace. A destroy
// cannot do without them: with a variable's default it might look in another region, and find nothing.
type spareEntries struct {
	reader client.Reader
	file   *backend.File
	// deleting is set for a Workspace that was deleted, and mayDestroy by its policies.
	deleting, mayDestroy bool
	// used has what this pass has read, by ID.
	used map[string][]byte
}

func spareFile(cluster backend.Store, record string) *backend.File {
	return cluster.File(record+"-inputs", "inputs.json.gz", nil)
}

func (m *module) spareEntries() *spareEntries {
	return &spareEntries{
		reader: m.pass.Kind.Client, file: spareFile(m.cluster, m.journal.slot.Name()),
		deleting: m.pass.Deleting(), mayDestroy: m.pass.Policy.ShouldDelete(), used: map[string][]byte{},
	}
}

// read takes the copy only for a destroy, and only of an entry that is gone.
func (s *spareEntries) read(ctx context.Context, e entry) ([]byte, error) {
	content, err := e.read(ctx, s.reader)
	if err == nil {
		s.used[e.id()] = content
	}
	if !errors.Is(err, errMissing) || !s.deleting {
		return content, err
	}
	stored, unread := s.file.Read(ctx)
	var copies map[string][]byte
	_ = json.Unmarshal(stored, &copies) // Then there is no copy.
	if content, found := copies[e.id()]; found {
		return content, nil
	}
	return nil, errors.Join(err, unread)
}

// keep makes the copy what this pass has read. A Workspace that will never destroy has none.
func (s *spareEntries) keep(ctx context.Context) error {
	stored, err := s.file.Read(ctx)
	switch damaged := errors.Is(err, backend.ErrDamaged); {
	case err != nil && !damaged:
	case len(s.used) > 0 && s.mayDestroy:
		content, _ := json.Marshal(s.used) //nolint:errchkjson // These always marshal.
		err = s.file.Write(ctx, content)
	case stored != nil || damaged:
		err = s.remove(ctx)
	}
	if err != nil {
		return fmt.Errorf("keeping a copy of the inputs for the destroy: %w", err)
	}
	return nil
}

func (s *spareEntries) remove(ctx context.Context) error { return s.file.Remove(ctx) }
