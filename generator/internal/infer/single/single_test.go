package single_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	declared "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/generator/internal/infer/single"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/plugin/framework"
	"github.com/planewright/planewright/pkg/schema"
)

// singles lists the blocks of at most one item, as they come back from the schema's JSON.
func singles(t *testing.T, s *schema.Provider) (paths []string) {
	t.Helper()
	var file bytes.Buffer
	testbed.Must(t, schema.WriteJSON(&file, s))
	s, err := schema.ReadJSON(&file, "")
	testbed.Must(t, err)
	var walk func(at string, object *schema.Shape)
	walk = func(at string, object *schema.Shape) {
		for _, f := range object.Fields {
			if f.MaxItems == 1 {
				paths = append(paths, at+"."+f.Name)
			}
			walk(at+"."+f.Name, f.Shape.Innermost())
		}
	}
	for name, r := range s.Resources {
		walk(name, r.Body)
	}
	slices.Sort(paths)
	return paths
}

func marked(t *testing.T, start plugin.Factory) []string {
	t.Helper()
	p, err := start(t.Context())
	testbed.Must(t, err)
	defer p.Close()
	s, err := p.Schema(t.Context())
	testbed.Must(t, err)
	testbed.Must(t, single.Mark(t.Context(), p, s))
	return singles(t, s)
}

func TestARealProvidersValidatorsAreRead(t *testing.T) {
	got := marked(t, plugin.Binary(testbed.Plugin(t, "tls")))
	if want := []string{"tls_cert_request.subject", "tls_self_signed_cert.subject"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// rule refuses more than most items in the given words. With a rival, it does so only beside that block.
type rule struct {
	most  int
	words string
	rival string
}

func (r rule) Description(context.Context) string         { return r.words }
func (r rule) MarkdownDescription(context.Context) string { return r.words }

func (r rule) ValidateList(ctx context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	var rival types.List
	if r.rival != "" {
		req.Config.GetAttribute(ctx, path.Root(r.rival), &rival)
	}
	if n := len(req.ConfigValue.Elements()); n > r.most && (r.rival == "" || len(rival.Elements()) > 0) {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid", fmt.Sprintf("Attribute %s list %s, got: %d", req.Path, r.words, n))
	}
}

func (r rule) ValidateSet(_ context.Context, req validator.SetRequest, resp *validator.SetResponse) {
	if n := len(req.ConfigValue.Elements()); n > r.most {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid", fmt.Sprintf("Attribute %s set %s, got: %d", req.Path, r.words, n))
	}
}

type blocks = map[string]declared.Block

func item(inside blocks) declared.NestedBlockObject {
	return declared.NestedBlockObject{Blocks: inside, Attributes: map[string]declared.Attribute{"note": declared.StringAttribute{Optional: true}}}
}

func list(inside blocks, rules ...validator.List) declared.Block {
	return declared.ListNestedBlock{NestedObject: item(inside), Validators: rules}
}

func set(inside blocks, rules ...validator.Set) declared.Block {
	return declared.SetNestedBlock{NestedObject: item(inside), Validators: rules}
}

// oneResource is a provider on the framework. What it does not implement must not be called.
type oneResource struct {
	provider.Provider
	blocks blocks
}

func (oneResource) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {}
func (oneResource) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)       {}
func (oneResource) DataSources(context.Context) []func() datasource.DataSource                     { return nil }
func (p oneResource) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return thing{blocks: p.blocks} }}
}

type thing struct {
	resource.Resource
	blocks blocks
}

func (thing) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "x"
}

func (r thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = declared.Schema{Blocks: r.blocks}
}

