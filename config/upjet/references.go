package upjet

import (
	"fmt"
	"regexp"
	"strings"

	upjetconfig "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/types/name"

	"github.com/planewright/planewright/internal/inherited"
	"github.com/planewright/planewright/pkg/schema"
)

// An extractor is Go source: a call of a function in some package.
var extractorCall = regexp.MustCompile(`(?:^|\.)(\w+)\(\s*(?:"([^"]+)"\s*,\s*(?:true|false)\s*)?\)$`)

// usualExtractors gives the attribute that each reads. The external name has none.
var usualExtractors = map[string]string{
	"ExternalName": "", "ExtractResourceID": "id", "TerraformID": "id", "ARNExtractor": "arn", "SelfLinkExtractor": "self_link", "ExtractProjectID": "project_id",
}

var dottedIndexes = strings.NewReplacer("[", ".", "]", "")

func (c *converter) reference(ref upjetconfig.Reference, f *inherited.Field) *inherited.Reference {
	argument, kind := name.NewFromSnake(f.Schema.Name), f.Schema.Shape.Kind
	converted := &inherited.Reference{
		Ref:      name.ReferenceFieldName(argument, !f.Embedded && (kind == schema.List || kind == schema.Set), ref.RefFieldName).LowerCamelComputed,
		Selector: name.SelectorFieldName(argument, ref.SelectorFieldName).LowerCamelComputed,
	}
	if converted.Resource = c.target(ref); converted.Resource == "" {
		converted.Why = fmt.Sprintf("its target %s is no resource of this provider", ref.TerraformName+ref.Type) //nolint:staticcheck // Configurations still use Type.
	}
	converted.Extractor = inherited.ShortCall(ref.Extractor)
	attribute, isUsual := attributeOf(ref.Extractor)
	switch _, isLinked := inherited.ExtractorKey(c.extractors, converted.Extractor); {
	case isLinked:
		converted.Reading = inherited.ByFunction
	case isUsual:
		converted.Attribute = attribute
	default:
		converted.Reading = inherited.Unmapped
	}
	return converted
}

func attributeOf(extractor string) (attribute string, known bool) {
	call := extractorCall.FindStringSubmatch(extractor)
	switch {
	case call == nil:
		return "", extractor == ""
	case call[1] == "ExtractParamPath":
		// Status has the arguments too, so both sorts of path are read there.
		return dottedIndexes.Replace(call[2]), call[2] != ""
	default:
		attribute, known = usualExtractors[call[1]]
		return attribute, known
	}
}

// target returns a Terraform type. A Go type is a kind in the same group, or <module>/<group>/<version>.<kind>.
func (c *converter) target(ref upjetconfig.Reference) string {
	if c.Resources[ref.TerraformName] != nil {
		return ref.TerraformName
	}
	group, kind := c.resource.ShortGroup, ref.Type //nolint:staticcheck // Configurations still use Type.
	if parts := strings.Split(kind, "/"); len(parts) > 1 {
		group, kind = parts[len(parts)-2], kind[strings.LastIndex(kind, ".")+1:]
	}
	for resourceType, r := range c.Resources {
		if r.Kind == kind && (strings.EqualFold(r.ShortGroup, group) || (r.ShortGroup == "" && group == c.ShortName)) {
			return resourceType
		}
	}
	return ""
}
