// Package reference resolves Ref, Refs and Selector fields by kind, at run time.
//
// A resolved value is never written into the spec. It is read again on every
// pass, so a reference follows a target that was replaced, and applying the same
// manifest again undoes nothing. Only a selector's choice is kept, in an annotation.
package reference

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/kinds"
)

// selectedAnnotation holds the names that each selector chose, as JSON.
const selectedAnnotation = "planewright.io/selected"

// errNoValue marks a target that is missing or has no value yet, which an optional reference tolerates.
var errNoValue = mask.Errorf("waiting for")

// Resolver resolves the references of one object in one pass.
type Resolver struct {
	Targets   Targets
	RootGroup string
	From      resource.Managed
	// Extractors may be nil.
	Extractors Extractors
	// NeedReady accepts only targets that are Ready. A create must wait for that;
	// an object that exists need not.
	NeedReady bool
	// Restoring waits for every target that is missing, since a backup may yet bring it.
	Restoring bool
	// Foreseen may be nil. It returns what a target will show once a plan is applied, or nil if that is what it shows now.
	Foreseen func(Target) *Outputs

	// Read lists, after resolving, the targets that were read.
	Read []Target
	// Used has the values that were taken from each.
	Used     map[Target][]string
	selected map[string][]string
}

// Resolve returns the values that a reference stands for.
func (r *Resolver) Resolve(ctx context.Context, ref codec.Reference) ([]any, error) {
	kind := schema.GroupVersionKind{
		Group:   kinds.APIGroup(r.RootGroup, ref.Target.Group, r.From.GetNamespace() != ""),
		Version: ref.Target.Version, Kind: ref.Target.Kind,
	}
	if kind.Kind == "" {
		return nil, mask.Errorf("this provider cannot resolve the reference: give the value itself")
	}
	if r.From.GetNamespace() != "" {
		kind.Version = cmp.Or(ref.Target.NamespacedVersion, kind.Version)
	}
	if ref.Selector != nil {
		found, err := r.selectValues(ctx, kind, ref)
		if r.mayGoWithout(err) && ref.Selector.Policy.IsResolutionPolicyOptional() {
			return nil, nil
		}
		return found, err
	}
	var found []any
	for _, name := range ref.Names {
		target, err := r.get(ctx, kind, client.ObjectKey{Namespace: r.namespace(name.Namespace), Name: name.Name})
		var value any
		if err == nil {
			value, err = r.value(target, kind, ref.Target)
		}
		if err == nil {
			found = append(found, value)
		} else if !r.mayGoWithout(err) || !name.Policy.IsResolutionPolicyOptional() {
			return nil, err
		}
	}
	return found, nil
}

func (r *Resolver) mayGoWithout(err error) bool { return errors.Is(err, errNoValue) && !r.Restoring }

func (r *Resolver) namespace(given string) string {
	if r.From.GetNamespace() == "" {
		return ""
	}
	return cmp.Or(given, r.From.GetNamespace())
}

func (r *Resolver) get(ctx context.Context, kind schema.GroupVersionKind, key client.ObjectKey) (client.Object, error) {
	r.Read = append(r.Read, Target{kind.GroupKind(), key})
	switch found, err := r.Targets.get(ctx, kind, key); {
	case errors.Is(err, errNotInstalled):
		return nil, mask.Errorf("%w %s %q, %w", errNoValue, kind.GroupKind(), key.Name, err)
	case err != nil:
		return nil, fmt.Errorf("reading %s %q: %w", kind.Kind, key.Name, err)
	case found == nil:
		return nil, mask.Errorf("%w %s %q, which does not exist", errNoValue, kind.Kind, key.Name)
	default:
		return found, nil
	}
}

func (r *Resolver) value(target client.Object, kind schema.GroupVersionKind, by kinds.Reference) (any, error) {
	value, err := r.valueAt(target, kind, by)
	if err != nil {
		return nil, err
	} else if r.Used == nil {
		r.Used = map[Target][]string{}
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		used := Target{kind.GroupKind(), client.ObjectKeyFromObject(target)}
		r.Used[used] = append(r.Used[used], fmt.Sprint(item))
	}
	return value, nil
}