func TestOnlyBlocksThatRefuseASecondItemAreMarked(t *testing.T) {
	one := rule{most: 1, words: "must contain at most 1 elements"}
	deep := func(levels int) blocks {
		var inside blocks
		for range levels {
			inside = blocks{"a": list(inside, one)}
		}
		return inside
	}
	for name, c := range map[string]struct {
		blocks blocks
		want   string
	}{
		"a list and a set": {blocks{"a": list(nil, one), "b": set(nil, one), "c": list(nil), "d": set(nil)}, "x.a x.b"},
		"exactly one":      {blocks{"a": list(nil, rule{most: 1, words: "must contain at least 1 elements and at most 1 elements"})}, "x.a"},
		"other limits": {blocks{
			"a": list(nil, rule{words: "must contain at least 3 elements and at most 10 elements"}),
			"b": list(nil, rule{words: "must contain at most 1 elements unless the mode is many"}),
		}, ""},
		"inside a refused block": {deep(3), "x.a x.a.a x.a.a.a"},
		"inside sets":            {blocks{"a": set(blocks{"b": set(blocks{"c": list(nil, one)}), "d": set(nil, one)})}, "x.a.b.c x.a.d"},
		"inside a single block":  {blocks{"a": declared.SingleNestedBlock{Blocks: deep(1)}}, "x.a.a"},
		"inside a block that excludes another": {blocks{
			"a": list(deep(1), rule{words: "conflicts with b", rival: "b"}),
			"b": list(blocks{"inner": list(nil, one)}),
		}, "x.a.a x.b.inner"},
	} {
		t.Run(name, func(t *testing.T) {
			got := marked(t, framework.Factory(func() provider.Provider { return oneResource{blocks: c.blocks} }))
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

// fake refuses a second item in every block named a, except that it has a fault with one resource.
type fake struct {
	plugin.Provider
	faulty string
	fault  func(context.Context, *fake) error
	broken atomic.Bool
	calls  atomic.Int64
}

func (p *fake) Broken() bool { return p.broken.Load() }

func (p *fake) Validate(ctx context.Context, t plugin.Type, _ cty.Value) error {
	p.calls.Add(1)
	if t.Name == p.faulty {
		return p.fault(ctx, p)
	}
	return plugin.Diagnostics{{Detail: "Attribute a list must contain at most 1 elements, got: 2"}}
}

func block(name string, inside ...*schema.Field) *schema.Field {
	return &schema.Field{Name: name, Form: schema.Block, Optional: true, Shape: &schema.Shape{Kind: schema.List, Elem: schema.NewObject(inside...)}}
}

func TestWhatWasLearnedOutlivesAFault(t *testing.T) {
	for name, c := range map[string]struct {
		fault func(context.Context, *fake) error
		want  int
	}{
		"it fails": {func(context.Context, *fake) error { return errors.New("failed") }, 29},
		"it dies":  {func(_ context.Context, p *fake) error { p.broken.Store(true); return errors.New("died") }, 16},
		"it hangs": {func(ctx context.Context, _ *fake) error { <-ctx.Done(); return ctx.Err() }, 16},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &schema.Provider{Config: schema.NewObject(), Resources: map[string]*schema.Resource{}}
				for i := range 30 {
					s.Resources[fmt.Sprintf("x_%02d", i)] = &schema.Resource{Body: schema.NewObject(block("a"))}
				}
				err := single.Mark(t.Context(), &fake{faulty: "x_20", fault: c.fault}, s)
				if err == nil || !strings.Contains(err.Error(), "x_20") {
					t.Errorf("the error does not name the resource: %v", err)
				}
				if got := singles(t, s); len(got) != c.want {
					t.Errorf("got %v, want %d of them", got, c.want)
				}
			})
		})
	}
}

func TestTheQuestionsAreBounded(t *testing.T) {
	limited, deep := block("b"), block("a")
	limited.MaxItems = 3
	for range 50 {
		deep = block("a", deep)
	}
	var many []*schema.Field
	for i := range 3000 {
		many = append(many, &schema.Field{Name: fmt.Sprint("f", i), Optional: true, Shape: &schema.Shape{}})
	}
	for name, c := range map[string]struct {
		fields []*schema.Field
		calls  int64
	}{
		"SDKv2's id":    {[]*schema.Field{block("a"), {Name: "id", Optional: true, Computed: true, Shape: &schema.Shape{}}}, 0},
		"SDKv2's limit": {[]*schema.Field{block("a"), limited}, 0},
		"huge":          {[]*schema.Field{block("a", many...)}, 0},
		"deep":          {[]*schema.Field{deep}, 10},
	} {
		p := &fake{}
		testbed.Must(t, single.Mark(t.Context(), p, &schema.Provider{Resources: map[string]*schema.Resource{"x": {Body: schema.NewObject(c.fields...)}}}))
		if got := p.calls.Load(); got != c.calls {
			t.Errorf("%s: %d validations, want %d", name, got, c.calls)
		}
	}
}
