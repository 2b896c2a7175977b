package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

const logType = "sandbox_log"

// regionalLog behaves like a resource of the aws provider since version 6. Its ID is its
// name, which can exist once in each region of each account. The cloud knows it as region/name.
func regionalLog() *schema.Resource {
	return &schema.Resource{
		Schema: sdkFields{
			"name":        {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, Description: "The name, unique within the region. It is random by default."},
			"region":      {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, Description: "The provider's region by default."},
			"class":       {Type: schema.TypeString, Optional: true, ForceNew: true},
			"description": sdkText(),
			"url":         {Type: schema.TypeString, Computed: true, Description: "The account, the region and the name."},
		},
		Identity: &schema.ResourceIdentity{SchemaFunc: func() sdkFields {
			return sdkFields{
				"name":       {Type: schema.TypeString, RequiredForImport: true},
				"region":     {Type: schema.TypeString, OptionalForImport: true},
				"account_id": {Type: schema.TypeString, OptionalForImport: true},
			}
		}},
		Importer:      &schema.ResourceImporter{StateContext: importLog},
		CustomizeDiff: planDefaultRegion,
		CreateContext: callLog(cloud.Create),
		ReadContext:   callLog(cloud.Read),
		UpdateContext: callLog(cloud.Update),
		DeleteContext: callLog(cloud.Delete),
	}
}

// planDefaultRegion makes a change of the provider's region replace a log that gives none.
func planDefaultRegion(_ context.Context, d *schema.ResourceDiff, meta any) error {
	if !d.GetRawConfig().GetAttr("region").IsNull() {
		return nil
	}
	return d.SetNew("region", meta.(*session).region)
}

// importLog takes the provider's region, unless an identity gives another.
func importLog(_ context.Context, d *schema.ResourceData, meta any) ([]*schema.ResourceData, error) {
	s, region := meta.(*session), ""
	if d.Id() == "" {
		identity, err := d.Identity()
		if err != nil {
			return nil, err
		}
		if account := identity.Get("account_id").(string); account != "" && account != s.Account() {
			return nil, fmt.Errorf("a provider for the account %q cannot import from the account %q", s.Account(), account)
		}
		d.SetId(identity.Get("name").(string))
		region = identity.Get("region").(string)
	}
	return []*schema.ResourceData{d}, d.Set("region", cmp.Or(region, s.region))
}

func callLog(op cloud.Op) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		s := meta.(*session)
		name := cmp.Or(d.Id(), d.Get("name").(string), "log-"+strings.ToLower(rand.Text()[:10]))
		region := cmp.Or(d.Get("region").(string), s.region)
		var fields cloud.Fields
		if op == cloud.Create || op == cloud.Update {
			fields = cloud.Fields{"name": name, "region": region, "class": d.Get("class"), "description": d.Get("description")}
		}
		reply, err := s.Do(ctx, op, logType, region+"/"+name, fields)
		switch {
		case reply.Object.ID != "":
			err = errors.Join(err, setLog(d, s.Account(), reply.Object))
		case err != nil:
			d.Partial(true)
		default:
			d.SetId("")
		}
		return sdkDiagnostics(reply, err)
	}
}

func setLog(d *schema.ResourceData, account string, o cloud.Object) error {
	identity, err := d.Identity()
	if err != nil {
		return err
	}
	region, name, _ := strings.Cut(o.ID, "/")
	d.SetId(name)
	return errors.Join(
		d.Set("name", name), d.Set("region", region), d.Set("url", "sandbox://"+logType+"/"+account+"/"+o.ID),
		d.Set("class", o.Fields["class"]), d.Set("description", o.Fields["description"]),
		identity.Set("name", name), identity.Set("region", region), identity.Set("account_id", account),
	)
}
