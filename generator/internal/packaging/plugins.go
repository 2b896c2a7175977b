package packaging

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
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
type binary struct {
	arch, file string
	// interpreter is empty unless it is dynamically linked.
	interpreter string
}

// pathIn returns the binary's path in an image. The runtime takes the provider's own name from it, to turn its log off.
func (p binary) pathIn(provider string) string {
	const prefix = "terraform-provider-"
	name := filepath.Base(p.file)
	if !strings.HasPrefix(name, prefix) {
		name = prefix + provider
	}
	return pluginFolder + name
}

// plugins returns a binary for each architecture to build for.
func (b *builder) plugins(ctx context.Context) ([]binary, error) {
	if len(b.Plugins) == 0 && !b.Linked && !b.Workspace {
		return nil, errors.New("no Terraform provider is linked in or locked, so --plugin must name its Linux binary")
	}
	available := []binary{{arch: "amd64"}, {arch: "arm64"}}
	if len(b.Plugins) > 0 {
		available = nil
	}
	for _, file := range b.Plugins {
		found, err := b.inspect(ctx, file)
		if err != nil {
			return nil, fmt.Errorf("the plugin %s: %w", file, err)
		}
		if slices.ContainsFunc(available, func(other binary) bool { return other.arch == found.arch }) {
			return nil, fmt.Errorf("the plugin %s is the second for linux/%s", file, found.arch)
		}
		available = append(available, found)
	}
	slices.SortFunc(available, func(x, y binary) int { return strings.Compare(x.arch, y.arch) })
	if err := CheckPlatforms(b.Platforms); err != nil {
		return nil, err
	}
	for _, platform := range b.Platforms {
		if !slices.ContainsFunc(available, func(p binary) bool { return "linux/"+p.arch == platform }) {
			return nil, fmt.Errorf("no --plugin is for %s", platform)
		}
	}
	return slices.DeleteFunc(available, func(p binary) bool { return len(b.Platforms) > 0 && !slices.Contains(b.Platforms, "linux/"+p.arch) }), nil
}

// CheckPlatforms refuses those that no package can be built for.
func CheckPlatforms(platforms []string) error {
	for _, platform := range platforms {
		if platform != "linux/amd64" && platform != "linux/arm64" {
			return fmt.Errorf("--platform %s is neither linux/amd64 nor linux/arm64", platform)
		}
	}
	return nil
}

// inspect describes a plugin, if the package could run it.
func (b *builder) inspect(ctx context.Context, file string) (binary, error) {
	found, err := readELF(file)
	switch {
	case err != nil:
		return found, err
	case b.Base == "" && found.interpreter != "":
		return found, errors.New("is dynamically linked, so it needs a --base image with a C library")
	case runtime.GOOS == "linux" && runtime.GOARCH == found.arch:
		return found, b.checkSchema(ctx, file)
	default:
		return found, nil
	}
}

func readELF(file string) (binary, error) {
	if _, err := os.Stat(file); err != nil {
		return binary{}, err
	}
	program, err := elf.Open(file)
	if err != nil {
		return binary{}, fmt.Errorf("is no Linux program; a package needs the provider's linux_amd64 or linux_arm64 build, unzipped (%w)", err)
	}
	defer program.Close()
	found := binary{arch: architectures[program.Machine], file: file}
	if found.arch == "" {
		return found, fmt.Errorf("is for %s, and a package is for amd64 or arm64", program.Machine)
	}
	at := slices.IndexFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
	if at < 0 {
		return found, nil
	}
	interpreter, err := io.ReadAll(program.Progs[at].Open())
	if err != nil {
		return found, fmt.Errorf("reading its ELF interpreter: %w", err)
	}
	found.interpreter, _, _ = strings.Cut(string(interpreter), "\x00")
	return found, nil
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
