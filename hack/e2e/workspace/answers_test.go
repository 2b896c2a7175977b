package workspace

import (
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	allowReplace  = "planewright.io/allow-replace"
	confirmAbsent = "planewright.io/confirm-absent"
	planOnly      = "planewright.io/plan-only"
)

func refusalOf(annotation string) string {
	return "the annotation " + annotation + ` must be "true" or "false"`
}

// loseState leads a Workspace of oneResource to an empty state, and returns the ID that it had.
func loseState(w *harness.Object) string {
	id := idOf(w)
	w.Annotate("crossplane.io/external-name", "elsewhere")
	w.WaitCondition("Synced", "False", confirmAbsent)
	return id
}

func (b bed) startAfresh(w *harness.Object, oldID string) {
	b.T.Helper()
	w.Annotate(confirmAbsent, "true")
	w.WaitFor("a new resource", func() bool {
		id := w.Field("status.atProvider.outputs.id")
		return id != "" && id != oldID
	})
	w.WaitReady()
	equal(b.T, "the applies", len(b.calls(w, "apply")), 2)
}

func TestOnlyAClearYesConfirmsAMissingState(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		w := b.inline("w", oneResource)
		id := loseState(w)
		// A refusal comes last, since the yes must count although Synced no longer shows the question.
		for _, c := range []struct {
			value   string
			refused bool
		}{{"no", true}, {"0", false}, {"false", false}, {"", true}} {
			w.SetAnnotation(confirmAbsent, c.value)
			w.Reconcile(2)
			if len(b.calls(w, "apply")) != 1 {
				b.T.Fatalf("%q was taken for a yes\n%s", c.value, w.Describe())
			}
			message := w.WaitCondition("Synced", "False", confirmAbsent).Message
			equal(b.T, "that the value is refused in: "+message, strings.Contains(message, refusalOf(confirmAbsent)), c.refused)
		}
		b.startAfresh(w, id)
	})
}

func TestAnAnswerCountsWhenASecretMasksTheQuestion(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		b.PutSecret("s", map[string]string{"vars": `prefix = "state"`})
		w := b.inline("w", "variable \"prefix\" {}\n"+oneResource, "varFiles: [{source: SecretKey, secretKeyRef: {name: s, key: vars}}]")
		b.startAfresh(w, loseState(w))
	})
}

func TestOfUnclearValuesOnlyPlanOnlyBlocksADestroy(t *testing.T) {
	on(t, "tofu", harness.Options{}, func(b bed) {
		w := b.inline("w", oneResource)
		w.WaitReady()
		uid := string(w.Get().GetUID())
		for _, annotation := range []string{planOnly, allowReplace, confirmAbsent} {
			w.Annotate(annotation, "perhaps")
		}
		w.Delete()
		w.Reconcile(2)
		w.WaitCondition("Synced", "False", refusalOf(planOnly))
		equal(b.T, "the applies", len(b.callsOf(uid, "apply")), 1)

		w.Annotate(planOnly, "0")
		w.WaitGone()
		equal(b.T, "the applies, with the destroy", len(b.callsOf(uid, "apply")), 2)
	})
}
