//go:build full

package single_test

import (
	"slices"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/plugin"
)

func TestTheBlocksOfAWS(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	got := marked(t, plugin.Binary(testbed.Plugin(t, "aws")))
	for path, want := range map[string]bool{
		"aws_s3_bucket_lifecycle_configuration.rule":            false,
		"aws_s3_bucket_lifecycle_configuration.rule.expiration": true,
		"aws_s3_bucket_lifecycle_configuration.rule.filter":     true,
		"aws_s3_bucket_lifecycle_configuration.rule.filter.and": true,
		"aws_s3_bucket_lifecycle_configuration.rule.transition": false,
	} {
		if slices.Contains(got, path) != want {
			t.Errorf("%s has one item: got %t", path, !want)
		}
	}
}
