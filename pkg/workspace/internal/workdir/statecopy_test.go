package workdir

import (
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

func TestHalfAStateIsNotRead(t *testing.T) {
	root, err := NewRoot(t.TempDir())
	testbed.Must(t, err)
	file := root.Dir("uid").StateCopy("w")
	for written, want := range map[string]string{`{"serial": 1}`: `{"serial": 1}`, `{"serial": `: "", "": ""} {
		testbed.Must(t, file.Write([]byte(written)))
		if got, err := file.Read(); err != nil || string(got) != want || (got == nil) != (want == "") {
			t.Errorf("from %q: got %q and %v", written, got, err)
		}
	}
}
