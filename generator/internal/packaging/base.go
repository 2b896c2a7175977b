package packaging

import (
	"context"
	"fmt"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

func (b *builder) base(ctx context.Context, arch string) (v1.Image, error) {
	if b.Base == "" {
		return mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), nil
	}
	reference, err := name.ParseReference(b.Base)
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	image, err := remote.Image(reference, registryOptions(ctx, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))...)
	if err != nil {
		return nil, fmt.Errorf("fetching the base image: %w", err)
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, fmt.Errorf("fetching the base image: %w", err)
	}
	if config.Architecture != arch {
		return nil, fmt.Errorf("the base image is for %s only", config.Architecture)
	}
	return image, nil
}
