package references_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/infer/references"
	"github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/schema"
)

// types gives each type's fields, with commas between. A field is a path, then marks, and then a colon and
// a description. The marks are ! for required, = for computed, * for a list, # for a number and $ for a secret.
type types map[string]string

func body(fields []string) *schema.Shape {
	var object []*schema.Field
	blocks := map[string][]string{}
	for _, text := range fields {
		head, description, _ := strings.Cut(text, ": ")
		if block, _, nested := strings.Cut(head, "."); nested {
			blocks[block] = append(blocks[block], text[len(block)+1:])
			continue
		}
		name, ty := strings.TrimRight(head, "!=*#$"), cty.String
		has := func(mark string) bool { return strings.Contains(head, mark) }
		if has("#") {
			ty = cty.Number
		}
		if has("*") {
			ty = cty.List(ty)
		}
		f := schematest.Attribute(name, ty)
		f.Description, f.Required, f.Computed, f.Sensitive = description, has("!"), has("="), has("$")
		f.Optional = !f.Required && !f.Computed
		object = append(object, f)
	}
	for name, inner := range blocks {
		block := schematest.Block(strings.TrimSuffix(name, "!"), schema.List, 0, body(inner).Fields...)
		block.Required = strings.HasSuffix(name, "!")
		object = append(object, block)
	}
	return schema.NewObject(object...)
}

func (all types) provider() *schema.Provider {
	s := &schema.Provider{Config: body([]string{"project"}), Resources: map[string]*schema.Resource{}}
	for name, fields := range all {
		s.Resources["acme_"+name] = &schema.Resource{Body: body(strings.Split(strings.TrimSuffix("id=, "+fields, ", "), ", "))}
	}
	return s
}

func found(s *schema.Provider, owner string, hints ...config.ReferenceHints) string {
	var all []string
	for _, f := range references.New(s, hints...).In(s.Resources["acme_"+owner].Body, "acme_"+owner) {
		all = append(all, strings.Join(f.Path, ".")+" "+strings.TrimPrefix(f.Resource, "acme_")+"."+f.Attribute)
	}
	return strings.Join(all, ", ")
}

