package packaging

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/planewright/planewright/internal/repotable"
)

// tableFolder has what the prebuilt runtime reads of the repo.
const tableFolder = "usr/local/share/provider"

func programLayer(dir, program string) (v1.Layer, error) {
	return layerOf(dir, entry{path: providerPath, mode: 0o755, parts: []part{{file: program}}})
}

// withPrebuilt adds the prebuilt runtime, in a layer that all providers of a release share.
func (b *builder) withPrebuilt(ctx context.Context, image v1.Image, arch string) (v1.Image, error) {
	program, err := b.Prebuilt(ctx, Platform{"linux", arch})
	if err != nil {
		return nil, err
	}
	if found, err := readELF(program); err != nil || found.arch != arch {
		return nil, fmt.Errorf("the runtime %s is no program for linux/%s", program, arch)
	}
	layer, err := programLayer(b.scratch, program)
	if err != nil {
		return nil, err
	}
	return extend(image, layer, nil, func(*v1.ConfigFile) {})
}

// withOwnPart adds what makes a runtime that of one package: its table of kinds, or else its own program.
func (b *builder) withOwnPart(ctx context.Context, dir string, p *xpkg, runtime v1.Image) (v1.Image, error) {
	if b.Prebuilt != nil {
		return b.withTable(dir, p, runtime)
	}
	config, err := runtime.ConfigFile()
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(b.Log, "Building %s for linux/%s\n", p.name, config.Architecture)
	program := filepath.Join(dir, "provider-"+config.Architecture)
	if err := Compile(ctx, b.Repo, "./"+p.main, Platform{"linux", config.Architecture}, program); err != nil {
		return nil, err
	}
	layer, err := programLayer(dir, program)
	if err != nil {
		return nil, err
	}
	return extend(runtime, layer, nil, func(*v1.ConfigFile) {})
}

func (b *builder) withTable(dir string, p *xpkg, runtime v1.Image) (v1.Image, error) {
	index, err := repotable.Read(os.DirFS(b.Repo))
	if err != nil {
		return nil, err
	}
	files, err := index.Files(p.member)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(files))
	for i, file := range files {
		entries[i] = entry{path: path.Join(tableFolder, file), mode: 0o644, parts: []part{{file: filepath.Join(b.Repo, file)}}}
	}
	layer, err := layerOf(dir, entries...)
	if err != nil {
		return nil, err
	}
	return extend(runtime, layer, nil, func(c *v1.ConfigFile) {
		c.Config.Env = withVariables(c.Config.Env, repotable.RepoVariable+"=/"+tableFolder, repotable.MemberVariable+"="+p.member)
	})
}
