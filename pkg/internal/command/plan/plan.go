// Package plan says what the controller would do if a set of manifests were applied.
//
// It merges each manifest with its live object, and forecasts the resources in the order of their
// references, each with what its targets will have. Start reading at Run.
package plan

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/planewright/planewright/pkg/internal/command/documents"
	"github.com/planewright/planewright/pkg/internal/command/forecast"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/reference"
)

// Request is what to plan.
type Request struct {
	Documents []documents.Document
	// Faults are those of reading the documents.
	Faults []documents.Fault
	// Namespace is for the manifests that give none.
	Namespace string
	// FieldManager is empty if it is to be found from each live object.
	FieldManager string
	// Prune may be nil. With PruneEverywhere it is not kept to Namespace and those of the manifests.
	Prune           labels.Selector
	PruneEverywhere bool
	Progress        io.Writer
}

// Result is a plan.
type Result struct {
	// Changes has each resource without an error, in the order of their references.
	Changes  []Change
	Errors   []Error
	Warnings []string
	// PassedOver counts the objects that are not this provider's.
	PassedOver int
}

// Change is what would happen to one resource.
type Change struct {
	APIVersion string
	readonly.Name
	ExternalName string
	Action       forecast.Action
	// Held says why the action would not be taken. It is empty if it would.
	Held   string
	Fields []Field
	// Cause is Drift if the controller would do the same without the manifests.
	Cause Cause
	Notes []string
}

// Field is the change of one field.
type Field struct {
	engine.FieldChange
	Cause Cause
}

// Cause says where a change comes from. Its values are printed.
type Cause string

// The causes.
const (
	Edit         Cause = "edit"
	Drift        Cause = "drift"
	EditAndDrift Cause = "edit and drift"
)

// Error is a fault of a file or a resource.
type Error struct {
	documents.Place
	// Resource is empty for what is no resource.
	Resource, Message string
}

// HasChanges reports whether anything would be done, or is held.
func (r Result) HasChanges() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Action != forecast.None })
}

// role is why a resource is planned.
type role int

const (
	inFiles role = iota
	pruned
	// bystander refers to one of the others, and is planned only if that changes.
	bystander
)

// item is one resource of a plan.
type item struct {
	readonly.Name
	role     role
	kind     *readonly.Kind
	document documents.Document
	// live is nil for a new resource. object is as the controller would get it, and nil if the manifest is refused.
	live   *unstructured.Unstructured
	object resource.Managed
	// errors are those of the manifest, which was refused or may be planned all the same.
	errors []Error
	needs  []need
	// stuck is set if it waits for itself, through others.
	stuck bool
	outcome
}

// outcome is what planning an item has given.
type outcome struct {
	planned  bool
	forecast forecast.Forecast
	change   Change
	// now is what references take from it once the manifests are applied, and eventually that once all that is
	// held has been allowed too. Each is nil where they take what the cluster shows.
	now, eventually *reference.Outputs
}

// planner is one run. Its items are filled in waves, and those of a wave only read what earlier waves have left.
type planner struct {
	Request
	*readonly.Provider
	// before is the cluster as it is, and after with the manifests applied.
	before, after *readonly.View
	items         []*item
	byName        map[readonly.Name]*item
	// publishers has the item that writes each connection Secret.
	publishers map[readonly.Name]*item
	// awaited has what other providers will make: their new resources, and those resources' connection Secrets.
	awaited map[readonly.Name]bool
	// unknownKinds have had their warning.
	unknownKinds map[schema.GroupKind]bool
	result       Result
}

// Run fails only if the context ends. Any other error is in the result.
func Run(ctx context.Context, provider *readonly.Provider, r Request) (Result, error) {
	p := &planner{
		Request: r, Provider: provider, before: provider.NewView(), after: provider.NewView(),
		byName: map[readonly.Name]*item{}, publishers: map[readonly.Name]*item{}, awaited: map[readonly.Name]bool{}, unknownKinds: map[schema.GroupKind]bool{},
	}
	for _, fault := range r.Faults {
		p.result.Errors = append(p.result.Errors, Error{Place: fault.Place, Message: fault.Message})
	}
	p.sortDocuments(ctx)
	readonly.Each(ctx, provider, p.items, p.admit)
	p.addPruned(ctx)
	progress := readonly.NewProgress(r.Progress, "Planning", len(p.items))
	p.addBystanders(ctx)
	readonly.Each(ctx, provider, p.items, p.prepare)
	p.findPublishers()
	readonly.Each(ctx, provider, p.items, p.findNeeds)
	p.checkRecords(ctx)

	ordered, early := waves(p.items)
	for _, wave := range ordered {
		p.planWave(ctx, wave, progress.Done)
	}
	// These were planned before some of their targets, which form a cycle with them.
	p.planWave(ctx, early, func() {})
	all := slices.Concat(ordered...)
	settleContests(all)
	p.collect(all)
	return p.result, context.Cause(ctx)
}

func (p *planner) add(it *item) {
	p.items, p.byName[it.Name] = append(p.items, it), it
}

func (p *planner) collect(items []*item) {
	for _, it := range items {
		p.result.Errors = append(p.result.Errors, it.errors...)
		for _, message := range it.forecast.Errors {
			p.result.Errors = append(p.result.Errors, it.errorsIn(message)...)
		}
		if isShown := it.role != bystander || it.change.Action != forecast.None; isShown && it.planned && len(it.errors)+len(it.forecast.Errors) == 0 {
			p.result.Changes = append(p.result.Changes, it.change)
		}
	}
	slices.SortStableFunc(p.result.Errors, func(a, b Error) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
}
