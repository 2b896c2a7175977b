package sandbox

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

func dataSources() map[string]*schema.Resource {
	return map[string]*schema.Resource{
		"sandbox_network":  findOne("sandbox_network", "cidr"),
		"sandbox_gateway":  findOne("sandbox_gateway", "description"),
		"sandbox_networks": findAll("sandbox_network"),
	}
}

// findOne fails unless exactly one object has the name and tags.
func findOne(typ, output string) *schema.Resource {
	return &schema.Resource{
		Schema: sdkFields{
			"name": sdkText(),
			"tags": sdkStrings(schema.TypeMap),
			"url":  {Type: schema.TypeString, Computed: true},
			output: {Type: schema.TypeString, Computed: true},
		},
		ReadContext: func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			found, err := meta.(*session).search(ctx, typ, d.Get("name").(string), d.Get("tags").(map[string]any))
			switch {
			case err != nil:
				return diag.FromErr(err)
			case len(found) == 0:
				return diag.Errorf("no %s matches", typ)
			case len(found) > 1:
				return diag.Errorf("%d of %s match", len(found), typ)
			}
			d.SetId(found[0].ID)
			return diag.FromErr(errors.Join(d.Set("url", url(found[0])), d.Set(output, found[0].Fields[output])))
		},
	}
}

func findAll(typ string) *schema.Resource {
	return &schema.Resource{
		Schema: sdkFields{
			"name": sdkText(),
			"tags": sdkStrings(schema.TypeMap),
			"ids":  {Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}},
		},
		ReadContext: func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			s := meta.(*session)
			found, err := s.search(ctx, typ, d.Get("name").(string), d.Get("tags").(map[string]any))
			if err != nil {
				return diag.FromErr(err)
			}
			ids := make([]string, len(found))
			for i, o := range found {
				ids[i] = o.ID
			}
			d.SetId(s.region)
			return diag.FromErr(d.Set("ids", ids))
		},
	}
}

// search lists the objects that have the name, unless it is empty, and the tags.
func (s *session) search(ctx context.Context, typ, name string, tags cloud.Fields) ([]cloud.Object, error) {
	reply, err := s.Do(ctx, cloud.List, typ, "", nil)
	var found []cloud.Object
	for _, o := range reply.Objects {
		matches := name == "" || o.Name() == name
		for key, value := range tags {
			matches = matches && o.Fields.Map("tags")[key] == value
		}
		if matches {
			found = append(found, o)
		}
	}
	return found, err
}
