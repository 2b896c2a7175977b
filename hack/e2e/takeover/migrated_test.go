package takeover

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/hack/peer"
	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// patterns take a name, and the provider's group in the scope. The queue is in its earlier version.
const patterns = `
{kind: Server, metadata: {name: %[1]s-child}, spec: {forProvider: {name: %[1]s, queueNetworkIdRef: {name: %[1]s}}}}
---
{kind: Server, metadata: {name: %[1]s-joined}, spec: {forProvider: {name: %[1]s-joined, volumeIdsRefs: [{name: %[1]s}], bucketVolumeIdsRefs: [{name: %[1]s}]}}}
---
{kind: Server, metadata: {name: %[1]s-found}, spec: {forProvider: {name: %[1]s, description: adopted}}}
---
{kind: Network, metadata: {name: %[1]s}, spec: {forProvider: {name: %[1]s}}}
---
{kind: Bucket, metadata: {name: %[1]s}, spec: {forProvider: {mainNetworkIdRef: {name: %[1]s}}}}
---
{apiVersion: %[2]s/v1alpha1, kind: Queue, metadata: {name: %[1]s}, spec: {forProvider: {delay: 7}}}`

const namespacedGroup, clusterGroup = "cloud.patterns.m.example.org", "cloud.patterns.example.org"

// addPatterns returns the writes that reached the cloud, in a form that does not depend on the name.
// The server that exists already is the namesake of the child, but for its network.
func (p *platform) addPatterns(name string) (writes []string) {
	before := len(p.Cloud.Calls(cloud.Match{}))
	scopes := map[string]*harness.Scope{name + "-near": p.Scope, name + "-wide": p.AtClusterScope()}
	for name, scope := range scopes {
		p.Cloud.Put("sandbox_server", name+"-id", cloud.Fields{"name": name})
		p.Objects = append(p.Objects, scope.ApplyAll(fmt.Sprintf(patterns, name, map[bool]string{false: namespacedGroup, true: clusterGroup}[scope.ClusterScoped]))...)
	}
	var general []string
	for name := range scopes {
		p.Find("Server", name+"-found").WaitField("status.atProvider.description", "adopted")
		p.Find("Network", name).WaitCondition("Ready", "True")
		general = append(general, p.Find("Network", name).ExternalName(), "NETWORK")
	}
	for _, o := range p.Objects {
		o.WaitCondition("Ready", "True")
	}
	p.waitIdle()
	for _, call := range p.Cloud.Calls(cloud.Match{})[before:] {
		if call.Op == cloud.Create || call.Op == cloud.Update || call.Op == cloud.Delete {
			fields, err := json.Marshal(call.Fields)
			testbed.Must(p.T, err)
			writes = append(writes, strings.NewReplacer(append(general, name, "NAME")...).Replace(fmt.Sprintf("%v %s %s %s", call.Op, call.Type, call.ID, fields)))
		}
	}
	slices.Sort(writes)
	return writes
}

