package generator

import (
	"fmt"

	"github.com/planewright/planewright/generator/internal/lock"
)

// writeLock moves the lock together with the schema, so that a package gets the binary that its CRDs are for.
func (r *run) writeLock() error {
	if r.Lock != nil {
		text, err := r.Lock.Encode()
		if err != nil {
			return err
		}
		return r.change.Update(lock.File, text)
	}
	kept, err := lock.Read(r.Out)
	if kept != nil && !r.Check && r.change.Outdates(schemaFile) {
		return fmt.Errorf("the repo is locked to %s, and this is another schema; run `make upgrade VERSION=…`, or remove %s and supply the binaries yourself", kept, lock.File)
	}
	return err
}
