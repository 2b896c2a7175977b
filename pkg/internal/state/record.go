// Package state keeps what must outlive the process: one record for each managed
// resource, in a Secret, and the claims that keep two creates of one name apart.
//
// A record has no owner reference and is never swept. It goes only when its
// resource's finalizer does, so that it survives a backup and restore.
package state

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/merge"
)

// Format is the version of the records that this release writes.
const Format = 1

// maxRecordSize bounds what a record may inflate to.
const maxRecordSize = 64 << 20

var (
	// ErrCorrupt means that a record's Secret exists and cannot be read.
	ErrCorrupt = errors.New("the record is corrupt")
	// ErrNewerFormat means that a later release wrote the record.
	ErrNewerFormat = errors.New("the record was written by a later release")
)

// Record is all that is known of one managed resource's external object.
type Record struct {
	Format int       `json:"format"`
	UID    types.UID `json:"uid"`

	ExternalName string `json:"externalName,omitempty"`
	// PreviousName is what the object's annotation said when ExternalName changed.
	// Until the annotation catches up, that name is no request to follow it.
	PreviousName string `json:"previousName,omitempty"`

	State *lifecycle.Stored `json:"state,omitempty"`
	// SeenUnder identifies the provider configuration that last saw the object.
	SeenUnder string `json:"seenUnder,omitempty"`

	// Attempt is a random token of the latest create, and the value of its ownership tag.
	Attempt string `json:"attempt,omitempty"`
	// Claim is the key that the latest create claimed.
	Claim   string    `json:"claim,omitempty"`
	Intent  *Intent   `json:"intent,omitempty"`
	Created time.Time `json:"created,omitzero"`
	// Partial is set while an object whose create failed halfway has not converged.
	Partial       bool  `json:"partial,omitempty"`
	PossibleLeaks Leaks `json:"possibleLeaks,omitzero"`

	// Imported is set when State did not come from a create, so that it lacks the
	// arguments that the provider cannot read.
	Imported bool `json:"imported,omitempty"`
	// NeedsLateInit is set from adoption until the object is first managed.
	NeedsLateInit bool `json:"needsLateInit,omitempty"`
	// LeftAlone lists what late initialization could not write into the spec.
	LeftAlone []merge.Pattern `json:"leftAlone,omitempty"`
	Takeover  *Takeover       `json:"takeover,omitempty"`

	// Workspace is set for that kind, whose state is in its backend.
	Workspace *Workspace `json:"workspace,omitempty"`
}

// Intent is a create that has no state to show for it, or not yet.
type Intent struct {
	Started time.Time `json:"started"`
	// Beat changes while the create runs, which tells other processes to keep off.
	Beat int `json:"beat,omitempty"`
	// Ended is zero while the create runs, and when its process died.
	Ended time.Time `json:"ended,omitzero"`
	// Refused is set when the provider answered with an error. Otherwise the
	// outcome is unknown.
	Refused bool `json:"refused,omitempty"`
	// Error is what the create ended with, secrets masked.
	Error string `json:"error,omitempty"`

	// ProvenAbsent is the key that was looked for, and not found, before the
	// create. It is empty when the object cannot be looked for.
	ProvenAbsent string `json:"provenAbsent,omitempty"`
	// Arguments holds the create's arguments without secrets, because the spec may
	// change before the object is looked for.
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Under identifies the provider configuration of the create.
	Under string `json:"under,omitempty"`
}

// Takeover holds the first plan for an object that another provider managed.
type Takeover struct {
	// HeldGeneration is the generation whose plan was shown. Zero means none yet.
	HeldGeneration int64 `json:"heldGeneration,omitempty"`
}

// Leaks lists the creates that may have left an object that nothing manages.
type Leaks struct {
	Count int `json:"count"`
	// Times holds when they started: the first one, and the latest ones.
	Times []time.Time `json:"times"`
}

const maxLeakTimes = 20

// Add notes a create that started at the given time.
func (l *Leaks) Add(started time.Time) {
	l.Count++
	if len(l.Times) == maxLeakTimes {
		l.Times = append(l.Times[:1], l.Times[2:]...)
	}
	l.Times = append(l.Times, started)
}

// AppliesTo reports whether the record belongs to an object. The external name
// and the token of a create identify one that was restored with a new UID.
func (r *Record) AppliesTo(uid types.UID, externalName, attempt string) bool {
	return r.UID == uid ||
		(externalName != "" && (externalName == r.ExternalName || externalName == r.PreviousName)) ||
		(attempt != "" && attempt == r.Attempt)
}

// A compressor takes a megabyte, so hundreds of creates at once share one.
var compressor = struct {
	sync.Mutex
	*gzip.Writer
}{Writer: gzip.NewWriter(nil)}

func compress(plain []byte) ([]byte, error) {
	var out bytes.Buffer
	compressor.Lock()
	defer compressor.Unlock()
	w := compressor.Writer
	w.Reset(&out)
	_, err := w.Write(plain)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

// Decode reads the stored form of a record.
func Decode(stored []byte) (*Record, error) {
	r, err := gzip.NewReader(bytes.NewReader(stored))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	plain, err := io.ReadAll(io.LimitReader(r, maxRecordSize))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	var record Record
	// A later format may not fit this type, but Format is read regardless. The
	// parser's error is dropped because it may quote the state.
	err = json.Unmarshal(plain, &record)
	switch {
	case record.Format > Format:
		return nil, fmt.Errorf("%w: it has format %d, and this release reads up to %d", ErrNewerFormat, record.Format, Format)
	case err != nil || record.Format < 1:
		return nil, fmt.Errorf("%w: it is not the JSON of a record", ErrCorrupt)
	default:
		return &record, nil
	}
}
