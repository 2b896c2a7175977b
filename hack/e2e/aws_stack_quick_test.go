//go:build !full

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

func awsConfig(*testing.T) (flags []string) {
	return []string{"--config", filepath.Join(testbed.Root(), "hack", "e2e", "testdata", "aws.yaml")}
}

func restOfStack(aws) (manifest string) { return "" }

func replaceInRest(*stack) {}
