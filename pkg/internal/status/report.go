// Package status gathers what there is to say about a resource: its conditions, events
// and problems. It is the one way from a provider's words to any of those, and masks them.
package status

import (
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
)

// MaxMessage keeps a condition readable, and its object small.
const MaxMessage = 4 << 10

// Event is something that happened.
type Event struct {
	Reason  Reason
	Message string
	// Once sends a warning only once for each generation of the resource.
	Warning, Once bool
}

// Report is what there is to say. All the text in it is fit to be shown.
type Report struct {
	// Fields gives the paths in a provider's diagnostics the names that they have in a manifest. It may be nil.
	Fields  kinds.Fields
	Secrets mask.Secrets
	// Object is the resource. What its manifest and status show is not masked. It may be nil.
	Object metav1.Object

	// Of several conditions of one type, the last wins.
	Conditions []xpv2.Condition
	Events     []Event
	Problems   []Problem

	// public has the texts in which nothing is masked. Those of Object are among them once objectRead is set.
	public     []string
	objectRead bool
}

// Add adds all of another report.
func (r *Report) Add(other Report) {
	r.Hide(other.Secrets...)
	r.public = append(r.public, other.public...)
	r.Conditions, r.Events, r.Problems = append(r.Conditions, other.Conditions...), append(r.Events, other.Events...), append(r.Problems, other.Problems...)
}

// Hide keeps secrets out of all that is said from now on.
func (r *Report) Hide(secrets ...string) { r.Secrets = append(r.Secrets, secrets...) }

// Shorten cuts a text to a number of bytes. Mask it first, because half a secret would not be found.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Describe returns a diagnostic with the manifest's path. It is not masked yet.
func (r *Report) Describe(d plugin.Diagnostic) string {
	message := d.Summary
	if d.Detail != "" && d.Detail != d.Summary {
		message += ": " + d.Detail
	}
	if path, ok := codec.FieldPath(r.Fields, d.Path); ok {
		return manifest.ForProvider.String() + "." + path + ": " + message
	}
	return message
}

// Note adds an error, if there is one, to the problems.
func (r *Report) Note(err error) {
	if err != nil {
		p := problemOf(err)
		p.Err = r.Explain(p.Err)
		r.Problems = append(r.Problems, p)
	}
}

// Tell adds a normal event.
func (r *Report) Tell(reason Reason, message string) {
	r.Events = append(r.Events, Event{Reason: reason, Message: r.Text(message)})
}

// Warn adds a warning.
func (r *Report) Warn(reason Reason, message string) {
	r.Events = append(r.Events, Event{Reason: reason, Message: r.Text(message), Warning: true})
}

// WarnOnce adds a warning that would otherwise come with every poll.
func (r *Report) WarnOnce(reason Reason, message string) {
	r.Events = append(r.Events, Event{Reason: reason, Message: r.Text(message), Warning: true, Once: true})
}

// Diagnostic adds a provider's warning.
func (r *Report) Diagnostic(d plugin.Diagnostic) { r.WarnOnce(ProviderWarning, r.Describe(d)) }

// Set adds a condition.
func (r *Report) Set(c xpv2.Condition) { r.Conditions = append(r.Conditions, c) }

func (r *Report) set(t xpv2.ConditionType, status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) {
	r.Set(xpv2.Condition{Type: t, Status: status, Reason: reason, Message: message, LastTransitionTime: metav1.Now()})
}

// Pending shows a change, and why it is not done yet.
func (r *Report) Pending(reason xpv2.ConditionReason, change string) {
	r.set(PendingChange, corev1.ConditionTrue, reason, r.Text(change))
}

// NothingPending takes Pending back.
func (r *Report) NothingPending() { r.set(PendingChange, corev1.ConditionFalse, "UpToDate", "") }

// Leaks shows objects that may exist with nothing to manage them. The description must be masked.
// Only NoLeaks takes it back, because the condition has to outlive a lost record.
func (r *Report) Leaks(reason xpv2.ConditionReason, description string) {
	r.set(PossibleLeaks, corev1.ConditionTrue, reason, description+` Look for them, then set the annotation planewright.io/confirm-absent to "true".`)
}

// NoLeaks shows that a person has looked.
func (r *Report) NoLeaks() { r.set(PossibleLeaks, corev1.ConditionFalse, "ConfirmedAbsent", "") }

// Stale shows that the manifest has an external name that was replaced. An empty description takes that back.
func (r *Report) Stale(description string) {
	if description == "" {
		r.set(StaleName, corev1.ConditionFalse, "UpToDate", "")
		return
	}
	r.set(StaleName, corev1.ConditionTrue, "Superseded", r.Text(description))
	r.WarnOnce(Reason(StaleName), description)
}

// Unused shows the values of the manifest that Terraform is not sent. An empty description takes that back.
func (r *Report) Unused(description string) {
	if description == "" {
		r.set(UnusedFields, corev1.ConditionFalse, "AllUsed", "")
		return
	}
	r.set(UnusedFields, corev1.ConditionTrue, "NotSentToTerraform", Shorten(description, MaxMessage))
}
