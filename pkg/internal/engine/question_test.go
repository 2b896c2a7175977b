package engine_test

import (
	"slices"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

var (
	asksAboutCreate = want{action: engine.Blocked, ready: xpv2.ReasonCreating, question: record.DidCreateMakeAnObject, problem: annotation.RetryCreate}
	asksIfGone      = want{action: engine.Blocked, ready: xpv2.ReasonUnavailable, question: record.IsObjectGone, problem: "may be in another account"}
	asksAboutValues = want{action: engine.Blocked, question: record.MayValuesBeLost, problem: "both are missing"}
)

func interrupted(t *testing.T) *resource {
	t.Helper()
	r := newResource(t, "server", `{name: web}`)
	r.crashBeforeCreating()
	return r
}

func missingInAnotherAccount(t *testing.T) *resource {
	t.Helper()
	r := created(t, "bucket", `{name: logs}`)
	r.cloud.Remove("sandbox_bucket", "logs")
	r.Login.Identity = "abroad"
	return r
}

func withLostValues(t *testing.T) *resource {
	t.Helper()
	r := created(t, "nonce", `{name: a}`)
	r.PublishesSecret = true
	r.loseRecord()
	return r
}

func deleted(arrange func(*testing.T) *resource) func(*testing.T) *resource {
	return func(t *testing.T) *resource {
		r := arrange(t)
		r.delete()
		return r
	}
}

func TestAQuestionStaysOpenUntilItsAnswerIsAClearYes(t *testing.T) {
	for name, c := range map[string]struct {
		arrange    func(*testing.T) *resource
		asks, then want
		answer     string
	}{
		"did the create make an object": {interrupted, asksAboutCreate.with("to create it again"), creates, annotation.RetryCreate},
		"the same, when deleted":        {deleted(interrupted), asksAboutCreate.with("to let the deletion finish"), letsGo, annotation.RetryCreate},
		"is the object gone":            {missingInAnotherAccount, asksIfGone, creates, annotation.ConfirmAbsent},
		"the same, by retry-create":     {missingInAnotherAccount, asksIfGone, creates, annotation.RetryCreate},
		"the same, to let go":           {deleted(missingInAnotherAccount), asksIfGone, letsGo, annotation.ConfirmAbsent},
		"may the values be lost":        {withLostValues, asksAboutValues, creates, annotation.RetryCreate},
		"may the takeover proceed":      {func(t *testing.T) *resource { return takenOver(t, `{name: logs}`) }, holdsTakeover, updates, annotation.AcceptPlan},
	} {
		t.Run(name, func(t *testing.T) {
			r := c.arrange(t)
			r.reconcile(c.asks)
			// A record that is stored would keep a lost one from being restored.
			if c.asks != asksAboutValues {
				equal(t, "the stored question", r.stored.Question, c.asks.question)
			}
			r.restart()
			for _, no := range []string{"false", "0"} {
				r.annotate(c.answer, no)
				equal(t, "the problems after a no", len(r.reconcile(c.asks).Report.Problems), 1)
			}
			for _, unclear := range []string{"yes", "no", ""} {
				r.annotate(c.answer, unclear)
				equal(t, "the used answers", r.reconcile(c.asks.with(c.answer+` must be "true" or "false"`)).UsedAnswers, nil)
			}
			r.annotate(c.answer, "true")
			a := r.reconcile(c.then)
			equal(t, "whether the answer is used up", slices.Contains(a.UsedAnswers, c.answer), c.answer != annotation.AcceptPlan)
			equal(t, "the stored question after the answer", r.stored.Question, record.NoQuestion)
		})
	}
}

func TestNamingTheObjectAnswersTheQuestionAboutItsCreate(t *testing.T) {
	r := newResource(t, "server", `{name: web}`)
	r.crashAfterCreating()
	r.reconcile(asksAboutCreate)
	r.annotate(annotation.ExternalName, r.only().ID)
	r.reconcile(upToDate)
	equal(t, "the intent", r.stored.Intent, nil)
}

func TestTheAnswerToAnotherQuestionDoesNotCount(t *testing.T) {
	r := interrupted(t)
	r.annotate(annotation.ConfirmAbsent, "true")
	r.annotate(annotation.AcceptPlan, "true")
	r.reconcile(asksAboutCreate)
}

func TestAnAnswerThatNobodyAskedForWaitsForNoQuestion(t *testing.T) {
	r := created(t, "bucket", `{name: logs}`)
	r.annotate(annotation.RetryCreate, "true")
	r.annotate(annotation.ConfirmAbsent, "true")
	equal(t, "what is to be removed", r.reconcile(upToDate).UsedAnswers, nil)
	r.cloud.Remove("sandbox_bucket", "logs")
	r.Login.Identity = "abroad"
	r.reconcile(asksIfGone)
	r.restart()
	r.reconcile(asksIfGone.with("remove it, and set it again"))

	r.unannotate(annotation.ConfirmAbsent)
	r.reconcile(asksIfGone)
	r.annotate(annotation.ConfirmAbsent, "true")
	r.reconcile(creates)
}

func TestAnAnswerThatStaysInTheManifestCountsOnce(t *testing.T) {
	r := interrupted(t)
	r.reconcile(asksAboutCreate)
	r.annotate(annotation.RetryCreate, "true")
	r.crashBeforeCreating()
	for range 2 {
		r.annotate(annotation.RetryCreate, "true")
		equal(t, "what is to be removed", r.reconcile(asksAboutCreate.with("remove it, and set it again")).UsedAnswers, nil)
		r.restart()
	}
}

func TestAWordOnTheLeaksThatStaysInTheManifestCoversNoLaterOne(t *testing.T) {
	r := newResource(t, "server", `{name: web}`)
	leak := func() {
		r.failNext(cloud.Create, cloud.Fault{Error: "no"})
		r.reconcile(creates.with("no"))
		r.decide()
	}
	leak()
	r.annotate(annotation.ConfirmAbsent, "true")
	r.decide()
	equal(t, "the leaks after the answer", r.stored.PossibleLeaks.Count, 0)
	r.annotate(annotation.ConfirmAbsent, "true")
	leak()
	r.restart()
	r.decide()
	equal(t, "the leaks after another failure", r.stored.PossibleLeaks.Count, 1)
}

func TestAQuestionOutlastsAnErrorAndEndsWhenTheObjectIsBack(t *testing.T) {
	r := missingInAnotherAccount(t)
	r.reconcile(asksIfGone)
	r.failNext(cloud.Read, cloud.Fault{Error: "unavailable"})
	r.reconcile(want{action: engine.Blocked, question: record.IsObjectGone, problem: "unavailable"})
	r.put("logs", cloud.Fields{"name": "logs"})
	r.reconcile(upToDate)
	equal(t, "the account that last saw it", r.stored.SeenUnder, "abroad")
}

func TestAWordThatTheObjectIsGoneOutlastsAPlanThatIsOnlyShown(t *testing.T) {
	r := missingInAnotherAccount(t)
	r.reconcile(asksIfGone)
	r.annotate(annotation.ConfirmAbsent, "true")
	r.annotate(annotation.PlanOnly, "true")
	r.reconcile(want{action: engine.Held, pending: status.PlanOnly})
	r.restart()
	r.unannotate(annotation.PlanOnly)
	r.reconcile(creates)
}

func TestLostValuesHoldUpNoDeletion(t *testing.T) {
	deleted(withLostValues)(t).reconcile(want{action: engine.Delete})
}

func TestAnAnswerIsKeptEvenIfTheCreateCannotFollow(t *testing.T) {
	r := interrupted(t)
	r.reconcile(asksAboutCreate)
	r.annotate(annotation.RetryCreate, "true")
	r.edit(`{colour: red}`)
	r.reconcile(blocked("colour"))

	r = missingInAnotherAccount(t)
	r.reconcile(asksIfGone)
	r.annotate(annotation.ConfirmAbsent, "true")
	r.edit(`{colour: red}`)
	r.reconcile(blocked("colour"))
	r.restart()
	r.edit(`{name: logs}`)
	r.reconcile(creates)
}