func TestAMigratedProviderTakesOverAndDoesWhatUpjetDid(t *testing.T) {
	p := newPlatform(t, peer.Published(), harness.NewWebhook(t))
	theirs := p.addPatterns("theirs")
	equal(t, "the count of upjet's writes", len(theirs), 12)
	start := len(p.Cloud.Calls(cloud.Match{}))

	p.switchTo(t, peer.Migrated(p.Provider.Dir))
	for _, want := range []string{
		"4 kinds, with 5 references.", "The CRDs have 0 changes", "patterns.URL reads the attribute url", "patterns.LastPartOfID is called as before", "internal/setup/login.go:",
	} {
		if report := p.Provider.Report; !strings.Contains(report, want) || strings.Contains(report, "Not carried over") {
			t.Errorf("want %q, and nothing lost, in:\n%s", want, report)
		}
	}
	equal(t, "the writes to the cloud", p.addPatterns("ours"), theirs)
	equal(t, "the network from an added reference", p.server("ours-near-child").String("network_id"), "ours-near")
	equal(t, "the joined lists", p.server("ours-near-joined")["volume_ids"], any([]any{p.Find("Network", "ours-near").ExternalName(), "sandbox://sandbox_bucket/ours-near"}))
	equal(t, "an argument that only a sibling sets", p.Cloud.Named("sandbox_bucket", "ours-near")[0].Fields.String("network_id"), p.Find("Network", "ours-near").ExternalName())
	equal(t, "the adopted server", p.Find("Server", "ours-wide-found").ExternalName(), "ours-wide-id")
	for _, call := range p.Cloud.Calls(cloud.Match{})[start:] {
		if _, exists := p.Cloud.Get(call.Type, call.ID); call.Op == cloud.Read && call.Type == "sandbox_server" && !exists {
			t.Errorf("the cloud was asked for the server %q, which nobody named", call.ID)
		}
	}

	p.convertsWhatUpjetStored(t)
	p.adoptsNoOtherResourcesObject(t)
	p.findsWhatWasMadeAgainByHand(t)
	p.waitsForAnAddedReference()
	p.plansThroughAnAddedReference(t)
	p.tryEveryField(t)
}

func (p *platform) convertsWhatUpjetStored(t *testing.T) {
	current := p.Apply("{apiVersion: " + namespacedGroup + "/v1beta1, kind: Queue, metadata: {name: theirs-near}, spec: {forProvider: {delaySeconds: 7}}}")
	current.Patch("{spec: {forProvider: {delaySeconds: 9}}}")
	p.Find("Queue", "theirs-near").WaitField("status.atProvider.delay", "9")
	equal(t, "the delay in the cloud", p.Cloud.Named("sandbox_queue", "theirs-near")[0].Fields.String("delay_seconds"), "9")
}

func (p *platform) adoptsNoOtherResourcesObject(t *testing.T) {
	copied := p.Apply("{kind: Server, metadata: {name: copy}, spec: {forProvider: {name: ours-near, description: taken}}}")
	copied.WaitRefused("ours-near-found")
	copied.DeleteRefused()
	equal(t, "the description", p.server("ours-near-found").String("description"), "adopted")
}

func (p *platform) findsWhatWasMadeAgainByHand(t *testing.T) {
	p.Cloud.Put("sandbox_server", "by-hand", cloud.Fields{"name": "ours-near", "description": "adopted"})
	p.Cloud.Put("sandbox_server", "stray-id", cloud.Fields{"name": "stray"})
	p.Cloud.Remove("sandbox_server", "ours-near-id")
	p.Find("Server", "ours-near-found").WaitField("status.atProvider.id", "by-hand")
	named := p.Apply("{kind: Server, metadata: {name: named, annotations: {crossplane.io/external-name: ours-near-id}}, spec: {forProvider: {name: stray}}}")
	for o, id := range map[*harness.Object]string{p.Find("Server", "ours-near-found"): "by-hand", named: "stray-id"} {
		o.WaitFor("the external name "+id, func() bool { return o.ExternalName() == id })
	}
	equal(t, "the count of servers of that name", len(p.Cloud.Named("sandbox_server", "ours-near")), 2)
}

func (p *platform) waitsForAnAddedReference() {
	waiting := p.Apply("{kind: Server, metadata: {name: waiting}, spec: {forProvider: {name: waiting, colour: red, queueNetworkIdRef: {name: late}}}}")
	waiting.WaitCondition("Synced", "False", "queueNetworkIdRef", `"late"`)
	p.Apply("{kind: Queue, metadata: {name: late}, spec: {forProvider: {}}}")
	waiting.WaitField("status.atProvider.networkId", "late")
	waiting.WaitCondition("UnusedFields", "True", "spec.forProvider.colour is not used")
	waiting.Patch("{spec: {forProvider: {colour: null}}}")
	waiting.WaitCondition("UnusedFields", "False")
}

