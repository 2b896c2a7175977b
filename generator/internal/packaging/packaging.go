// Package packaging builds a provider repo into Crossplane packages: OCI images
// that hold the package's description and are also the provider's runtime. It
// needs no container engine, and the go command only for what has to be compiled.
package packaging

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/planewright/planewright/generator"
)

// Options says what to package, and where to.
type Options struct {
	// Repo is the repo's folder, and Provider what the generator says of it.
	Repo     string
	Provider *generator.Report
	// Plugins are the Terraform provider's binaries, unless it is Linked.
	Plugins []string
	Linked  bool
	// Prebuilt returns the path of the prebuilt runtime. It is nil if the repo is to be compiled.
	Prebuilt func(context.Context, Platform) (string, error)
	// Workspace is set for provider-workspace. Repo is then the folder of its main, and Base must have its programs.
	Workspace bool
	// Platforms are such as linux/arm64. The default is those of Plugins, or else both.
	Platforms []string
	// Base is an image to build on, or empty.
	Base string
	// Certificates is a file of further CA certificates, or empty.
	Certificates string
	// Members picks some of a family's packages by name.
	Members []string

	// Tag is the package's name in a registry. With Push it is sent there, and otherwise written to Out.
	Tag  string
	Push bool
	Out  string
	// Log is told of each package.
	Log io.Writer
}

type builder struct {
	Options
	scratch string
}

// Build builds the packages. It checks all its input before it compiles anything.
func Build(ctx context.Context, o Options) (err error) {
	b := &builder{Options: o}
	packages, packagesErr := b.packages()
	plugins, pluginsErr := b.plugins(ctx)
	if err := errors.Join(packagesErr, pluginsErr); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "planewright-package"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	runtimes := make([]v1.Image, len(plugins))
	for i, p := range plugins {
		fmt.Fprintf(b.Log, "Compressing the programs for linux/%s\n", p.arch)
		if runtimes[i], err = b.runtime(ctx, p); err != nil {
			return fmt.Errorf("linux/%s: %w", p.arch, err)
		}
	}
	for _, p := range packages {
		if err := b.build(ctx, p, runtimes); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

func (b *builder) build(ctx context.Context, p *xpkg, runtimes []v1.Image) (err error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	description, err := layerOf(dir, p.description())
	if err != nil {
		return err
	}
	images := make([]v1.Image, len(runtimes))
	for i, runtime := range runtimes {
		if images[i], err = b.image(ctx, dir, p, runtime, description); err != nil {
			return err
		}
	}
	if b.Push {
		return b.push(ctx, p.tag, images)
	}
	for _, image := range images {
		if err := b.write(p, image); err != nil {
			return err
		}
	}
	return nil
}

func registryOptions(ctx context.Context, more ...remote.Option) []remote.Option {
	return append(more, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain))
}

func (b *builder) push(ctx context.Context, tag name.Tag, images []v1.Image) error {
	var index v1.ImageIndex = empty.Index
	for _, image := range images {
		config, err := image.ConfigFile()
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	if err := remote.WriteIndex(tag, index, registryOptions(ctx)...); err != nil {
		return fmt.Errorf("pushing: %w", err)
	}
	digest, err := index.Digest()
	fmt.Fprintf(b.Log, "Pushed %s@%s\n", tag, digest)
	return err
}

// write makes the file that Crossplane's command line would, which has one platform.
func (b *builder) write(p *xpkg, image v1.Image) error {
	config, err := image.ConfigFile()
	if err != nil {
		return err
	}
	file := filepath.Join(b.Out, p.name+"-"+config.Architecture+".xpkg")
	if err = os.MkdirAll(b.Out, 0o755); err == nil {
		defer os.Remove(file + ".partial")
		err = tarball.WriteToFile(file+".partial", p.tag, image)
	}
	if err == nil {
		err = os.Rename(file+".partial", file)
	}
	if err != nil {
		return fmt.Errorf("writing the package: %w", err)
	}
	fmt.Fprintln(b.Log, "Wrote", file)
	return nil
}
