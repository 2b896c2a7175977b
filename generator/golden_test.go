package generator_test

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/testbed"
)

//go:generate go test -run TestGolden . -update

var update = flag.Bool("update", false, "rewrite the golden file")

func TestGolden(t *testing.T) {
	const golden = "testdata/golden.txtar"
	r := newRepo(t)
	o := r.options(nil, "")
	o.Schema, o.Config = sample("secrets"), &config.Provider{Module: "example.org/acme", RootGroup: "acme.example.org"}
	r.run(o)

	files, archive := r.files(), &txtar.Archive{}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(file, "/") {
			continue
		}
		// The rest is long, and much like what is shown.
		shown := !strings.Contains(file, "v1beta1") && !strings.Contains(file, "providerconfig") && !strings.Contains(file, "crds/db.acme.example")
		if archive.Comment = append(archive.Comment, file+"\n"...); shown {
			archive.Files = append(archive.Files, txtar.File{Name: file, Data: []byte(files[file])})
		}
	}
	if *update {
		testbed.Must(t, os.WriteFile(golden, txtar.Format(archive), 0o644))
	}
	want, err := os.ReadFile(golden)
	testbed.Must(t, err)
	equal(t, string(want), string(txtar.Format(archive)))
}