func (p *platform) plansThroughAnAddedReference(t *testing.T) {
	plan := p.Plan(`{kind: Server, metadata: {name: next}, spec: {forProvider: {name: next, queueNetworkIdRef: {name: next}}}}
---
{kind: Queue, metadata: {name: next}, spec: {forProvider: {}}}`)
	if !slices.Contains(plan.Lines(), `create Server next: name null -> "next", networkId null -> "(known after apply)"`) || len(plan.Errors) > 0 {
		t.Errorf("%q\n%s", plan.Lines(), plan.Outcome)
	}
}

// server returns the fields of a resource's object in the cloud.
func (p *platform) server(name string) cloud.Fields {
	found, _ := p.Cloud.Get("sandbox_server", p.Find("Server", name).ExternalName())
	return found.Fields
}

// tryEveryField plans a server for each field of its CRD. The field must change the plan, or be named as not used.
func (p *platform) tryEveryField(t *testing.T) {
	for _, kind := range []string{"Network", "Bucket", "Queue"} {
		p.Find(kind, "ours-near").Patch("{metadata: {labels: {chosen: 'yes'}}}")
	}
	i := slices.IndexFunc(p.Provider.CRDs, func(crd *extv1.CustomResourceDefinition) bool { return crd.Name == "servers."+namespacedGroup })
	views := p.Provider.CRDs[i].Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties
	var manifests []string
	paths := map[string]string{}
	for _, view := range []string{"forProvider", "initProvider"} {
		for field, schema := range views[view].Properties {
			name := strings.ToLower(view + "-" + field)
			spec := map[string]map[string]any{"forProvider": {"name": name}, "initProvider": {}}
			if spec[view][field] = sample(field, schema); field == "name" {
				spec[view][field] = name
				continue
			}
			text, err := json.Marshal(spec)
			testbed.Must(t, err)
			manifests, paths[name] = append(manifests, fmt.Sprintf("{kind: Server, metadata: {name: %s}, spec: %s}", name, text)), "spec."+view+"."+field
		}
	}
	plan := p.Plan(strings.Join(manifests, "\n---\n"))
	equal(t, "the count of plans: "+plan.String(), len(plan.Changes), len(paths))
	var unused []string
	for _, change := range plan.Changes {
		path := paths[change.Name]
		argument := strings.NewReplacer("Refs", "", "Ref", "", "Selector", "").Replace(path)
		works := slices.ContainsFunc(change.Fields, func(f harness.PlannedField) bool {
			return strings.HasPrefix(f.Path, "spec.") && !strings.HasSuffix(f.Path, ".name")
		})
		says := strings.Contains(strings.Join(change.Notes, " "), argument+" is not used")
		if works == says {
			t.Errorf("%s: works is %v, and so is that it says otherwise: %+v", path, works, change)
		} else if says && path == argument {
			unused = append(unused, path)
		}
	}
	slices.Sort(unused)
	// As in upjet, the injector sees only forProvider.
	equal(t, "the fields that are not used", unused,
		[]string{"spec.forProvider.colour", "spec.initProvider.bucketVolumeIds", "spec.initProvider.colour", "spec.initProvider.queueNetworkId"})
}

func sample(field string, schema extv1.JSONSchemaProps) any {
	switch {
	case schema.Items != nil:
		return []any{sample(strings.TrimSuffix(field, "s"), *schema.Items.Schema)}
	case strings.HasSuffix(field, "Ref"):
		return map[string]any{"name": "ours-near"}
	case strings.HasSuffix(field, "Selector"):
		return map[string]any{"matchLabels": map[string]any{"chosen": "yes"}}
	case schema.AdditionalProperties != nil:
		return map[string]any{"key": "text"}
	case schema.Type == "object":
		object := map[string]any{}
		for name := range maps.Keys(schema.Properties) {
			object[name] = sample(name, schema.Properties[name])
		}
		return object
	default:
		return "text"
	}
}
