//go:build full

package e2e

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/planewright/planewright/internal/testbed"
)

var (
	//go:embed testdata/aws.yaml
	smallConfig string
	//go:embed testdata/aws-rest.yaml
	restConfig string
	//go:embed testdata/stack-rest.yaml
	restManifest string
)

// awsConfig adds the rest of the stack to the provider that the tests share.
func awsConfig(t *testing.T) (flags []string) {
	t.Helper()
	flags = []string{"--config", filepath.Join(t.TempDir(), "aws.yaml")}
	testbed.Must(t, os.WriteFile(flags[1], []byte(strings.Replace(smallConfig, "resources:\n", restConfig, 1)), 0o600))
	for _, rule := range regexp.MustCompile(`(?m)^  (aws_\w+):`).FindAllStringSubmatch(restConfig, -1) {
		flags = append(flags, "--include", "^"+rule[1]+"$")
	}
	return flags
}

func restOfStack(a aws) (manifest string) {
	file, image := codeAndImage(a)
	return "---\n" + strings.NewReplacer("$ZIP", file, "$AMI", image).Replace(restManifest)
}

// codeAndImage returns the archive of a function, and the ID of a machine image.
func codeAndImage(a aws) (string, string) {
	var code bytes.Buffer
	archive, file := zip.NewWriter(&code), filepath.Join(a.T.TempDir(), "function.zip")
	testbed.Must(a.T, archive.AddFS(fstest.MapFS{"index.py": {Data: []byte("def handler(event, context): pass\n")}}))
	testbed.Must(a.T, archive.Close())
	testbed.Must(a.T, os.WriteFile(file, code.Bytes(), 0o600))
	return file, a.ec2("RegisterImage", "Name="+a.Namespace, "RootDeviceName=/dev/sda1").Texts("imageId")[0]
}

// replaceInRest replaces a target group that a listener uses, which its author has created first.
func replaceInRest(s *stack) {
	s.all.Find("TargetGroup", "targets").Annotate(allowReplace, "true")
	calls := s.edit("name: $NS\n    port: 80", "name: $NS-b\n    port: 8080")
	requireOrder(s.t, calls, "CreateTargetGroup", "ModifyListener", "DeleteTargetGroup")
}