func TestInference(t *testing.T) {
	const role = "name, arn="
	for name, test := range map[string]struct {
		others              types
		owner, fields, want string
	}{
		"each handle takes its attribute": {
			types{"subnet": "arn=, name"}, "vm", "subnet_arn, subnet_ids*, subnet_name",
			"subnet_arn subnet.arn, subnet_ids subnet.id, subnet_name subnet.name",
		},
		"at any depth, and behind modifiers": {
			types{"security_group": ""}, "vm", "a.b.source_security_group_ids*", "a.b.source_security_group_ids security_group.id",
		},
		"the same service wins":     {types{"db_cluster": "", "cache_cluster": "", "cluster": ""}, "db_node", "cluster_id", "cluster_id db_cluster.id"},
		"a block names the service": {types{"db_table": "name", "lake_table": "name"}, "job", "lake.table_name", "lake.table_name lake_table.name"},
		"a block names the target":  {types{"target_group": "arn="}, "listener", "target_group.arn", "target_group.arn target_group.arn"},
		"a description names the service": {
			types{"compute_network": "", "edge_network": ""}, "job", "network_id: The Compute network.", "network_id compute_network.id",
		},
		"other arguments show what a noun means": {
			types{"iam_role": role, "db_role": role, "a": "iam_role_arn", "b": "iam_role_arn", "c": "iam_role_arn"},
			"function", "role!", "role iam_role.arn",
		},
		"a parent is taken by its name": {types{"iam_role": role}, "iam_role_policy_attachment", "role!", "role iam_role.name"},
		"a path asks for the whole address": {
			types{"mq_topic": "name!, project"}, "mq_reader", "project, topic!: Like projects/{project}/topics/{name}.", "topic mq_topic.id",
		},
		"a link": {
			types{"vm_disk": "name!, self_link="}, "vm_image", "source_disk: The self link of the disk.", "source_disk vm_disk.self_link",
		},
		"an ID that is chosen": {types{"dw_dataset": "dataset_id!, project"}, "dw_table", "dataset_id!", "dataset_id dw_dataset.dataset_id"},
		"an ID within a parent": {
			types{"call_queue": "center_id!, queue_id="}, "call_route", "center_id!, queue_id", "queue_id call_queue.queue_id",
		},
		"the same version": {types{"lb_pool_v1": "", "lb_pool_v2": ""}, "lb_member_v1", "pool_id", "pool_id lb_pool_v1.id"},
		"an abbreviation": {
			types{"lb": "", "edge_load_balancer": ""}, "vm", "edge_load_balancer_id, load_balancer_id",
			"edge_load_balancer_id edge_load_balancer.id, load_balancer_id lb.id",
		},
		"a number takes an ID":       {types{"server": ""}, "firewall", "server_ids*#", "server_ids server.id"},
		"another of its own sort":    {nil, "team", "parent_team_id", "parent_team_id team.id"},
		"not its own name":           {types{"cluster": "name"}, "db_cluster", "cluster_name!, cluster_id!", ""},
		"not one of several":         {types{"fs_red_volume": "", "fs_blue_volume": ""}, "fs_backup", "volume_id", ""},
		"not a secret":               {types{"subnet": "arn=$"}, "vm", "subnet_arn, subnet_id$", ""},
		"not what is computed":       {types{"subnet": ""}, "vm", "subnet_id=", ""},
		"not a document":             {types{"iam_policy": "name, policy!"}, "iam_user", "policy!", ""},
		"not a choice":               {types{"db_engine": "name"}, "db_node", "engine!: Possible values are a and b.", ""},
		"not a provider's setting":   {types{"project": "project_id!"}, "vm", "project: The ID of the project.", ""},
		"not another sort of path":   {types{"db_backup": "name"}, "db_node", "backup!: Like projects/{p}/buckets/{b}.", ""},
		"not a part of the manifest": {types{"proxy_backend": "name"}, "proxy", "backend.name, backend.port, rule.backend_name", ""},
		"not a list of the things":   {types{"user_groups": ""}, "user_invite", "group_id", ""},
		"not an ID with a namespace": {types{"role": "metadata!.name, metadata!.namespace"}, "binding", "role!", ""},
	} {
		t.Run(name, func(t *testing.T) {
			all := types{test.owner: test.fields}
			maps.Copy(all, test.others)
			if got := found(all.provider(), test.owner); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestHints(t *testing.T) {
	s := types{"subnet": "arn=", "gw": "", "vm": "door_id, nic.zone, subnet_id, vm_name"}.provider()
	const inferred = "subnet_id subnet.id"
	for name, test := range map[string]struct {
		hints []string
		want  string
	}{
		"an alias":            {[]string{`aliases: {acme_gw: [door]}`}, "door_id gw.id, " + inferred},
		"not a target":        {[]string{`notTargets: ["*_subnet"]`}, ""},
		"no reference":        {[]string{`arguments: [{names: ["*_id"]}]`}, "door_id ., subnet_id ."},
		"within a block":      {[]string{`arguments: [{names: [n*.zone], resource: acme_subnet, attribute: arn}]`}, "nic.zone subnet.arn, " + inferred},
		"in another block":    {[]string{`arguments: [{names: [disk.zone], resource: acme_subnet}]`}, inferred},
		"in another type":     {[]string{`arguments: [{in: [acme_gw], names: [subnet_id]}]`}, inferred},
		"the earlier wins":    {[]string{`arguments: [{names: [subnet_id], resource: acme_gw}]`, `arguments: [{names: [subnet_id]}]`}, "subnet_id gw.id"},
		"the earlier alias":   {[]string{`aliases: {acme_gw: [door]}`, `aliases: {acme_subnet: [door]}`}, "door_id gw.id, " + inferred},
		"not its own name":    {[]string{`arguments: [{names: [vm_name], resource: acme_vm}]`}, inferred},
		"a missing type":      {[]string{`{aliases: {acme_x: [door]}, arguments: [{names: [subnet_id], resource: acme_x}]}`}, inferred},
		"a missing attribute": {[]string{`arguments: [{names: [subnet_id], resource: acme_gw, attribute: arn}]`}, inferred},
	} {
		t.Run(name, func(t *testing.T) {
			var hints []config.ReferenceHints
			for _, text := range test.hints {
				p, err := config.Parse("hints.yaml", []byte("referenceHints:\n  "+text))
				if err != nil {
					t.Fatal(err)
				}
				hints = append(hints, p.ReferenceHints)
			}
			if got := found(s, "vm", hints...); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAnArgumentThatRecursAllOverATypeIsKeptOnlyNearTheTop(t *testing.T) {
	fields := "subnet_id"
	for i := range 50 {
		fields += fmt.Sprintf(", a.b.c%d.subnet_id", i)
	}
	if got := found(types{"subnet": "", "chart": fields}.provider(), "chart"); got != "subnet_id subnet.id" {
		t.Errorf("got %q", got)
	}
}

func TestAnySchemaGivesReferencesThatCanBeRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := schematest.Provider().Draw(t, "provider")
		names := slices.Sorted(maps.Keys(s.Resources))
		finder := references.New(s, config.ReferenceHints{Arguments: []config.ArgumentHint{{Names: []string{"*a*"}, Resource: names[0]}}})
		results := make([][]references.Found, len(names))
		var group sync.WaitGroup
		for i, name := range names {
			group.Go(func() { results[i] = finder.In(s.Resources[name].Body, name) })
		}
		group.Wait()
		for _, f := range slices.Concat(results...) {
			if attribute := s.Resources[f.Resource].Body.Field(f.Attribute); attribute == nil || attribute.Sensitive || attribute.WriteOnly || f.Why == "" {
				t.Fatalf("%+v", f)
			}
		}
	})
}
