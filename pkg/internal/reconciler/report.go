package reconciler

import (
	"context"
	"strings"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// MaxMessage keeps a condition readable, and its object small.
const MaxMessage = 4 << 10

// The conditions beside Ready and Synced. Each appears when it first has something to say.
const (
	PendingChange xpv2.ConditionType = "PendingChange"
	PossibleLeaks xpv2.ConditionType = "PossibleLeaks"
)

// Why a change is pending.
const (
	Applying           xpv2.ConditionReason = "Applying"
	PlanOnly           xpv2.ConditionReason = "PlanOnly"
	NotAllowed         xpv2.ConditionReason = "NotAllowedByPolicy"
	ReplacementRefused xpv2.ConditionReason = "ReplacementRefused"
)

// Condition returns a condition that begins now.
func Condition(t xpv2.ConditionType, status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) xpv2.Condition {
	return xpv2.Condition{Type: t, Status: status, Reason: reason, Message: message, LastTransitionTime: metav1.Now()}
}

// Shorten cuts a text to a number of bytes. Mask it first, because half a secret would not be found.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Verb is what an operation does, in each of the words that are needed for it.
type Verb struct {
	// Name is also the key in a resource's timeouts.
	Name, Past string
	// The reasons of events are those that Crossplane's reconciler uses.
	Done, Failed event.Reason
	change       changelogs.OperationType
}

// The verbs.
var (
	Create = Verb{"create", "Created", "CreatedExternalResource", "CannotCreateExternalResource", changelogs.OperationType_OPERATION_TYPE_CREATE}
	Update = Verb{"update", "Updated", "UpdatedExternalResource", "CannotUpdateExternalResource", changelogs.OperationType_OPERATION_TYPE_UPDATE}
	Delete = Verb{"delete", "Deleted", "DeletedExternalResource", "CannotDeleteExternalResource", changelogs.OperationType_OPERATION_TYPE_DELETE}
)

// LogChange tells the change log, if there is one, how an operation ended.
func (k *Kind) LogChange(before resource.Managed, v Verb, failure error) {
	if logs := k.host.Options.ChangeLogOptions; logs != nil {
		if err := logs.ChangeLogger.Log(context.Background(), before, v.change, failure, nil); err != nil {
			k.host.Options.Logger.Info("Cannot send a change log entry", "error", err)
		}
	}
}

// withoutRequests drops the reconciler's events that an operation was requested.
// It also sends them for a pass that only waited; an operation reports its own end.
type withoutRequests struct{ event.Recorder }

func (r withoutRequests) Event(object runtime.Object, e event.Event) {
	if e.Reason != Create.Done && e.Reason != Update.Done && e.Reason != Delete.Done {
		r.Recorder.Event(object, e)
	}
}

func (r withoutRequests) WithAnnotations(keysAndValues ...string) event.Recorder {
	return withoutRequests{r.Recorder.WithAnnotations(keysAndValues...)}
}
