package sandbox

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

type sdkFields = map[string]*schema.Schema

func sdkProvider(s *session) *schema.Provider {
	p := &schema.Provider{
		Schema: sdkFields{
			"endpoint": {Type: schema.TypeString, Optional: true},
			"token":    {Type: schema.TypeString, Optional: true, Sensitive: true},
			"region":   {Type: schema.TypeString, Optional: true},
		},
		ConfigureContextFunc: func(ctx context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			said := diag.FromErr(s.login(ctx, d.Get("endpoint").(string), d.Get("token").(string), d.Get("region").(string)))
			if d.Get("region") == "old" {
				said = append(said, diag.Diagnostic{Severity: diag.Warning, Summary: "This region is closing"})
			}
			return s, said
		},
		ResourcesMap:   map[string]*schema.Resource{logType: regionalLog()},
		DataSourcesMap: dataSources(),
	}
	for _, r := range []*sdkResource{bucket(), bucketPolicy(), network(), gateway(), server(), ticket(), image(), flag(), queue()} {
		p.ResourcesMap[r.typ] = r.complete()
	}
	return p
}

// sdkResource keeps its arguments in the cloud under their own names.
type sdkResource struct {
	schema.Resource
	typ string
	// id gives the ID of a new object. Without it the cloud assigns one.
	id func(*session, *schema.ResourceData) string
	// identity is the one attribute of the resource's identity, which equals the ID.
	identity   string
	noImporter bool
	// overwrites makes a create replace the fields of an object that has the ID.
	overwrites bool
	// unreadable arguments are sent and never read back.
	unreadable []string
	// stored changes the fields as the service would before it stores them.
	stored func(cloud.Fields)
	// arguments are what it sends. Like a real provider's, they do not follow upjet's edits of the schema.
	arguments []string
}

func byName(_ *session, d *schema.ResourceData) string { return d.Get("name").(string) }

func (r *sdkResource) complete() *schema.Resource {
	for name, s := range r.Schema {
		if s.Optional || s.Required {
			r.arguments = append(r.arguments, name)
		}
	}
	r.Schema["url"] = &schema.Schema{Type: schema.TypeString, Computed: true, Description: "Where the object can be reached."}
	r.CreateContext, r.ReadContext, r.UpdateContext, r.DeleteContext = r.create, r.read, r.update, r.delete
	if !r.noImporter {
		r.Importer = &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext}
	}
	if r.identity != "" {
		r.Importer.StateContext = schema.ImportStatePassthroughWithIdentity(r.identity)
		r.Identity = &schema.ResourceIdentity{SchemaFunc: func() sdkFields {
			return sdkFields{r.identity: {Type: schema.TypeString, RequiredForImport: true}}
		}}
	}
	return &r.Resource
}

// create reads the object afterwards, as most SDKv2 resources do, and so returns
// no state if that read misses.
func (r *sdkResource) create(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	s, id := meta.(*session), ""
	if r.id != nil {
		id = r.id(s, d)
	}
	reply, err := s.Do(ctx, cloud.Create, r.typ, id, r.fields(d))
	if err != nil && r.overwrites && strings.Contains(err.Error(), "already exists") {
		reply, err = s.Do(ctx, cloud.Update, r.typ, id, r.fields(d))
	}
	if reply.Object.ID != "" {
		d.SetId(reply.Object.ID)
		err = errors.Join(err, r.setIdentity(d))
	}
	if err != nil {
		return sdkDiagnostics(reply, err)
	}
	return append(sdkDiagnostics(reply, nil), r.read(ctx, d, meta)...)
}

func (r *sdkResource) read(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	reply, err := meta.(*session).Do(ctx, cloud.Read, r.typ, d.Id(), nil)
	switch {
	case err != nil:
	case reply.NotFound:
		d.SetId("")
	default:
		err = errors.Join(r.setFields(d, reply.Object), r.setIdentity(d))
	}
	return sdkDiagnostics(reply, err)
}

func (r *sdkResource) update(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	reply, err := meta.(*session).Do(ctx, cloud.Update, r.typ, d.Id(), r.fields(d))
	if err != nil {
		d.Partial(true)
		return sdkDiagnostics(reply, err)
	}
	return sdkDiagnostics(reply, errors.Join(r.setFields(d, reply.Object), r.setIdentity(d)))
}

func (r *sdkResource) delete(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	return sdkDiagnostics(meta.(*session).Do(ctx, cloud.Delete, r.typ, d.Id(), nil))
}

func (r *sdkResource) fields(d *schema.ResourceData) cloud.Fields {
	fields := cloud.Fields{}
	for _, name := range r.arguments {
		fields[name] = withoutSets(d.Get(name))
	}
	if r.stored != nil {
		r.stored(fields)
	}
	return fields
}

func (r *sdkResource) setFields(d *schema.ResourceData, o cloud.Object) error {
	o.Fields["url"] = url(o)
	for name, s := range r.Schema {
		if slices.Contains(r.unreadable, name) {
			continue
		}
		value, ok := o.Fields[name]
		if !ok {
			value = s.Default
		}
		if err := d.Set(name, value); err != nil {
			return err
		}
	}
	return nil
}

func (r *sdkResource) setIdentity(d *schema.ResourceData) error {
	if r.identity == "" {
		return nil
	}
	identity, err := d.Identity()
	if err != nil {
		return err
	}
	return identity.Set(r.identity, d.Id())
}

func withoutSets(v any) any {
	switch v := v.(type) {
	case *schema.Set:
		return withoutSets(v.List())
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = withoutSets(item)
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for name, member := range v {
			members[name] = withoutSets(member)
		}
		return members
	}
	return v
}

func sdkDiagnostics(reply cloud.Reply, err error) diag.Diagnostics {
	diagnostics := diag.FromErr(err)
	if reply.Warning != "" {
		diagnostics = append(diagnostics, diag.Diagnostic{Severity: diag.Warning, Summary: reply.Warning})
	}
	return diagnostics
}