func (r *Resolver) valueAt(target client.Object, kind schema.GroupVersionKind, by kinds.Reference) (_ any, err error) {
	path := by.Path
	var shown *Outputs
	if r.Foreseen != nil {
		shown = r.Foreseen(Target{kind.GroupKind(), client.ObjectKeyFromObject(target)})
	}
	if shown == nil {
		if r.NeedReady && manifest.ConditionsOf(target).GetCondition(xpv2.TypeReady).Status != corev1.ConditionTrue {
			return nil, mask.Errorf("%w %s %q to be ready", errNoValue, kind.Kind, target.GetName())
		}
		if shown = (&Outputs{Name: annotation.CurrentName(target)}); path != "" || by.Extractor != "" {
			if shown.AtProvider, err = manifest.AtProvider.Get(target); err != nil {
				return nil, err
			}
		}
	}
	switch value, err := shown.Take(by, r.Extractors, target); {
	case value != nil || err != nil:
		return value, err
	case by.Extractor != "":
		return nil, mask.Errorf("%w %s %q to have the value that %s reads", errNoValue, kind.Kind, target.GetName(), by.Extractor)
	case path == "":
		return nil, mask.Errorf("%w %s %q to have an external name", errNoValue, kind.Kind, target.GetName())
	default:
		return nil, mask.Errorf("%w %s %q to have status.atProvider.%s", errNoValue, kind.Kind, target.GetName(), path)
	}
}

// selectValues keeps to an earlier choice for as long as all of it exists.
func (r *Resolver) selectValues(ctx context.Context, kind schema.GroupVersionKind, ref codec.Reference) ([]any, error) {
	selector, err := json.Marshal(ref.Selector)
	if err != nil {
		return nil, err
	}
	// Inside a set a selector has no position, so its content identifies it.
	key := fmt.Sprintf("%s-%.4x", ref.Target.Selector, sha256.Sum256(append(selector, kind.GroupKind().String()...)))
	if r.selected == nil {
		r.selected = map[string][]string{}
	}
	var earlier map[string][]string
	_ = json.Unmarshal([]byte(r.From.GetAnnotations()[selectedAnnotation]), &earlier) // A damaged annotation means choosing again.
	always := ref.Selector.Policy.IsResolvePolicyAlways()
	var targets []client.Object
	if !always && len(earlier[key]) > 0 {
		r.selected[key] = earlier[key]
		if targets, err = r.getAll(ctx, kind, r.namespace(ref.Selector.Namespace), earlier[key]); err != nil && !r.mayGoWithout(err) {
			return nil, err
		}
	}
	if len(targets) == 0 {
		if targets, err = r.matching(ctx, kind, ref); err != nil {
			return nil, err
		}
	}
	found, names := make([]any, len(targets)), make([]string, len(targets))
	for i, target := range targets {
		if found[i], err = r.value(target, kind, ref.Target); err != nil {
			return nil, err
		}
		names[i] = target.GetName()
	}
	if !always {
		r.selected[key] = names
	}
	return found, nil
}

func (r *Resolver) getAll(ctx context.Context, kind schema.GroupVersionKind, namespace string, names []string) ([]client.Object, error) {
	targets := make([]client.Object, len(names))
	for i, name := range names {
		var err error
		if targets[i], err = r.get(ctx, kind, client.ObjectKey{Namespace: namespace, Name: name}); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// matching returns the selector's matches by name: all of them for a list or set, else the first.
func (r *Resolver) matching(ctx context.Context, kind schema.GroupVersionKind, ref codec.Reference) ([]client.Object, error) {
	namespace := r.namespace(ref.Selector.Namespace)
	r.Read = append(r.Read, Target{Kind: kind.GroupKind(), Key: client.ObjectKey{Namespace: namespace}})
	var controller types.UID
	if owner := metav1.GetControllerOfNoCopy(r.From); owner != nil && ptr.Deref(ref.Selector.MatchControllerRef, false) {
		controller = owner.UID
	}
	targets, err := r.Targets.list(ctx, kind, namespace, ref.Selector.MatchLabels, controller)
	if errors.Is(err, errNotInstalled) {
		return nil, fmt.Errorf("%w a %s, %w", errNoValue, kind.GroupKind(), err)
	} else if err != nil {
		return nil, fmt.Errorf("listing %s: %w", kind.Kind, err)
	}
	targets = slices.DeleteFunc(targets, func(target client.Object) bool {
		foreign := ptr.Deref(ref.Selector.MatchControllerRef, false) && !meta.HaveSameController(r.From, target)
		return foreign || meta.WasDeleted(target) || target.GetUID() == r.From.GetUID()
	})
	if len(targets) == 0 {
		return nil, mask.Errorf("%w a %s that matches the selector", errNoValue, kind.Kind)
	}
	slices.SortFunc(targets, func(a, b client.Object) int { return cmp.Compare(a.GetName(), b.GetName()) })
	if !ref.Many {
		targets = targets[:1]
	}
	return targets, nil
}

// KeepChoices notes on the object what its selectors chose.
func (r *Resolver) KeepChoices() {
	if len(r.selected) == 0 {
		meta.RemoveAnnotations(r.From, selectedAnnotation)
		return
	}
	choices, _ := json.Marshal(r.selected) //nolint:errchkjson // Strings always marshal.
	meta.AddAnnotations(r.From, map[string]string{selectedAnnotation: string(choices)})
}
