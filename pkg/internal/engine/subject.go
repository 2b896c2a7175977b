package engine

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/status"
)

// subject is the resource of one assessment. A locator finds its object, and a planner says what to do with that.
type subject struct {
	kind     *Kind
	request  Request
	object   metav1.Object
	deleting bool
	// name is the external name so far.
	name   string
	finder finder.Finder
	asked  record.Question
	// earlier is what was known before a new external name led away from an object, or a create, of the resource's own.
	earlier *Known
	// creating is set once the arguments are for a new object.
	creating bool
	// isRetired is set if known and record are those of the object that a replacement has retired.
	isRetired bool

	// out is the assessment so far, and the rest point into it.
	out       *Assessment
	arguments *arguments
	known     *Known
	record    *record.Record
	report    *status.Report
}

func newSubject(k *Kind, r Request) *subject {
	out := &Assessment{Known: r.Known, Report: status.Report{Fields: k.Fields, Object: r.Resource.Object}}
	out.Report.Hide(r.Login.Secrets...)
	name := r.Resource.Get(annotation.ExternalName)
	if known := &r.Known.Record; slices.Contains(known.Superseded, name) {
		name = known.ExternalName
	} else if known.IsNewName(name) {
		name = annotation.CurrentName(r.Resource.Object)
	}
	return &subject{
		kind: k, request: r, object: r.Resource.Object, deleting: r.Resource.Object.GetDeletionTimestamp() != nil,
		name: name, finder: reportingTo(k.Finder(r.Login), &out.Report),
		out: out, arguments: &out.arguments, known: &out.Known, record: &out.Known.Record, report: &out.Report,
	}
}

// Finder returns the finder of the kind's objects under a login. It takes no text for public, and drops warnings.
func (k *Kind) Finder(l Login) finder.Finder {
	return finder.Finder{
		Kind: k.Definition, Hooks: k.Hooks, Resource: k.Resource(l.Instance, nil), Provider: k.Provider, Settings: l.Settings, Config: l.Config,
		Experience: &k.experience, Spare: l.Spare, Public: func() []string { return nil }, Warn: func(error) {},
	}
}

func reportingTo(f finder.Finder, report *status.Report) finder.Finder {
	f.Resource.Warn, f.Warn = report.Diagnostic, func(err error) { report.WarnOnce(status.HookFailed, err.Error()) }
	return f
}

func (s *subject) hideSecretsIn(v cty.Value) { s.report.Hide(codec.SecretsIn(s.kind.Fields, v)...) }

// see makes a state the known one, and returns it as the record's transitions take it.
func (s *subject) see(st lifecycle.State, name string) (record.Sighting, error) {
	s.hideSecretsIn(st.Value)
	return s.known.see(s.finder, st, record.Sighting{Name: name, Annotated: s.name, Under: s.request.Login.Identity})
}

func (k *Known) see(f finder.Finder, st lifecycle.State, as record.Sighting) (_ record.Sighting, err error) {
	if as.State = k.Record.State; as.State == nil || !k.State.Same(st) || as.Under != k.Record.SeenUnder {
		if as.State, err = lifecycle.Store(f.Kind.Schema, st); err != nil {
			return as, err
		}
		k.State, as.Object = st, finder.Identifier(f).Describe(st)
	}
	return as, nil
}

// refresh notes the recorded object as a read has found it.
func (s *subject) refresh(st lifecycle.State, name string) error {
	sighting, err := s.see(st, name)
	if err == nil {
		s.record.See(sighting)
	}
	return err
}

func (s *subject) conditionIsTrue(t xpv2.ConditionType) bool {
	return manifest.ConditionsOf(s.object).GetCondition(t).Status == corev1.ConditionTrue
}

// specGeneration leaves out the step that a deletion adds.
func (s *subject) specGeneration() int64 {
	if s.deleting {
		return s.object.GetGeneration() - 1
	}
	return s.object.GetGeneration()
}

// listen takes a person's word on the possible leaks so far, and on no later one.
func (s *subject) listen() {
	if annotation.Listen(s.object, s.record, s.record.PossibleLeaks.Any() || s.conditionIsTrue(status.PossibleLeaks)) {
		s.record.ConfirmNoLeaks()
		s.report.NoLeaks()
		s.out.UsedAnswers, s.out.Store = append(s.out.UsedAnswers, annotation.ConfirmAbsent), true
	}
}

func (s *subject) noteStaleName() {
	if marks := s.request.Resource; marks.IsStale(s.record) {
		s.report.Stale(s.report.Sprintf("The manifest is stale: its external name %q was replaced by %q, which this resource manages. Set the annotation %s to the new name, or remove it from the manifest.",
			marks.Get(annotation.ExternalName), s.record.ExternalName, annotation.ExternalName))
	} else if s.conditionIsTrue(status.StaleName) {
		s.report.Stale("")
	}
}

// says reports whether a person has said yes to a question.
func (s *subject) says(q record.Question) bool {
	return len(annotation.Answers(s.object, s.record, q)) > 0
}

// answered is says, and uses the answer up.
func (s *subject) answered(q record.Question) bool {
	given := annotation.Answers(s.object, s.record, q)
	if len(given) > 0 {
		s.out.UsedAnswers, s.out.Store = append(s.out.UsedAnswers, given...), true
		annotation.Use(s.record, given)
	}
	return len(given) > 0
}

// ask opens a question.
func (s *subject) ask(q record.Question, format string, args ...any) error {
	s.asked = q
	return status.NeedsPerson(format, args...)
}

// fingerprint changes with anything that could give an operation another outcome, and when a person asks for a reconcile.
func (s *subject) fingerprint(what string) string {
	text, _ := json.Marshal([]any{ //nolint:errchkjson // Plain returns only what JSON can hold.
		s.object.GetGeneration(), s.request.Resource.Get(annotation.ReconcileRequest), s.request.Login.Key, codec.Plain(s.arguments.Config), what,
	})
	return digest(text)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return string(sum[:])
}

// newToken returns the token of a create.
func newToken() string { return strings.ToLower(rand.Text()) }

func same(a, b cty.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() && b.IsNull()
	}
	return a.RawEquals(b)
}
