package manifest_test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/manifest"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

const (
	asideAnnotation = "planewright.io/late-initialized"

	// The members of a set that its CRD merges, as managed fields. Single quotes stand for double ones.
	onlyA = `'f:set':{'v:\'a\'':{}}`
	aAndB = `'f:set':{'.':{},'v:\'a\'':{},'v:\'b\'':{}}`
)

func definition(converted bool) *kinds.Definition {
	set := st.Attribute("set", cty.Set(cty.String))
	fields := kinds.Verbatim(schema.NewObject(
		set, st.Attribute("size", cty.Number), st.Attribute("net", cty.String), st.Attribute("list", cty.List(cty.String)),
		st.Attribute("tags", cty.Map(cty.String)), st.Block("block", schema.Object, 0, set, st.Attribute("size", cty.Number)),
		st.Block("rules", schema.Set, 0, st.Attribute("port", cty.Number), st.Attribute("size", cty.Number)),
	))
	fields.Named("net").References = []kinds.Reference{{Ref: "netRef", Selector: "netSelector", Kind: "Net"}}
	def := &kinds.Definition{Fields: fields}
	def.Behaviour.IgnoreUnknownFields = converted
	return def
}

func quoted(text string) string { return strings.ReplaceAll(text, "'", `"`) }

func owning(manager string, operation metav1.ManagedFieldsOperationType, inForProvider string) metav1.ManagedFieldsEntry {
	return metav1.ManagedFieldsEntry{Manager: manager, Operation: operation, FieldsV1: metav1.NewFieldsV1(quoted(`{'f:spec':{'f:forProvider':{` + inForProvider + `}}}`))}
}

func lateInitOfAAndB() metav1.ManagedFieldsEntry {
	return owning(manifest.LateInitManager, metav1.ManagedFieldsOperationUpdate, aAndB)
}

func applied(fields string) metav1.ManagedFieldsEntry {
	return owning("gitops", metav1.ManagedFieldsOperationApply, fields)
}

func owned(entries ...metav1.ManagedFieldsEntry) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	o.SetManagedFields(entries)
	return o
}

func asJSON(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	must(t, err)
	return strings.ReplaceAll(string(data), `"`, "'")
}

