// Package engine says what should happen to one resource, and why. It needs no cluster,
// and changes nothing: it only reads and plans with the Terraform provider.
//
// Assess decodes and merges the manifest, locates the external object, and plans. Its
// caller stores the record that comes back, runs the operation if there is one, and
// gives the result to that operation's Conclude.
package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/types"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/internal/recovery"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
)

// Kind is one kind of resource.
type Kind struct {
	*kinds.Definition
	Hooks    config.Hooks
	Provider *kinds.Settings
	Timing   recovery.Timing

	experience finder.Experience
}

// NewKind takes the kind's hooks from the author's configuration. A data source has none.
func NewKind(def *kinds.Definition, provider *kinds.Settings, author *config.Provider, timing recovery.Timing) *Kind {
	k := &Kind{Definition: def, Provider: provider, Timing: timing}
	if !def.DataSource {
		k.Hooks = author.HooksOf(def.TerraformType)
	}
	return k
}

// Resource returns the kind's calls on an instance of the Terraform provider.
func (k *Kind) Resource(instance plugin.Provider, warn func(plugin.Diagnostic)) lifecycle.Resource {
	return lifecycle.Resource{Provider: instance, Type: k.TerraformType, Schema: k.Schema, Meta: k.Provider.Meta, Warn: warn}
}

// Request is one resource, and all that bears on it.
type Request struct {
	// Resource is the managed resource, as a Go type or unstructured.
	Resource annotation.Marks
	Policies Policies
	// PublishesSecret is set if the resource has a connection Secret.
	PublishesSecret bool
	Login           Login
	Inputs          Inputs
	Known           Known

	// Reading, if set, takes the place of reading the recorded object.
	Reading *Reading
	// Announced is the token of a create that this process has announced and not started.
	Announced string
	// KeepsFailing is the Operation.Inputs of a create that should let others have its name.
	KeepsFailing string
	// LastDeletion is when the latest of all the resources that the caller knows of was deleted.
	LastDeletion time.Time
	// Preview is set if nothing will be done with the assessment but to show it. Inputs may then have unknown values.
	Preview bool
}

// Login is a configured instance of the Terraform provider.
type Login struct {
	Instance plugin.Provider
	// Spare lends a second instance, for calls that may crash one.
	Spare func(context.Context) (_ plugin.Provider, release func(), _ error)
	// Settings are its arguments. Key changes whenever they do, and Identity whenever the account might have.
	Settings      cty.Value
	Key, Identity string
	// Config names the ProviderConfig, and Variant is what its login took from the resource.
	Config, Variant string
	Secrets         mask.Secrets
}

// Inputs reads what a manifest refers to.
type Inputs interface {
	// Secret returns a Secret's entries. namespace is empty where the manifest gives none.
	Secret(ctx context.Context, namespace, name string) (map[string][]byte, error)
	// References resolves those of one reading of the manifest, at whose end done is called.
	References(ctx context.Context, needReady bool) (resolve func(codec.Reference) ([]any, error), done func(valid bool))
	// Used returns the values that the last reading took from each target, by the name that Referrers of it would have.
	Used() map[string][]string
	// Referrers returns the live resources whose records say that they refer to this one.
	Referrers(ctx context.Context) ([]Referrer, error)
	// Connection returns the entries of the connection Secret, if there is one.
	Connection(ctx context.Context) (map[string][]byte, error)
	// HoldsClaim reports whether the resource has the claim of a key.
	HoldsClaim(ctx context.Context, key string) (bool, error)
	// Holders returns the other resources whose records say that they manage an object of a key.
	Holders(ctx context.Context, key string) ([]ownership.Holder, error)
	// LiveUID returns the UID that a holder's resource has now, which is empty if that is gone.
	LiveUID(ctx context.Context, holder ownership.Holder) (types.UID, error)
}

// Known is what is known of a resource's external object. All but the record is a cache: losing it costs time, never an object.
type Known struct {
	Record record.Record
	// Since is when this version of the record was first seen.
	Since time.Time
	// State is Record.State decoded. It is absent until it has been needed.
	State lifecycle.State

	// Seen is set once a read has found the object, and Gone once nothing is left to delete.
	Seen, Gone bool
	// Claimed is set until the claim in the record is released, which can be once the object is seen.
	Claimed bool
	// NewObject is set until the connection Secret is rid of an earlier object's keys.
	NewObject bool

	// validated is a digest of the last configuration that the provider accepted.
	validated string
	// deleteFailed is set if the last operation was a delete that failed. applied is the last generation of the spec that such a delete would have.
	deleteFailed bool
	applied      int64
}

// Reading is what a read of the recorded object gave.
type Reading struct {
	State    lifecycle.State
	Err      error
	Warnings []plugin.Diagnostic
}

// Action is what should happen to a resource.
type Action int

