package finder_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	st "github.com/planewright/planewright/internal/schematest"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

func TestWhichKindsAreSettingsOfAParent(t *testing.T) {
	for _, tc := range []struct {
		terraformType string
		// In identity, a part that ends in ? is optional.
		identity, arguments, reference string
		want                           bool
	}{
		{terraformType: "aws_s3_bucket_versioning", identity: "bucket region? account_id?", want: true},
		{terraformType: "aws_sqs_queue_policy", identity: "queue_url", want: true},
		{terraformType: "aws_sns_topic_policy", identity: "arn", want: true},
		{terraformType: "aws_ecr_lifecycle_policy", identity: "repository", reference: "repository", want: true},
		{terraformType: "aws_s3_bucket_acl", identity: "bucket acl?", want: true},
		{terraformType: "aws_s3_bucket_acl", identity: "bucket acl?", arguments: `'acl': 'private'`},
		{terraformType: "aws_ecr_lifecycle_policy", identity: "repository"},
		{terraformType: "aws_s3_bucket", identity: "bucket region?"},
		{terraformType: "aws_iam_role", identity: "name"},
		{terraformType: "aws_lambda_function", identity: "function_name"},
		{terraformType: "aws_api_gateway_domain_name", identity: "domain_name"},
		{terraformType: "aws_iam_role_policy", identity: "role name"},
		{terraformType: "aws_iam_role_policy_attachment", identity: "role policy_arn"},
	} {
		parts := func() *schema.Shape {
			var fields []*schema.Field
			for part := range strings.FieldsSeq(tc.identity) {
				name, optional := strings.CutSuffix(part, "?")
				fields = append(fields, st.Attribute(name, cty.String, func(f *schema.Field) { f.Required, f.Optional = !optional, optional }))
			}
			return schema.NewObject(fields...)
		}
		r := &schema.Resource{Body: parts(), Identity: &schema.Identity{Body: parts()}}
		def := &kinds.Definition{TerraformType: tc.terraformType, Schema: r, Fields: st.Fields(r.Body)}
		if tc.reference != "" {
			def.Fields.Named(tc.reference).References = make([]kinds.Reference, 1)
		}
		got := finder.Identifier(finderOf(t, def)).IsSetting(st.Value(t, r.Body, "{"+tc.arguments+"}"))
		equal(t, tc.terraformType+" "+tc.arguments+tc.reference, got, tc.want)
	}
}
