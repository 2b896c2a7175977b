package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/planewright/planewright/pkg/internal/annotation"
	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/tfstate"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/hook"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// describe decides an object's arguments, and whether its state has to come along.
func (im *importer) describe(ctx context.Context, o *object, targets *targets) error {
	login, release, err := im.logIn(ctx, o, hook.Values(o.state.Value))
	if err != nil {
		return err
	}
	defer release()
	whole, t := im.arguments(o), &trials{importer: im, object: o, login: login, state: o.state}
	s := search{
		fields: o.engine.Fields, whole: whole, kept: slices.Concat(im.neededToLogIn(o), elsewhere(o, login), targets.configured(o, whole)),
		try:     func(forProvider map[string]any) trial { return t.try(ctx, forProvider) },
		created: func(forProvider map[string]any, top *kinds.Field) string { return t.created(ctx, forProvider, top) },
		isFixed: func(forProvider map[string]any, top *kinds.Field) bool { return t.isFixed(ctx, forProvider, top) },
	}
	if o.forProvider = s.smallest(); s.result.failed {
		return t.lastErr
	}
	// A computed argument that is left out keeps its value anyway.
	o.leaveAlone = slices.DeleteFunc(o.leaveAlone, func(path string) bool {
		name := path[:strings.IndexAny(path+".", ".[")]
		return o.forProvider[name] == nil && slices.ContainsFunc(o.engine.Fields, func(f *kinds.Field) bool { return f.JSON == name && f.Schema.Computed })
	})
	for _, path := range o.leaveAlone {
		o.notes = append(o.notes, fmt.Sprintf("%s holds a secret, and takes none from a Secret. It is left out of the manifest, and keeps its value.", path))
	}
	o.carriesState = t.needsState(ctx, s.result)
	return nil
}

// elsewhere returns the arguments, such as a region, without which the object would be looked for in another place.
func elsewhere(o *object, login engine.Login) (names []string) {
	for name, place := range o.holder.Scope {
		if f := o.engine.Fields.Named(name); f != nil && o.engine.Provider.Fields.Named(name) != nil && values.Text(login.Settings, name) != place {
			names = append(names, f.JSON)
		}
	}
	return names
}

// arguments returns all that the state has of forProvider, with no secret in it.
func (im *importer) arguments(o *object) map[string]any {
	fields, state := o.engine.Fields, o.state.Value
	o.inputs = &inputSecrets{name: o.secretName, byName: map[string]map[string][]byte{}, uses: map[string]int{}}
	if im.ClusterScoped {
		o.inputs.namespace = im.Namespace
	}
	whole := codec.Encoder{View: kinds.ForProvider, Refer: o.inputs.refer}.Encode(fields, state)
	withholdAll := func(paths []tfstate.Path) {
		for _, path := range paths {
			if name := withhold(fields, whole, path); name != "" {
				o.leaveAlone = append(o.leaveAlone, name)
			}
		}
	}
	marks, unclear := o.marks()
	withholdAll(marks)
	// A secret may be where nothing marks it: the provider has copied it, its item has moved, or the configuration has it twice.
	own := slices.Concat(codec.SecretsIn(fields, state), o.marked).Except(requiredTexts(fields, state))
	withholdAll(showing(fields, whole, nil, func(text string) bool { return own.Within(text) || im.secrets.within(text) }))
	for _, set := range unclear {
		if whole[set] != nil {
			o.notes = append(o.notes, fmt.Sprintf("Terraform marks all of %s as sensitive. Its secret arguments are in a Secret: check that the manifest shows no other secret.", set))
		}
	}
	slices.Sort(o.leaveAlone)
	return whole
}

func (im *importer) annotated(o *object, forProvider map[string]any) *unstructured.Unstructured {
	u, annotations := im.draft(o, forProvider), map[string]string{}
	if o.externalName != "" {
		annotations[annotation.ExternalName] = o.externalName
	}
	if len(o.leaveAlone) > 0 {
		annotations[annotation.LeaveAlone] = strings.Join(o.leaveAlone, ", ")
	}
	if o.hasNamesake {
		annotations[annotation.OtherAccount] = "true"
	}
	if o.carriesState {
		annotations[annotation.ImportedState] = strings.TrimPrefix(o.inputs.namespace+"/"+o.secretName("state"), "/")
	}
	u.SetAnnotations(annotations)
	return u
}