func TestGiveWay(t *testing.T) {
	const earlier = "provider"
	for reason, c := range map[string]struct {
		converted, noAside bool
		// manager wrote ours. The others are fields of a server-side apply and of an edit, and a client-side manifest.
		manager, ours, applied, edited, lastApplied string
		spec, aside                                 string
		// An empty wantSpec means the same.
		wantSpec, wantAside string
		stillOurs           bool
	}{
		"members that the manifest lacks go":   {spec: `{'set':['a','b']}`, ours: aAndB, applied: onlyA, wantSpec: `{'set':['a']}`},
		"so do the earlier manager's":          {manager: earlier, spec: `{'set':['a','b']}`, ours: aAndB, applied: onlyA, wantSpec: `{'set':['a']}`},
		"a member that a person owns stays":    {spec: `{'set':['a','b']}`, ours: aAndB, applied: onlyA, edited: `'f:set':{'v:\'b\'':{}}`},
		"keys that the manifest lacks go":      {spec: `{'tags':{'a':'1','b':'2'}}`, ours: `'f:tags':{'.':{},'f:a':{},'f:b':{}}`, applied: `'f:tags':{'f:a':{}}`, wantSpec: `{'tags':{'a':'1'}}`},
		"an empty map takes all keys":          {spec: `{'tags':{'a':'1'}}`, ours: `'f:tags':{'.':{},'f:a':{}}`, applied: `'f:tags':{}`, wantSpec: `{'tags':{}}`},
		"a client-side apply counts":           {spec: `{'tags':{'a':'1','b':'2'}}`, ours: `'f:tags':{'.':{},'f:a':{},'f:b':{}}`, lastApplied: `{'tags':{'a':'1'}}`, wantSpec: `{'tags':{'a':'1'}}`},
		"an edit of one key is no manifest":    {spec: `{'tags':{'a':'1','b':'2'}}`, ours: `'f:tags':{'.':{},'f:b':{}}`, edited: `'f:tags':{'f:a':{}}`, stillOurs: true},
		"what no manifest gives stays":         {spec: `{'list':['a'],'size':1,'tags':{'a':'1'}}`, ours: `'f:list':{},'f:size':{},'f:tags':{'f:a':{}}`, stillOurs: true},
		"a value that a manifest gives is its": {spec: `{'size':1}`, ours: `'f:size':{}`, applied: `'f:size':{}`},
		"an atomic set is left with no owner":  {spec: `{'set':['a','b']}`, ours: `'f:set':{}`},
		"a block keeps its other arguments": {
			spec: `{'block':{'set':['a','b'],'size':1}}`, ours: `'f:block':{'.':{},'f:size':{},` + aAndB + `}`, applied: `'f:block':{` + onlyA + `}`,
			wantSpec: `{'block':{'set':['a'],'size':1}}`, stillOurs: true,
		},
		"items with keys go whole": {
			spec: `{'rules':[{'port':1,'size':1},{'port':2}]}`, ours: `'f:rules':{'k:{\'port\':1}':{'f:port':{},'f:size':{}},'k:{\'port\':2}':{'f:port':{}}}`,
			applied: `'f:rules':{'k:{\'port\':1}':{'f:port':{}}}`, wantSpec: `{'rules':[{'port':1,'size':1}]}`,
		},
		"a reference displaces the value": {spec: `{'net':'n','netRef':{}}`, ours: `'f:net':{}`, applied: `'f:netRef':{}`, wantSpec: `{'netRef':{}}`},
		"but not one that upjet wrote":    {converted: true, manager: earlier, spec: `{'net':'n','netRef':{}}`, ours: `'f:net':{}`, applied: `'f:netRef':{}`, stillOurs: true},

		"a merged set is put aside":       {spec: `{'set':['a','b']}`, ours: aAndB, wantSpec: `{}`, wantAside: `{'set':['a','b']}`},
		"also from a block":               {spec: `{'block':{'set':['a','b']}}`, ours: `'f:block':{` + aAndB + `}`, wantSpec: `{'block':{}}`, wantAside: `{'block':{'set':['a','b']}}`},
		"unless that was refused":         {noAside: true, spec: `{'set':['a','b']}`, ours: aAndB, stillOurs: true},
		"or the earlier manager wrote it": {manager: earlier, spec: `{'set':['a','b']}`, ours: aAndB, stillOurs: true},
		"it stays aside":                  {spec: `{}`, aside: `{'set':['a']}`, wantAside: `{'set':['a']}`},
		"until the spec has the set":      {spec: `{'set':[]}`, aside: `{'set':['a']}`},
		"or has lost its block":           {spec: `{}`, aside: `{'block':{'set':['a']}}`},
	} {
		t.Run(reason, func(t *testing.T) {
			const update = metav1.ManagedFieldsOperationUpdate
			o := owned(owning(cmp.Or(c.manager, manifest.LateInitManager), update, c.ours), applied(c.applied), owning("kubectl-edit", update, c.edited))
			must(t, manifest.ForProvider.Set(o, json.RawMessage(quoted(c.spec))))
			annotations := map[string]string{}
			if c.aside != "" {
				annotations[asideAnnotation] = quoted(c.aside)
			}
			if c.lastApplied != "" {
				annotations["kubectl.kubernetes.io/last-applied-configuration"] = quoted(`{'spec':{'forProvider':` + c.lastApplied + `}}`)
			}
			o.SetAnnotations(annotations)
			before := asJSON(t, o)

			changed, err := manifest.GiveWay(definition(c.converted), o, !c.noAside)
			must(t, err)
			equal(t, "the spec", asJSON(t, get(t, manifest.ForProvider, o)), cmp.Or(c.wantSpec, c.spec))
			equal(t, "what is aside", o.GetAnnotations()[asideAnnotation], quoted(c.wantAside))
			equal(t, "that it changed", changed, asJSON(t, o) != before)
			if c.ours != "" {
				equal(t, "that we own something", strings.Contains(string(o.GetManagedFields()[0].FieldsV1.GetRawBytes()), "f:"), c.stillOurs)
			}
			changed, err = manifest.GiveWay(definition(c.converted), o, !c.noAside)
			must(t, err)
			equal(t, "that a second call changed it", changed, false)
		})
	}
}

func TestWhatIsAsideCountsWhereTheSpecIsSilent(t *testing.T) {
	o := &unstructured.Unstructured{}
	o.SetAnnotations(map[string]string{asideAnnotation: quoted(`{'set':['a'],'list':['a'],'block':{'set':['b']}}`)})
	spec := fields{"list": []any{}, "block": fields{"size": 1}}
	both, err := manifest.WithAside(definition(false).Fields, o, spec)
	must(t, err)
	equal(t, "the arguments", asJSON(t, both), `{'block':{'set':['b'],'size':1},'list':[],'set':['a']}`)
	equal(t, "the spec", asJSON(t, spec), `{'block':{'size':1},'list':[]}`)

	for _, broken := range []string{"{", "[]", "null"} {
		o.SetAnnotations(map[string]string{asideAnnotation: broken})
		if _, err := manifest.WithAside(definition(false).Fields, o, spec); err == nil || !strings.Contains(err.Error(), asideAnnotation) {
			t.Errorf("%s: got the error %v", broken, err)
		}
	}
}

func TestTheCacheKeepsOnlyTheOwnersThatGiveWayNeeds(t *testing.T) {
	for want, o := range map[int]*unstructured.Unstructured{0: owned(applied(onlyA)), 2: owned(applied(onlyA), lateInitOfAAndB())} {
		_, err := manifest.StripOwners(o)
		must(t, err)
		equal(t, "the count of managers", len(o.GetManagedFields()), want)
	}
}

func TestOwnersChangeByAnApplyAndNotByTheStatus(t *testing.T) {
	before, status := owned(lateInitOfAAndB()), metav1.ManagedFieldsEntry{Manager: manifest.Manager, Subresource: "status"}
	equal(t, "after an apply", manifest.OwnersChanged(before, owned(lateInitOfAAndB(), applied(onlyA))), true)
	equal(t, "after a status", manifest.OwnersChanged(before, owned(lateInitOfAAndB(), status)), false)
}
