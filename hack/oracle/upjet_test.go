package oracle_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	upjet "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/gobuffalo/flect"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/hack/oracle"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/kinds"
)

func TestManifestsAreUpjets(t *testing.T) {
	testbed.Must(t, oracle.UseGoimports())
	for name, include := range realTypes {
		t.Run(name, func(t *testing.T) {
			file := testbed.Schema(t, name)
			repo := generated.New(t, "oracle-"+name, file, &config.Provider{Include: include, RootGroup: oracle.RootGroup(name)})
			ours, theirs := readCRDs(t, generated.CRDDir(repo.Dir)), runUpjet(t, name, file, repo.Kinds)
			c := comparison{T: t, differences: map[string]int{}}
			for _, k := range repo.Kinds {
				if sharesPlural(k, repo.Kinds) {
					c.differences["upjet loses one of two kinds with the same plural"]++
					continue
				}
				def := repo.Definition(t, k)
				for _, namespaced := range []bool{false, true} {
					group := k.Group
					if namespaced {
						group = strings.Replace(group, ".example.org", ".m.example.org", 1)
					}
					our := ours[k.Plural+"."+group]
					if strings.Count(k.TerraformType, "_") == 1 {
						group = name + "." + group
						c.differences["a two-word type is in the root group"]++
					}
					if their := theirs[k.Plural+"."+group]; their != nil {
						c.kind(def, our, their)
					} else {
						t.Errorf("%s: upjet has no %s.%s", k.TerraformType, k.Plural, group)
					}
				}
			}
			if c.fields < 20*len(repo.Kinds) {
				t.Errorf("only %d fields of %d kinds were compared", c.fields, len(repo.Kinds))
			}
			t.Logf("%d fields of %d kinds; intended differences: %v", c.fields, len(repo.Kinds), c.differences)
		})
	}
}

func sharesPlural(k generator.Kind, all []generator.Kind) bool {
	plural := func(k generator.Kind) string { return flect.Pluralize(strings.ToLower(k.Kind)) + "." + k.Group }
	return slices.ContainsFunc(all, func(other generator.Kind) bool { return other.Kind != k.Kind && plural(other) == plural(k) })
}

// runUpjet keeps upjet's defaults, but for the two that would hide fields from the comparison.
func runUpjet(t *testing.T, name, file string, wanted []generator.Kind) map[string]*extv1.CustomResourceDefinition {
	t.Helper()
	var include []string
	for _, k := range wanted {
		include = append(include, "^"+k.TerraformType+"$")
	}
	dir := t.TempDir()
	testbed.Must(t, generated.WriteModule(dir))
	testbed.Must(t, oracle.Upjet{Schema: file, Name: name, Dir: dir, Options: []upjet.ProviderOption{
		upjet.WithIncludeList(include),
		// By default it takes name and name_prefix out of every resource.
		upjet.WithDefaultResourceOptions(func(r *upjet.Resource) { r.ExternalName = upjet.IdentifierFromProvider }),
	}}.Run())
	testbed.Must(t, oracle.WriteCRDs(dir, generated.CRDDir(dir)))
	return readCRDs(t, generated.CRDDir(dir))
}

// comparison fails the test on each difference but the intended ones, which it counts.
type comparison struct {
	*testing.T
	differences map[string]int
	fields      int
}

type props = extv1.JSONSchemaProps

func (c *comparison) kind(def *kinds.Definition, ours, theirs *extv1.CustomResourceDefinition) {
	c.same(ours.Name, identityOf(ours), identityOf(theirs))
	our, their := ours.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties, theirs.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties
	for _, view := range [][2]string{{"spec", "forProvider"}, {"spec", "initProvider"}, {"status", "atProvider"}} {
		ourView, theirView := our[view[0]].Properties[view[1]], their[view[0]].Properties[view[1]]
		c.topLevel(def, view[1], ourView.Properties, theirView.Properties)
		c.value(ours.Name+" "+view[1], def.Fields, ourView, theirView)
		delete(our[view[0]].Properties, view[1])
		delete(their[view[0]].Properties, view[1])
	}
	c.value(ours.Name, nil, props{Properties: our}, props{Properties: their})
	c.rules(ours.Name, our["spec"].XValidations, their["spec"].XValidations)
}

func identityOf(crd *extv1.CustomResourceDefinition) string {
	return fmt.Sprint(crd.Spec.Names, crd.Spec.Scope, crd.Spec.Versions[0].Name)
}