// The actions. Those from Create on come with an Operation.
const (
	// Blocked means that the report has a problem, or something to wait for.
	Blocked Action = iota
	UpToDate
	// Held is a change that is only shown, or an adoption that is refused.
	Held
	// Reassess means that the assessment must be stored before it can go on.
	Reassess
	// LetGo means that a deleted resource can go: it has no object, or its policies orphan that.
	LetGo
	Create
	Update
	// Replace deletes the object. The next assessment creates its successor.
	Replace
	// Delete deletes the object, or the one that a replacement has retired.
	Delete
)

// Assessment is what should happen to a resource, and why.
type Assessment struct {
	Action Action
	// Exists is set if Known.State is the external object. Drifted is set if that has changed
	// since it was last read, and Taken if it was adopted or recovered just now.
	Exists, Drifted, Taken bool
	// Unowned is set if the resource is to manage that object, and may not yet. Nothing of it is to be published.
	Unowned bool
	// Adopted is set if the resource begins to observe or to manage an object that it did not create.
	Adopted bool
	// CreateRefused is set if there is no object, and the policies or a lack of consent keep it so.
	CreateRefused bool
	// Plan is nil if none was made. For a change, Pending says why it is not done yet, and Summary shows it.
	Plan      *lifecycle.Plan
	Pending   xpv2.ConditionReason
	Summary   string
	Operation *Operation
	Report    status.Report

	// What has to be written before the action, in this order.

	// Acquisition is set if the resource begins to manage its object.
	Acquisition *Acquisition
	// ExternalName, if set, is for the annotation. It can wait until the resource is written anyway.
	ExternalName string
	// UsedAnswers can be removed. The record says that they are spent.
	UsedAnswers []string
	// ForProvider, if set, is what late initialization makes of spec.forProvider.
	ForProvider map[string]any
	// Release is the key of a claim to give up.
	Release string
	// Known has the record as it is now. Store is set if that must reach the cluster.
	Known Known
	Store bool
	// MakeWay asks for a pause before the create, in which another resource can take the name.
	MakeWay bool

	arguments arguments
	finder    finder.Finder
}

// Assess says what should happen to a resource. It changes neither the request nor what that points to.
func (k *Kind) Assess(ctx context.Context, r Request) *Assessment {
	s := newSubject(k, r)
	action, err := s.assess(ctx)
	if !slices.Equal(s.record.Spent, r.Known.Record.Spent) {
		s.out.Store = s.out.Store || r.Resource.RecordStored
	}
	if s.out.Action, s.out.finder = action, s.finder; err != nil {
		s.out.Operation = nil
		s.report.Note(err)
		s.validateAllTheSame(ctx, err)
	}
	// An error on the way to a question leaves it open.
	if s.asked != s.record.Question && (s.asked != record.NoQuestion || action != Blocked) {
		s.record.Ask(s.asked)
		s.out.Store = s.out.Store || r.Resource.RecordStored
	}
	// A deletion is held up only by what it has asked.
	if action != Reassess && (!s.deleting || s.asked != record.NoQuestion) {
		s.report.Note(annotation.UnusableAnswer(s.object, s.record))
	}
	return s.out
}

func (s *subject) assess(ctx context.Context) (Action, error) {
	if s.deleting && !s.request.Policies.Delete {
		if old := s.record.Retired; old != nil {
			s.report.WarnOnce(status.Left, fmt.Sprintf("The external resource %q, which was being replaced, was not deleted either.", old.ExternalName))
		}
		return LetGo, nil
	} else if s.kind.DataSource {
		return planner{s}.readDataSource(ctx)
	}
	if s.kind.Behaviour.NamedByMetadata && s.name == "" && s.record.State == nil && !s.deleting {
		s.name, s.out.ExternalName = s.object.GetName(), s.object.GetName()
	}
	s.readManifest(ctx, false)
	s.listen()
	if err := (adopter{locator{s}}).inherit(ctx); err != nil {
		return Blocked, err
	}
	if !s.request.Policies.manage() && s.record.State != nil {
		// A handover must not wait until the object can be read.
		s.record.Entitle(s.record.Title.Lapsed())
		s.out.Store = true
	}
	where, err := locator{s}.locate(ctx)
	if s.followName(ctx); where == found && err == nil {
		where, err = owner{s}.establish(ctx)
	}
	s.noteStaleName()
	if leaks := s.record.PossibleLeaks; leaks.Any() {
		s.report.Leaks("CreateFailedWithoutState", DescribeLeaks(leaks))
	}
	switch {
	case s.deleting && (where == notOwn || (where != notYetKnown && err == nil)):
		return because(status.CannotDelete)(deleter{planner{s}}.deleteResource(ctx, where))
	case where == notOwn:
		return Held, err
	case err != nil:
		return Blocked, err
	case where == notYetKnown:
		return Reassess, nil
	case where == provenAbsent:
		return because(status.CannotCreate)(planner{s}.create(ctx))
	}
	s.out.Exists, s.out.Store = true, true
	s.report.Set(readiness(s.record))
	return because(status.CannotUpdate)(planner{s}.converge(ctx))
}

func because(reason status.Reason) func(Action, error) (Action, error) {
	return func(action Action, err error) (Action, error) { return action, status.Because(reason, err) }
}
