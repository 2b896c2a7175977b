package packaging

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"path"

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

// contents is what a base image has.
type contents struct {
	paths map[string]bool
	users string
}

func survey(base v1.Image) (contents, error) {
	has, content := contents{paths: map[string]bool{}}, mutate.Extract(base)
	defer content.Close()
	for archive := tar.NewReader(content); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return has, nil
		} else if err != nil {
			return has, err
		}
		file := path.Clean("/" + header.Name)
		if has.paths[file] = true; file == "/"+usersPath {
			users, err := io.ReadAll(archive)
			if has.users = string(users); err != nil {
				return has, err
			}
		}
	}
}

// program returns the path of a program, or nothing.
func (c contents) program(called string) string {
	for _, dir := range []string{"/usr/local/bin/", "/usr/bin/", "/bin/"} {
		if c.paths[dir+called] {
			return dir + called
		}
	}
	return ""
}
