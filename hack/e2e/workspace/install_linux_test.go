//go:build full

package workspace

import (
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestTheInstallManifestsLetAnApplyFinishInAnUpgrade(t *testing.T) {
	on(t, "tofu", harness.Options{Own: true, RuntimeConfig: true}, func(b bed) {
		s := b.startSleeper("8s")
		b.Provider.Unbind(b.T)
		b.Provider.Pod().Terminate(b.T)
		b.Provider.Bind(b.T)
		b.Provider.Start(b.T)
		s.WaitReady()
		equal(b.T, "further applies", b.calls(s.Object, "apply"), nil)
		equal(b.T, "the leaks", s.Condition("PossibleLeaks").Message, "")
		b.finish(s)
	})
}
