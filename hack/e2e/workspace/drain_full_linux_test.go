//go:build full

package workspace

import (
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestAStateThatIsLeftOnTheDiskFailsTheExit(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true, Flags: []string{"--shutdown-timeout=20s", "--settling-period=1m"}}, func(b bed) {
		b.drainWithoutRights()
		if b.Provider.Pod().Wait() == nil {
			b.T.Error("it exited with 0")
		}
	})
}
