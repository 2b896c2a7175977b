package finder

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/internal/search"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// IsSetting reports whether the arguments identify an object by its parent alone, as a bucket's versioning is.
// A parent has one such object at most, and often has it from the start.
func (f Identifier) IsSetting(arguments cty.Value) bool {
	parts := search.RequiredIdentity(f.Kind.Schema)
	if len(parts) > 0 {
		parts = f.Kind.Schema.Identity.Body.Fields
	} else if ways := search.Ways(f.Kind, false); len(ways) > 0 && ways[0].By == search.Template && !ways[0].Assigned {
		parts = ways[0].Needs
	}
	parents := 0
	for _, part := range parts {
		switch argument := f.Kind.Fields.Named(part.Name); {
		case argument != nil && (isScope(argument, f.Provider) || slices.Contains(placeNames, part.Name)):
		case argument != nil && namesParent(f.Kind.TerraformType, argument):
			parents++
		case part.Required || values.Text(arguments, part.Name) != "":
			return false
		}
	}
	// Two parents make the name of an attachment.
	return parents == 1
}

var identifierSuffix = regexp.MustCompile(`_(id|arn|url|name|identifier)$`)

// namesParent goes by the type's name: bucket is the parent of aws_s3_bucket_policy, and the own name of aws_s3_bucket.
func namesParent(terraformType string, argument *kinds.Field) bool {
	name := argument.Schema.Name
	noun := "_" + identifierSuffix.ReplaceAllString(name, "")
	if !argument.Schema.Required || strings.HasSuffix(terraformType, noun) || strings.HasSuffix(terraformType, "_"+name) || name == "name" {
		return false
	}
	// Nobody chooses the ARN of what is to be created.
	return strings.Contains(terraformType, noun+"_") || len(argument.References) > 0 || strings.HasSuffix("_"+name, "_arn")
}
