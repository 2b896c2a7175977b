package record

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// Format is the latest version of the record. Only one with a retired object or a rescued state needs it, which an earlier release would forget.
const Format = 2

// maxRecordSize bounds what a record may inflate to.
const maxRecordSize = 64 << 20

var (
	// ErrCorrupt means that a record's Secret exists and cannot be read.
	ErrCorrupt = errors.New("the record is corrupt")
	// ErrNewerFormat means that a later release wrote the record.
	ErrNewerFormat = errors.New("the record was written by a later release")
)

// Marshal returns a record's JSON. Equal records give equal bytes.
func Marshal(r Record) ([]byte, error) {
	if r.Format = 1; r.Retired != nil {
		r.Format, r.Retired = Format, new(*r.Retired)
		r.Retired.Format = 1
	} else if r.Workspace != nil && r.Workspace.Rescued != "" {
		r.Format = Format
	}
	return json.Marshal(r)
}

// A compressor takes a megabyte, so hundreds of creates at once share one.
var compressor = struct {
	sync.Mutex
	*gzip.Writer
}{Writer: fastCompressor()}

// fastCompressor has the one level that does not clear its tables for each record.
func fastCompressor() *gzip.Writer {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return w
}

// Compress turns what Marshal returns into the stored form.
func Compress(plain []byte) ([]byte, error) {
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
