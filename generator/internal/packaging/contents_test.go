package packaging

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/planewright/planewright/internal/testbed"
)

// imageOf surveys an image of empty files, and of links that are written as from>to.
func imageOf(t *testing.T, files string) contents {
	t.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for file := range strings.FieldsSeq(files) {
		header := &tar.Header{Typeflag: tar.TypeReg}
		if header.Name, header.Linkname, _ = strings.Cut(file, ">"); header.Linkname != "" {
			header.Typeflag = tar.TypeSymlink
		}
		testbed.Must(t, w.WriteHeader(header))
	}
	testbed.Must(t, w.Close())
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil })
	testbed.Must(t, err)
	image, err := mutate.AppendLayers(empty.Image, layer)
	testbed.Must(t, err)
	has, err := survey(image)
	testbed.Must(t, err)
	return has
}

func TestABaseMustHaveThePluginsInterpreter(t *testing.T) {
	const noLoader = "lacks /lib64/ld.so, the ELF interpreter of p"
	plugin := binary{file: "p", interpreter: "/lib64/ld.so"}
	for name, c := range map[string]struct{ files, want string }{
		"plain files":                   {"lib64/ld.so", "<nil>"},
		"a merged usr":                  {"lib>usr/lib lib64>usr/lib64 usr/lib64/ld.so>/lib/gnu/ld.so usr/lib/gnu/ld.so", "<nil>"},
		"a relative link behind a link": {"lib64>usr/lib64 usr/lib64/ld.so>../lib/ld.so usr/lib/ld.so", "<nil>"},
		"musl alone":                    {"lib/ld-musl-x86_64.so.1", noLoader},
		"no C library":                  {"etc/passwd", noLoader},
		"a link to nothing":             {"lib64/ld.so>/lib/ld.so", noLoader},
		"a circle of links":             {"lib64>lib lib>lib64", noLoader},
	} {
		if got := fmt.Sprint(imageOf(t, c.files).checkRuns(plugin)); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	testbed.Must(t, imageOf(t, "etc/passwd").checkRuns(binary{file: "static"}))
}

func TestThePluginKeepsAProvidersNameInTheImage(t *testing.T) {
	for file, want := range map[string]string{
		"in/terraform-provider-google-beta_v7.1.0_x5": "usr/local/bin/terraform-provider-google-beta_v7.1.0_x5",
		"in/plugin-arm64": "usr/local/bin/terraform-provider-gcp",
	} {
		if got := (binary{file: file}).pathIn("gcp"); got != want {
			t.Errorf("%s is at %s", file, got)
		}
	}
}
