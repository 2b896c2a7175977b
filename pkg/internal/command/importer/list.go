package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/store"
	"github.com/planewright/planewright/pkg/schema"
)

// listed asks the list call of each type for its objects.
func (im *importer) listed(ctx context.Context) (objects []*object, _ error) {
	var lists map[string]*schema.Shape
	unused, arguments := maps.Clone(im.Arguments), map[string]any{}
	for name, text := range im.Arguments {
		arguments[name] = text
	}
	var calls []func() error
	for _, name := range slices.Compact(slices.Sorted(slices.Values(im.List))) {
		like := object{kind: im.byType[name]}
		if like.config, _ = im.configOf(""); like.kind == nil {
			return nil, im.noSuchType(name)
		}
		like.engine, _ = like.kind.Engine() // byType was made from it.
		login, release, err := im.logIn(ctx, &like, arguments)
		if err != nil {
			return nil, err
		}
		defer release()
		if lists == nil {
			whole, err := login.Instance.Schema(ctx)
			if err != nil {
				return nil, fmt.Errorf("reading the Terraform provider's schema: %w", err)
			}
			lists = whole.Lists
		}
		if lists[name] == nil {
			return nil, im.cannotList(name, lists)
		}
		query, err := queryOf(lists[name], im.Arguments)
		if err != nil {
			return nil, fmt.Errorf("--list %s: %w", name, err)
		}
		maps.DeleteFunc(unused, func(argument, _ string) bool { return lists[name].Field(argument) != nil })
		calls = append(calls, func() error {
			fmt.Fprintf(im.Progress, "Listing %s...\n", name)
			targets, err := like.engine.Resource(login.Instance, nil).List(ctx, lists[name], query)
			for _, target := range targets {
				o := like
				o.target, o.source = target, name+" "+codec.Text(codec.Plain(target.Identity))
				objects = append(objects, &o)
			}
			if err != nil {
				return fmt.Errorf("listing %s: %w", name, (&status.Report{Secrets: login.Secrets}).Explain(err))
			}
			return nil
		})
	}
	for argument := range unused {
		return nil, fmt.Errorf("--arg %s: no list call of these types has that argument. They have: %s", argument, argumentsOf(lists, im.List))
	}
	for _, call := range calls {
		if err := call(); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(objects, func(a, b *object) int { return strings.Compare(a.source, b.source) })
	return slices.CompactFunc(objects, func(a, b *object) bool { return a.source == b.source }), nil
}

// queryOf reads each argument that a list call has: a string as it is, and anything else as JSON.
func queryOf(shape *schema.Shape, arguments map[string]string) (cty.Value, error) {
	query := map[string]cty.Value{}
	for _, f := range shape.Fields {
		query[f.Name] = cty.NullVal(f.Type())
		if text, isGiven := arguments[f.Name]; isGiven {
			var err error
			if query[f.Name], err = codec.DecodeEntry(f, []byte(text)); err != nil {
				return cty.NilVal, fmt.Errorf("--arg %s: %w", f.Name, err)
			}
		}
	}
	return cty.ObjectVal(query), nil
}

func argumentsOf(lists map[string]*schema.Shape, types []string) string {
	names := map[string]bool{}
	for _, name := range types {
		for _, f := range lists[name].Fields {
			names[f.Name] = true
		}
	}
	return listOr("none", slices.Sorted(maps.Keys(names)))
}

func (im *importer) noSuchType(name string) error {
	for _, terraformType := range slices.Sorted(maps.Keys(im.byType)) {
		if strings.EqualFold(im.byType[terraformType].Kind, name) {
			return fmt.Errorf("--list %s: give the Terraform type, such as %s", name, terraformType)
		}
	}
	return fmt.Errorf("--list %s: this provider has no kind for that Terraform type", name)
}

func (im *importer) cannotList(name string, lists map[string]*schema.Shape) error {
	can := slices.DeleteFunc(slices.Sorted(maps.Keys(lists)), func(other string) bool { return im.byType[other] == nil })
	return fmt.Errorf("%s cannot be listed, since the Terraform provider has no list call for it. Import it from a state, or adopt it by its external name. The types that can be listed: %s",
		name, listOr("none", can))
}

func listOr(none string, names []string) string {
	if len(names) == 0 {
		return none
	}
	return strings.Join(names, ", ")
}

// leaveToManager passes over an object that a live resource manages.
func (im *importer) leaveToManager(ctx context.Context, o *object) error {
	holders, err := im.Records.Slot(o.kind.GroupKind(), client.ObjectKey{}).Holders(ctx, o.holder.Key)
	for _, holder := range holders {
		var name readonly.Name
		name.Kind, name.Key = store.ResourceOf(holder.Resource)
		// One that may not be read is taken to be there.
		if live, err := im.Cluster.Get(name); ownership.Compare(o.holder, holder) != ownership.Different && (live != nil || err != nil) {
			o.passedOver = name.String() + " manages it"
		}
	}
	for _, live := range im.unrecorded(ctx, o.kind)[o.externalName] {
		// Under another ProviderConfig, the same name may be that of another account's object.
		config, _, _ := unstructured.NestedString(live.Object, "spec", "providerConfigRef", "name")
		if config == o.config.Name && len(ownership.Differences(o.holder.Scope, annotation.TraceOf(live).Scope)) == 0 {
			o.passedOver = fmt.Sprintf("%s has it, and no record in the namespace %s", readonly.NameOf(live), im.RecordNamespace)
		}
	}
	return err
}

// unrecorded returns, by external name, the live resources of a kind that have no record to go by: another provider's, or all under a wrong --record-namespace.
func (im *importer) unrecorded(ctx context.Context, kind *readonly.Kind) map[string][]*unstructured.Unstructured {
	find, _ := im.withoutRecord.LoadOrStore(kind, sync.OnceValue(func() map[string][]*unstructured.Unstructured {
		found := map[string][]*unstructured.Unstructured{}
		for _, scope := range []*readonly.Kind{kind, kind.Twin} {
			if scope == nil {
				continue
			}
			all, _ := im.Cluster.List(scope.GroupKind(), "") // What may not be read is known from the records alone.
			for key, live := range all {
				if known, _, _ := im.Records.Slot(scope.GroupKind(), key).Load(ctx); known == nil && live.GetFinalizers() != nil {
					found[annotation.CurrentName(live)] = append(found[annotation.CurrentName(live)], live)
				}
			}
		}
		return found
	}))
	return find.(func() map[string][]*unstructured.Unstructured)() //nolint:forcetypeassert // Nothing else is stored.
}
