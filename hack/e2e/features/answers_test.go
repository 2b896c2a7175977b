package features

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed/harness"
)

const (
	acceptPlan    = "planewright.io/accept-plan"
	confirmAbsent = "planewright.io/confirm-absent"
	onCreateError = "planewright.io/on-create-error"
	retryCreate   = "planewright.io/retry-create"
)

func refusalOf(annotation string) string {
	return "the annotation " + annotation + ` must be "true" or "false"`
}

// questions has, for each annotation, a way to make a resource wait for it. A yes
// leads to one write to the account that is returned.
var questions = map[string]func(sandbox) (*harness.Object, cloud.Account){
	retryCreate: func(s sandbox) (*harness.Object, cloud.Account) {
		// A panic leaves the outcome unknown, as a crash does, and spares the shared process.
		s.Cloud.Inject(anyCreate, cloud.Fault{Times: 1, Panic: true})
		return s.Apply(plainServer), s.Cloud
	},
	confirmAbsent: func(s sandbox) (*harness.Object, cloud.Account) {
		server := s.ready(plainServer)
		s.configureToken("elsewhere:token")
		return server, s.Server.Account("elsewhere")
	},
	acceptPlan: func(s sandbox) (*harness.Object, cloud.Account) { return s.takeOver(), s.Cloud },
}

func TestOnlyAClearYesAnswersAQuestion(t *testing.T) {
	t.Parallel()
	for annotation, ask := range questions {
		for _, c := range []struct {
			first   string
			refused bool
			yes     string
		}{
			{"no", true, "true"},
			{"", true, "true"},
			{"yes", true, "True"},
			{"0", false, "1"},
			{"false", false, "true"},
		} {
			t.Run(fmt.Sprintf("%s=%q", strings.TrimPrefix(annotation, "planewright.io/"), c.first), func(t *testing.T) {
				s := start(t)
				o, account := ask(s)
				o.WaitCondition("Synced", "False", annotation)
				before := account.Writes()

				o.SetAnnotation(annotation, c.first)
				o.Reconcile(3)
				if account.Writes() != before {
					t.Fatalf("%q was taken for a yes\n%s", c.first, o.Describe())
				}
				message := o.WaitCondition("Synced", "False", annotation).Message
				equal(t, "that the value is refused in: "+message, strings.Contains(message, refusalOf(annotation)), c.refused)

				o.Annotate(annotation, c.yes)
				o.WaitReady()
				o.WaitFor("the write", func() bool { return account.Writes() > before })
				o.WaitPolls(1)
				equal(t, "the writes after a yes", account.Writes()-before, 1)
			})
		}
	}
}

func TestAnUnclearValueBlocksNoDeletionThatItHasNoBearingOn(t *testing.T) {
	t.Parallel()
	for _, annotation := range []string{allowReplace, onCreateError, acceptPlan, retryCreate, confirmAbsent} {
		t.Run(strings.TrimPrefix(annotation, "planewright.io/"), func(t *testing.T) {
			s := start(t)
			server := s.ready(plainServer)
			server.Annotate(annotation, "perhaps")
			harness.Objects{server}.DeleteAndWait()
			s.wantWrites(writes{Creates: 1, Deletes: 1})
		})
	}
}

func TestAnUnclearPlanOnlyBlocksADeletion(t *testing.T) {
	s := start(t)
	server := s.ready(plainServer)
	server.Annotate(planOnly, "perhaps")
	server.Delete()
	server.Reconcile(2)
	server.WaitCondition("Synced", "False", refusalOf(planOnly))
	s.wantWrites(writes{Creates: 1})

	server.Annotate(planOnly, "0")
	server.WaitGone()
	s.wantWrites(writes{Creates: 1, Deletes: 1})
}