func (c *comparison) same(path, ours, theirs string) {
	if ours != theirs {
		c.Errorf("%s: ours is %q, and upjet's %q", path, ours, theirs)
	}
}

// topLevel takes out the fields that upjet drops or makes up.
func (c *comparison) topLevel(def *kinds.Definition, view string, ours, theirs map[string]props) {
	id, timeouts := def.Fields.Named("id"), def.Fields.Named("timeouts")
	switch {
	case view == "atProvider" && id == nil:
		delete(theirs, "id")
		c.differences["no id is made up"]++
	case view != "atProvider" && id != nil && id.Schema.Settable():
		delete(ours, "id")
		c.differences["a settable id is an argument"]++
	}
	if view != "atProvider" && timeouts != nil && timeouts.Schema.IsBlock() {
		delete(ours, "timeouts")
		c.differences["timeouts is an argument"]++
	}
}

func (c *comparison) value(path string, fields kinds.Fields, ours, theirs props) {
	if typeOf(theirs) == "array set" {
		theirs.XListType = new("atomic")
		c.differences["a set is one value under server-side apply"]++
	}
	c.same(path, typeOf(ours), typeOf(theirs))
	if ours.Items != nil && theirs.Items != nil {
		c.value(path+"[]", fields, *ours.Items.Schema, *theirs.Items.Schema)
	}
	if ours.AdditionalProperties != nil && theirs.AdditionalProperties != nil {
		c.value(path+"[]", fields, *ours.AdditionalProperties.Schema, *theirs.AdditionalProperties.Schema)
	}
	unmatched := maps.Clone(theirs.Properties)
	for name, our := range ours.Properties {
		f := &kinds.Field{}
		if i := slices.IndexFunc(fields, func(f *kinds.Field) bool { return f.JSON == name }); i >= 0 {
			f = fields[i]
		}
		if _, alike := unmatched[name]; !alike && f.Schema != nil && f.Schema.WriteOnly {
			delete(unmatched, strings.TrimSuffix(name, "SecretRef"))
			c.differences["a write-only argument comes from a Secret"]++
			continue
		}
		their := unmatched[name]
		if f.Single && their.Items != nil {
			their = *their.Items.Schema
			c.differences["a block of at most one item is an object"]++
		}
		if f.Secret && their.AdditionalProperties != nil && strings.Contains(path, " initProvider") {
			// upjet gives this field the type of the secret map itself.
			c.differences["a secret map in initProvider names a Secret"]++
			delete(unmatched, name)
			continue
		}
		c.fields++
		c.value(path+"."+name, f.Fields, our, their)
		delete(unmatched, name)
	}
	for name := range unmatched {
		if slices.ContainsFunc(fields, func(f *kinds.Field) bool { return f.Schema.WriteOnly && f.JSON == name+"SecretRef" }) {
			c.differences["a write-only argument is not in status"]++
			continue
		}
		if strings.Contains(path, " atProvider") && strings.HasSuffix(name, "SecretRef") {
			c.differences["no reference to a Secret is in status"]++
			continue
		}
		c.Errorf("%s.%s: only upjet has it", path, name)
	}
}

// typeOf includes the markers for server-side apply. It is empty for a field that is not there.
func typeOf(p props) string {
	text := p.Type
	for _, marker := range []*string{p.XListType, p.XMapType} {
		if marker != nil {
			text += " " + *marker
		}
	}
	if p.XPreserveUnknownFields != nil {
		text += " free-form"
	}
	return text
}

func (c *comparison) rules(path string, ours, theirs extv1.ValidationRules) {
	byMessage := map[string]string{}
	for _, rule := range theirs {
		byMessage[rule.Message] = rule.Rule
	}
	for _, rule := range ours {
		their := byMessage[rule.Message]
		if argument := strings.TrimPrefix(strings.Fields(rule.Message)[0], "spec.forProvider."); strings.HasSuffix(argument, "SecretRef") {
			// upjet offers the field in initProvider too, but does not count it there.
			their += " || (has(self.initProvider) && has(self.initProvider." + argument + "))"
			c.differences["a required secret may be in initProvider"]++
		}
		c.same(path+": "+rule.Message, rule.Rule, their)
		delete(byMessage, rule.Message)
	}
	for message := range byMessage {
		c.Errorf("%s: only upjet has the rule %q", path, message)
	}
}
