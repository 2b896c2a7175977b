package engine

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"strings"

	"github.com/zclconf/go-cty/cty"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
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

	// out is the assessment so far, and the rest point into it.
	out       *Assessment
	arguments *arguments
	known     *Known
	record    *record.Record
	report    *status.Report
}

func newSubject(k *Kind, r Request) *subject {
	out := &Assessment{Known: r.Known, Report: status.Report{Fields: k.Fields}}
	out.Report.Hide(r.Login.Secrets...)
	f := finder.Finder{Kind: k.Definition, Hooks: k.Hooks, Resource: k.Resource(r.Login.Instance, nil), Provider: k.Provider, Settings: r.Login.Settings}
	return &subject{
		kind: k, request: r, object: r.Resource.Object, deleting: r.Resource.Object.GetDeletionTimestamp() != nil,
		name: r.Resource.Get(annotation.ExternalName), finder: reportingTo(f, &out.Report),
		out: out, arguments: &out.arguments, known: &out.Known, record: &out.Known.Record, report: &out.Report,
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
	return s.known.see(s.kind, st, record.Sighting{Name: name, Annotated: s.name, Under: s.request.Login.Identity})
}

func (k *Known) see(kind *Kind, st lifecycle.State, as record.Sighting) (_ record.Sighting, err error) {
	if as.State = k.Record.State; as.State == nil || !k.State.Same(st) {
		if as.State, err = lifecycle.Store(kind.Schema, st); err != nil {
			return as, err
		}
		k.State = st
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

// answered reports whether a person has said yes to a question, and uses the answer up.
func (s *subject) answered(q record.Question) bool {
	given := annotation.Answers(s.object, q)
	if len(given) > 0 {
		s.out.UsedAnswers, s.out.Store = append(s.out.UsedAnswers, given...), true
		s.record.Ask(record.NoQuestion)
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
