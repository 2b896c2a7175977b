package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/kinds"
)

// published returns the value that the resource would write to its connection Secret.
func (r *resource) published() string {
	r.t.Helper()
	details, err := r.kind.ConnectionDetails(r.Known.State.Value)
	testbed.Must(r.t, err)
	return string(details["attribute.value"])
}

// A nonce's importer takes any name for the value, and its ID is always "none".
func TestAValueIsNeverImportedFromANameThatWeWrote(t *testing.T) {
	for name, arrange := range map[string]func(*resource) *resource{
		"a restore": func(r *resource) *resource { r.restore(); return r },
		"a copy":    func(r *resource) *resource { return r.copied("second") },
		"a manifest with only the name": func(r *resource) *resource {
			second := r.copied("second")
			second.object.SetAnnotations(map[string]string{annotation.ExternalName: "none"})
			return second
		},
		"a record that has only the intent": func(r *resource) *resource {
			second := r.copied("second")
			second.object.SetAnnotations(nil)
			second.crashAfterCreating()
			second.annotate(annotation.ExternalName, "none")
			second.annotate(annotation.CreateSucceeded, time.Now().Format(time.RFC3339))
			return second
		},
	} {
		for _, hasSecret := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				first := created(t, "nonce", `{name: a}`)
				value := first.published()
				r := arrange(first)
				if r.PublishesSecret = true; hasSecret {
					r.cluster.connection = map[string][]byte{"attribute.value": []byte(value)}
					r.reconcile(upToDate)
				} else {
					r.reconcile(asksAboutValues)
					r.annotate(annotation.RetryCreate, "true")
					r.create()
				}
				equal(t, "the same value, the ID as the value", []bool{r.published() == value, r.published() == "none"}, []bool{hasSecret, false})
			})
		}
	}
}

func TestAValueThatAPersonGivesAsTheNameIsImported(t *testing.T) {
	r := newResource(t, "nonce", `{name: a}`)
	r.PublishesSecret = true
	r.annotate(annotation.ExternalName, "a-known-value")
	for range 2 {
		r.reconcile(upToDate)
		equal(t, "the value", r.published(), "a-known-value")
		r.restore()
	}
}

func TestACopyWithOtherArgumentsDoesNotPassTheOriginalsValueOffAsItsOwn(t *testing.T) {
	first := created(t, "nonce", `{name: a}`)
	second := first.copied("second")
	second.cluster.connection = map[string][]byte{"attribute.value": []byte(first.published())}
	second.edit(`{name: b}`)
	second.reconcile(want{action: engine.Held, pending: status.ReplacementRefused, problem: "changing spec.forProvider.name"})
}

func TestACopyWithNoSecretIsNotReadyWithoutAValue(t *testing.T) {
	created(t, "nonce", `{name: a}`).copied("second").reconcile(asksAboutValues)
}

// Like random bytes, this nonce has nothing to call it by, and nothing in its status.
func TestAValueWithNoNameSurvivesARestore(t *testing.T) {
	r := newResource(t, "nonce", `{name: a}`)
	r.kind.Fields.Named("id").Secret, r.kind.Fields.Named("name").Views = true, kinds.ForProvider
	r.create()
	equal(t, "its name", r.stored.ExternalName, "")
	value := r.published()
	r.cluster.connection, _ = r.kind.ConnectionDetails(r.Known.State.Value)
	r.restore()
	r.reconcile(upToDate)
	equal(t, "the value", r.published(), value)
}

func TestAnArgumentThatTheStatusHadNoRoomForOutlivesTheRecord(t *testing.T) {
	r := created(t, "nonce", "{name: "+strings.Repeat("x", 800_000)+"}")
	shown := r.kind.AtProvider(r.reconcile(upToDate), r.Known.State.Value)
	var report status.Report
	testbed.Must(t, report.Fit(r.object, manifest.AtProvider.String(), shown))
	equal(t, "the status", shown, map[string]any{"id": "none"})
	testbed.Must(t, manifest.AtProvider.Set(r.object, shown))
	testbed.Must(t, manifest.Conditions.Set(r.object, report.Conditions))
	r.cluster.connection = map[string][]byte{"attribute.value": []byte(r.published())}
	r.loseRecord()
	r.reconcile(upToDate)
}
