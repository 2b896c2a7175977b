package packaging

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/planewright/planewright/generator/internal/layout"
	"github.com/planewright/planewright/pkg/plugin"
	"github.com/planewright/planewright/pkg/schema"
)

var architectures = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}

// binary is the Terraform provider for one architecture. It has no file if it is linked in.
type binary struct{ arch, file string }

// plugins returns a binary for each architecture to build for.
func (b *builder) plugins(ctx context.Context) ([]binary, error) {
	if len(b.Plugins) == 0 && !b.Linked && !b.Workspace {
		return nil, errors.New("no Terraform provider is linked in, so --plugin must name its Linux binary")
	}
	available := []binary{{arch: "amd64"}, {arch: "arm64"}}
	if len(b.Plugins) > 0 {
		available = nil
	}
	for _, file := range b.Plugins {
		arch, err := b.inspect(ctx, file)
		if err != nil {
			return nil, fmt.Errorf("--plugin %s: %w", file, err)
		}
		if slices.ContainsFunc(available, func(other binary) bool { return other.arch == arch }) {
			return nil, fmt.Errorf("--plugin %s is the second for linux/%s", file, arch)
		}
		available = append(available, binary{arch, file})
	}
	slices.SortFunc(available, func(x, y binary) int { return strings.Compare(x.arch, y.arch) })
	for _, platform := range b.Platforms {
		if platform != "linux/amd64" && platform != "linux/arm64" {
			return nil, fmt.Errorf("--platform %s is neither linux/amd64 nor linux/arm64", platform)
		}
		if !slices.ContainsFunc(available, func(p binary) bool { return "linux/"+p.arch == platform }) {
			return nil, fmt.Errorf("no --plugin is for %s", platform)
		}
	}
	return slices.DeleteFunc(available, func(p binary) bool { return len(b.Platforms) > 0 && !slices.Contains(b.Platforms, "linux/"+p.arch) }), nil
}

// inspect returns a plugin's architecture, if the package could run it.
func (b *builder) inspect(ctx context.Context, file string) (string, error) {
	if _, err := os.Stat(file); err != nil {
		return "", err
	}
	program, err := elf.Open(file)
	if err != nil {
		return "", fmt.Errorf("is no Linux program; a package needs the provider's linux_amd64 or linux_arm64 build, unzipped (%w)", err)
	}
	defer program.Close()
	arch := architectures[program.Machine]
	if arch == "" {
		return "", fmt.Errorf("is for %s, and a package is for amd64 or arm64", program.Machine)
	}
	if b.Base == "" && slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return "", errors.New("is dynamically linked, so it needs a --base image with a C library")
	}
	if runtime.GOOS == "linux" && runtime.GOARCH == arch {
		return arch, b.checkSchema(ctx, file)
	}
	return arch, nil
}

// checkSchema refuses another release than the repo's, whose values the runtime could not decode.
func (b *builder) checkSchema(ctx context.Context, file string) error {
	stored, err := os.Open(filepath.Join(b.Repo, layout.Schema))
	if err != nil {
		return err
	}
	defer stored.Close()
	want, err := schema.ReadJSON(stored, "")
	if err != nil {
		return fmt.Errorf("%s: %w", layout.Schema, err)
	}
	provider, err := plugin.Binary(file)(ctx)
	if err != nil {
		return err
	}
	defer provider.Close()
	got, err := provider.Schema(ctx)
	if err != nil {
		return fmt.Errorf("asking for its schema: %w", err)
	}
	for _, k := range b.Provider.Kinds {
		ours, theirs := want.Resources[k.TerraformType], got.Resources[k.TerraformType]
		if k.DataSource {
			ours, theirs = want.DataSources[k.TerraformType], got.DataSources[k.TerraformType]
		}
		if ours == nil || theirs == nil || ours.Version != theirs.Version || !ours.Body.Type().Equals(theirs.Body.Type()) {
			return fmt.Errorf("is not the release that the repo was generated from: %s differs. To move to it, run `make upgrade`", k.TerraformType)
		}
	}
	return nil
}
