package record

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/planewright/planewright/pkg/internal/lifecycle"
)

const (
	// ImportedFormat is the latest version of an Imported.
	ImportedFormat = 1
	// ImportedKey is its key in its Secret.
	ImportedKey = "state.json"
)

// Imported is an object's state as Terraform had it. Unlike a record it is the user's, and is only ever read,
// so that it can be applied in any order and any number of times.
type Imported struct {
	Format       int              `json:"format"`
	Type         string           `json:"type"`
	ExternalName string           `json:"externalName"`
	State        lifecycle.Stored `json:"state"`
}

// DecodeImported reads the entries of a Secret.
func DecodeImported(entries map[string][]byte) (Imported, error) {
	var imported Imported
	// The parser's error is dropped because it may quote the state.
	switch err := json.Unmarshal(entries[ImportedKey], &imported); {
	case imported.Format > ImportedFormat:
		return Imported{}, fmt.Errorf("it has format %d, and this release reads up to %d", imported.Format, ImportedFormat)
	case err != nil || imported.Format < 1:
		return Imported{}, errors.New("its key " + ImportedKey + " does not hold an imported state")
	default:
		return imported, nil
	}
}
