package sandbox

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

func sdkText() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }

func sdkStrings(collection schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: collection, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}}
}

func sdkFixedName() *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Required: true, ForceNew: true, Description: "The name, unique within the account."}
}

func sdkLabel() *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Required: true, Description: "A name, which need not be unique."}
}

func bucket() *sdkResource {
	minute := schema.DefaultTimeout(time.Minute)
	return &sdkResource{
		typ: "sandbox_bucket", id: byName, identity: "name",
		stored: func(f cloud.Fields) { f["tier"] = cmp.Or(f.String("tier"), "standard") },
		Resource: schema.Resource{
			Description: "A place to keep files.",
			Timeouts:    &schema.ResourceTimeout{Create: minute, Read: minute, Update: minute, Delete: minute},
			Schema: sdkFields{
				"name": sdkFixedName(),
				"zone": {Type: schema.TypeString, Optional: true, ForceNew: true, Default: "a", Description: "Changing the zone replaces the bucket."},
				"size": {
					Type: schema.TypeInt, Optional: true, Default: 10, Description: "The quota, from 0 to 1000.",
					ValidateDiagFunc: validation.ToDiagFunc(validation.IntBetween(0, 1000)),
				},
				"versioned":   {Type: schema.TypeBool, Optional: true, Default: true},
				"tier":        {Type: schema.TypeString, Optional: true, Computed: true},
				"acl":         {Type: schema.TypeString, Optional: true, Deprecated: "Use readers instead."},
				"description": sdkText(),
				"network_id":  sdkText(),
				"readers":     sdkStrings(schema.TypeSet),
				"tags":        sdkStrings(schema.TypeMap),
				"rule": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: sdkFields{
					"port":     {Type: schema.TypeInt, Required: true},
					"protocol": {Type: schema.TypeString, Optional: true, Default: "tcp"},
					"sources":  sdkStrings(schema.TypeList),
				}}},
				"retention": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: sdkFields{
					"keep_days": {Type: schema.TypeInt, Optional: true, ValidateDiagFunc: validation.ToDiagFunc(validation.IntAtLeast(1))},
					"mode":      sdkText(),
				}}},
			},
		},
	}
}

func bucketPolicy() *sdkResource {
	return &sdkResource{
		typ: "sandbox_bucket_policy", identity: "bucket", overwrites: true,
		id: func(_ *session, d *schema.ResourceData) string { return d.Get("bucket").(string) },
		Resource: schema.Resource{Schema: sdkFields{
			"bucket": {Type: schema.TypeString, Required: true, ForceNew: true}, "description": sdkText(),
		}},
	}
}

func network() *sdkResource {
	return &sdkResource{typ: "sandbox_network", identity: "id", Resource: schema.Resource{Schema: sdkFields{
		"name":       sdkLabel(),
		"cidr":       {Type: schema.TypeString, Optional: true, ForceNew: true},
		"log_bucket": sdkText(),
		"tags":       sdkStrings(schema.TypeMap),
	}}}
}

func gateway() *sdkResource {
	return &sdkResource{typ: "sandbox_gateway", Resource: schema.Resource{Schema: sdkFields{
		"name":        sdkLabel(),
		"description": sdkText(),
	}}}
}

func server() *sdkResource {
	return &sdkResource{typ: "sandbox_server", Resource: schema.Resource{Schema: sdkFields{
		"name":        sdkLabel(),
		"description": sdkText(),
		"network_id":  sdkText(),
		"backup_url":  sdkText(),
		"volume_ids":  sdkStrings(schema.TypeList),
		"tags":        sdkStrings(schema.TypeMap),
		"interface": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: sdkFields{
			"label":      sdkText(),
			"network_id": {Type: schema.TypeString, Required: true},
		}}},
	}}}
}

// renewWhenDue plans a change from the time that the description gives, as an expiring certificate would.
func renewWhenDue(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if due, notATime := time.Parse(time.RFC3339Nano, d.Get("description").(string)); notATime == nil && time.Now().After(due) {
		return d.SetNewComputed("url")
	}
	return nil
}

func ticket() *sdkResource {
	return &sdkResource{typ: "sandbox_ticket", noImporter: true, Resource: schema.Resource{CustomizeDiff: renewWhenDue, Schema: sdkFields{
		"name":        sdkLabel(),
		"description": sdkText(),
	}}}
}

func image() *sdkResource {
	return &sdkResource{typ: "sandbox_image", id: byName, unreadable: []string{"source"}, Resource: schema.Resource{Schema: sdkFields{
		"name":        sdkFixedName(),
		"source":      {Type: schema.TypeString, Optional: true, ForceNew: true},
		"description": sdkText(),
	}}}
}

func flag() *sdkResource {
	return &sdkResource{
		typ: "sandbox_flag", id: byName,
		stored:   func(f cloud.Fields) { f["value"] = strings.ToLower(f.String("value")) },
		Resource: schema.Resource{Schema: sdkFields{"name": sdkFixedName(), "value": sdkText()}},
	}
}

// queue had delay_minutes at version 0. The delay cannot be read back, so only
// the upgrader keeps an old state from showing a change.
func queue() *sdkResource {
	return &sdkResource{
		typ: "sandbox_queue", unreadable: []string{"delay_seconds"},
		id: func(s *session, d *schema.ResourceData) string { return s.region + "/" + byName(s, d) },
		Resource: schema.Resource{
			Schema:        sdkFields{"name": sdkFixedName(), "delay_seconds": {Type: schema.TypeInt, Optional: true}},
			SchemaVersion: 1,
			StateUpgraders: []schema.StateUpgrader{{
				Version: 0,
				Type:    cty.Object(map[string]cty.Type{"id": cty.String, "name": cty.String, "url": cty.String, "delay_minutes": cty.Number}),
				Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
					if minutes, ok := state["delay_minutes"].(float64); ok {
						state["delay_seconds"] = minutes * 60
					}
					delete(state, "delay_minutes")
					return state, nil
				},
			}},
		},
	}
}
