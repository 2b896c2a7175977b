package features

import (
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	// answeredServer is plainServer with an answer that its applier would put back.
	answeredServer = `{kind: Server, metadata: {name: web, annotations: {planewright.io/retry-create: "true"}}, spec: {forProvider: {name: web}}}`
	answerAgain    = "remove it, and set it again"
)

// interruptCreates leaves the outcome of the next n creates unknown, with nothing made.
func (s sandbox) interruptCreates(n int) {
	s.Cloud.Inject(anyCreate, cloud.Fault{Times: n, Panic: true})
}

// answerAnew is for a server whose applied answer does not count after so many creates.
func (s sandbox) answerAnew(server *harness.Object, creates int) {
	s.T.Helper()
	s.Apply(answeredServer)
	server.Reconcile(2)
	s.wantWrites(writes{Creates: creates})
	server.WaitCondition("Synced", "False", retryCreate, answerAgain)

	s.Apply(plainServer).Reconcile(1)
	s.Apply(answeredServer)
	s.wantReadyWithAnswer(server, "true")
	s.wantWrites(writes{Creates: creates + 1})
}

func (s sandbox) wantReadyWithAnswer(server *harness.Object, answer string) {
	s.T.Helper()
	server.WaitReady()
	server.WaitPolls(2)
	equal(s.T, "the annotation "+retryCreate, server.Get().GetAnnotations()[retryCreate], answer)
	s.only(serverType, "web")
}

func TestOnlyAnAnswerThatNobodyAppliesIsRemoved(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer func(sandbox, *harness.Object)
		left   string
	}{
		"applied": {func(s sandbox, _ *harness.Object) { s.Apply(answeredServer) }, "true"},
		"patched": {func(_ sandbox, o *harness.Object) { o.Annotate(retryCreate, "true") }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			s.interruptCreates(1)
			server := s.Apply(plainServer)
			server.WaitCondition("Synced", "False", retryCreate)
			c.answer(s, server)
			s.wantReadyWithAnswer(server, c.left)
			s.wantWrites(writes{Creates: 2})
		})
	}
}

func TestAnAppliedAnswerStaysWithoutAQuestion(t *testing.T) {
	s := start(t)
	s.wantReadyWithAnswer(s.Apply(answeredServer), "true")
}

func TestAnAnswerFromBeforeTheQuestionDoesNotCount(t *testing.T) {
	s := start(t)
	s.interruptCreates(1)
	server := s.Apply(answeredServer)
	server.WaitCondition("Synced", "False", retryCreate)
	s.answerAnew(server, 1)
}

func TestAnAppliedAnswerCountsOnce(t *testing.T) {
	s := start(t)
	s.interruptCreates(2)
	server := s.Apply(plainServer)
	server.WaitCondition("Synced", "False", retryCreate)
	s.Apply(answeredServer)
	server.WaitFor("the second create", func() bool { return s.Cloud.Count(cloud.Create, "") >= 2 })
	server.Reconcile(1)
	server.WaitCondition("Synced", "False", retryCreate)
	s.answerAnew(server, 2)
}
