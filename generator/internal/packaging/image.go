package packaging

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// The places in an image.
const (
	providerPath = "usr/local/bin/provider"
	pluginFolder = "usr/local/bin/"
	rootsPath    = "etc/ssl/certs/ca-certificates.crt"
	// Go also trusts every other file in that folder.
	moreRootsPath = "etc/ssl/certs/provider-ca-certificates.pem"
	writablePath  = "tmp"
	usersPath     = "etc/passwd"
)

const (
	// user is the one that Crossplane runs a provider as.
	user           = "2000"
	roleAnnotation = "io.crossplane.xpkg"
)

// runtime returns what all packages of an architecture share.
func (b *builder) runtime(ctx context.Context, terraform binary) (v1.Image, error) {
	base, err := b.base(ctx, terraform.arch)
	if err != nil {
		return nil, err
	}
	has, err := survey(base)
	if err != nil {
		return nil, fmt.Errorf("reading the base image: %w", err)
	}
	files, err := b.systemFiles(has)
	if err != nil {
		return nil, err
	}
	environment := []string{"HOME=/" + writablePath}
	if b.Workspace {
		cli := cmp.Or(has.program("tofu"), has.program("terraform"))
		if cli == "" || has.program("git") == "" {
			return nil, errors.New("the base image must have git, and tofu or terraform, in /usr/local/bin, /usr/bin or /bin")
		}
		environment = append(environment, "CLI="+cli)
	}
	if terraform.file != "" {
		if err := has.checkRuns(terraform); err != nil {
			return nil, err
		}
		pluginPath := terraform.pathIn(b.Provider.Name)
		files = append(files, entry{path: pluginPath, mode: 0o755, parts: []part{{file: terraform.file}}})
		environment = append(environment, "PLUGIN=/"+pluginPath)
	}
	if b.Prebuilt != nil {
		if base, err = b.withPrebuilt(ctx, base, terraform.arch); err != nil {
			return nil, err
		}
	}
	layer, err := layerOf(b.scratch, files...)
	if err != nil {
		return nil, err
	}
	return extend(base, layer, nil, func(c *v1.ConfigFile) {
		c.OS, c.Architecture = "linux", terraform.arch
		c.Config.Entrypoint, c.Config.Cmd, c.Config.User, c.Config.WorkingDir = []string{"/" + providerPath}, nil, user+":"+user, "/"
		c.Config.Env = withVariables(slices.DeleteFunc(c.Config.Env, func(variable string) bool { return strings.HasPrefix(variable, "PLUGIN=") }), environment...)
	})
}

// withVariables sets variables, each as NAME=value, in the place of any that a base image has.
func withVariables(environment []string, variables ...string) []string {
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		environment = append(slices.DeleteFunc(environment, func(old string) bool { return strings.HasPrefix(old, name+"=") }), variable)
	}
	return environment
}

// systemFiles returns what a provider needs of a system, and the base lacks.
func (b *builder) systemFiles(base contents) ([]entry, error) {
	var roots []byte
	for root := range bundle.Roots() {
		// A file cannot say that a root is trusted only up to a date.
		if root.Constraint == nil {
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	files := []entry{
		{path: rootsPath, mode: 0o644, parts: []part{{text: roots}}},
		{path: writablePath, mode: 0o1777},
	}
	files = slices.DeleteFunc(files, func(e entry) bool { return base.paths["/"+e.path] })
	// ssh refuses to run for a user with no name.
	if !strings.Contains(base.users, ":x:"+user+":") {
		users := strings.TrimSpace(strings.TrimSpace(base.users)+"\nprovider:x:"+user+":"+user+"::/"+writablePath+":/sbin/nologin") + "\n"
		files = append(files, entry{path: usersPath, mode: 0o644, parts: []part{{text: []byte(users)}}})
	}
	if b.Certificates == "" {
		return files, nil
	}
	more, err := os.ReadFile(b.Certificates)
	if err != nil {
		return nil, fmt.Errorf("--ca-certificates: %w", err)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(more) || strings.Contains(string(more), "PRIVATE KEY") {
		return nil, fmt.Errorf("--ca-certificates: %s must hold certificates in PEM form, and no key", b.Certificates)
	}
	return append(files, entry{path: moreRootsPath, mode: 0o644, parts: []part{{text: more}}}), nil
}

// image adds a package's program and description to a runtime.
func (b *builder) image(ctx context.Context, dir string, p *xpkg, runtime v1.Image, description v1.Layer) (v1.Image, error) {
	image, err := b.withOwnPart(ctx, dir, p, runtime)
	if err != nil {
		return nil, err
	}
	digest, err := description.Digest()
	if err != nil {
		return nil, err
	}
	return extend(image, description, map[string]string{roleAnnotation: "base"}, func(c *v1.ConfigFile) {
		// A file keeps no annotations. Crossplane's command line restores them from this label when it pushes.
		if c.Config.Labels == nil {
			c.Config.Labels = map[string]string{}
		}
		c.Config.Labels[roleAnnotation+":"+digest.String()] = "base"
	})
}

// extend adds a layer to an image, and changes its configuration.
func extend(image v1.Image, layer v1.Layer, annotations map[string]string, change func(*v1.ConfigFile)) (v1.Image, error) {
	mediaType, err := image.MediaType()
	if err != nil {
		return nil, err
	}
	addition := mutate.Addendum{Layer: layer, Annotations: annotations, MediaType: types.OCILayer}
	if mediaType == types.DockerManifestSchema2 {
		addition.MediaType = types.DockerLayer
	}
	if image, err = mutate.Append(image, addition); err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	config = config.DeepCopy()
	change(config)
	return mutate.ConfigFile(image, config)
}
