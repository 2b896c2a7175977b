// Package importer writes manifests for external resources that exist already.
//
// It reads each object, names it, finds the smallest manifest whose plan is empty, and turns
// values into references. Start reading at Run.
package importer

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/planewright/planewright/pkg/internal/command/readonly"
	"github.com/planewright/planewright/pkg/internal/command/tfstate"
	"github.com/planewright/planewright/pkg/internal/engine"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/ownership"
	"github.com/planewright/planewright/pkg/internal/reference"
)

// Request is what to import, and how.
type Request struct {
	State []tfstate.Instance
	// List has Terraform types, and Arguments those of their list calls.
	List      []string
	Arguments map[string]string

	// Out is a folder, and SecretsOut a file or empty.
	Out, SecretsOut string
	// Namespace is that of the Secrets, and of the resources unless they are ClusterScoped.
	Namespace     string
	ClusterScoped bool
	// Configs names the ProviderConfig of each provider alias. That of the empty one is the default.
	Configs  map[string]string
	Manage   bool
	Progress io.Writer
}

// Remark is something to say about an object.
type Remark struct{ Source, Message string }

// Result is what an import has done. All its text is masked.
type Result struct {
	Manifests int
	// Secrets counts those that the manifests need, written or not.
	Secrets                   int
	PassedOver, Notes, Errors []Remark
	// NotEmpty has the manifests whose plans are not.
	NotEmpty []Remark
	// Released has the addresses of the resources that Terraform can let go of.
	Released []string
}

// object is one external resource on its way to a manifest. Its fields are filled in this order.
type object struct {
	// source names it for people. instance is nil for one that a list call found by target.
	source   string
	instance *tfstate.Instance
	target   lifecycle.Target
	kind     *readonly.Kind
	engine   *engine.Kind
	config   configRef
	// configIsGuess is set for an alias that has no config of its own, and isInSameAccount if the state and a read show one account.
	configIsGuess, isInSameAccount bool

	state lifecycle.State
	// marked has the values that Terraform hides.
	marked       mask.Secrets
	externalName string
	holder       ownership.Holder
	outputs      reference.Outputs

	name string
	// hasNamesake is set if another object differs from it in nothing that shows, but for the ProviderConfig.
	hasNamesake bool

	forProvider map[string]any
	leaveAlone  []string
	inputs      *inputSecrets
	// carriesState is set if importing the external name would not give all of the state.
	carriesState bool

	// With a reason to pass it over, or a failure, it gets no manifest.
	passedOver string
	failure    error
	notes      []string
}

func (o *object) isLeftOut() bool { return o.passedOver != "" || o.failure != nil }

type importer struct {
	Request
	*readonly.Provider
	view *readonly.View
	// byType has the kinds of the scope by their Terraform types.
	byType map[string]*readonly.Kind
	// fixed says of each *kinds.Field that has been tried whether it forces a replacement.
	fixed sync.Map
	// withoutRecord is the memory of unrecorded.
	withoutRecord sync.Map
	// secrets has those of all the objects, and of the rest of the state.
	secrets secretIndex
}

// Run writes no file if it returns an error, unless that is an error of writing. What goes wrong with one object is in the result.
func Run(ctx context.Context, provider *readonly.Provider, r Request) (result Result, err error) {
	r.ClusterScoped = r.ClusterScoped || provider.Table.ClusterOnly
	im := &importer{Request: r, Provider: provider, view: provider.NewView()}
	if im.byType, err = im.kindsByType(); err != nil {
		return result, err
	}
	if err := im.checkAliases(); err != nil {
		return result, err
	}
	all, err := im.listed(ctx)
	if err != nil {
		return result, err
	}
	all = append(all, im.inState()...)
	objects := doubtGuesses(im.step(ctx, "Reading", all, im.read))
	im.secrets = indexSecrets(all)
	if err := im.name(ctx, objects); err != nil {
		return result, err
	}
	markNamesakes(objects)
	targets := newTargets(objects, im.Table.RootGroup, im.Config.Inherited)
	objects = im.step(ctx, "Describing", objects, func(ctx context.Context, o *object) error { return im.describe(ctx, o, targets) })
	if err := context.Cause(ctx); err != nil {
		return result, err
	}
	targets.link(objects)
	files, err := im.files(objects)
	if err == nil {
		err = im.write(files)
	}
	if err != nil {
		return result, err
	}
	return im.conclude(ctx, all, files)
}

// step works on the objects that are still in, and returns those that stay in.
func (im *importer) step(ctx context.Context, doing string, objects []*object, work func(context.Context, *object) error) []*object {
	objects = slices.DeleteFunc(slices.Clone(objects), (*object).isLeftOut)
	progress := readonly.NewProgress(im.Progress, doing, len(objects))
	readonly.Each(ctx, im.Provider, objects, func(ctx context.Context, o *object) {
		o.failure = work(ctx, o)
		progress.Done()
	})
	return slices.DeleteFunc(objects, (*object).isLeftOut)
}

func (im *importer) kindsByType() (map[string]*readonly.Kind, error) {
	byType := map[string]*readonly.Kind{}
	for _, kind := range im.Kinds {
		if kind.Namespaced == im.ClusterScoped {
			continue
		}
		def, err := kind.Engine()
		if err != nil {
			return nil, err
		} else if !def.DataSource {
			byType[def.TerraformType] = kind
		}
	}
	return byType, nil
}
