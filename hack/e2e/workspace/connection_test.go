package workspace

import (
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestAnOutputThatNoSecretHoldsIsNamedAndTheOthersPublished(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		w := b.inline("w", "output \"größe\" { value = 1 }\noutput \"size\" { value = 2 }")
		w.WaitCondition("Synced", "False", `the connection Secret lacks ["größe"]`)
		w.WaitCondition("Ready", "True")
		equal(b.T, "the connection Secret", w.Connection(), map[string]string{"size": "2"})
	})
}
