package author

import (
	"archive/tar"
	"bytes"
	"crypto/x509"
	"debug/elf"
	"errors"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser"
	metav1 "github.com/crossplane/crossplane/apis/v2/pkg/meta/v1"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

// pushLibraries makes a base image of the loader and the libraries that a program needs.
func pushLibraries(t testing.TB, program, reference string) string {
	t.Helper()
	listed, err := exec.Command("ldd", program).Output()
	testbed.Must(t, err)
	headers, err := elf.Open(program)
	testbed.Must(t, err)
	defer headers.Close()
	loader, err := headers.Section(".interp").Data()
	testbed.Must(t, err)
	files := map[string]string{}
	for _, library := range regexp.MustCompile(`/[^\s\x00]+`).FindAllString(string(listed)+string(loader), -1) {
		files[library] = library
	}
	return pushBase(t, files, reference)
}

// pushBase makes a base image that has, at each path, a file of this machine's.
func pushBase(t testing.TB, files map[string]string, reference string) string {
	t.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for at, file := range files {
		content, err := os.ReadFile(file)
		testbed.Must(t, errors.Join(err, w.WriteHeader(&tar.Header{Name: at[1:], Mode: 0o755, Size: int64(len(content))})))
		_, err = w.Write(content)
		testbed.Must(t, err)
	}
	testbed.Must(t, w.Close())
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil })
	testbed.Must(t, err)
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: goruntime.GOARCH})
	testbed.Must(t, err)
	image, err = mutate.AppendLayers(image, layer)
	testbed.Must(t, err)
	tag, err := name.NewTag(reference)
	testbed.Must(t, errors.Join(err, remote.Write(tag, image)))
	return reference
}

// unpack writes an image's files into a new folder, with their modes.
func unpack(t testing.TB, image v1.Image) string {
	t.Helper()
	root := t.TempDir()
	content := mutate.Extract(image)
	defer content.Close()
	for archive := tar.NewReader(content); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return root
		}
		testbed.Must(t, err)
		file := filepath.Join(root, header.Name)
		if header.Typeflag == tar.TypeDir {
			err = os.MkdirAll(file, 0o755)
		} else {
			text, readErr := io.ReadAll(archive)
			err = errors.Join(readErr, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, text, 0o600))
		}
		testbed.Must(t, errors.Join(err, os.Chmod(file, header.FileInfo().Mode())))
	}
}

type parsed struct {
	meta *metav1.Provider
	crds []*extv1.CustomResourceDefinition
}

// parse reads a package as Crossplane does.
func parse(t testing.TB, image v1.Image) parsed {
	t.Helper()
	file := filepath.Join(unpack(t, image), "package.yaml")
	lint(t, file)
	text, err := os.Open(file)
	testbed.Must(t, err)
	metas, objects := runtime.NewScheme(), runtime.NewScheme()
	testbed.Must(t, errors.Join(metav1.AddToScheme(metas), extv1.AddToScheme(objects)))
	pkg, err := parser.New(metas, objects).Parse(t.Context(), text)
	testbed.Must(t, err)
	if len(pkg.GetMeta()) != 1 {
		t.Fatalf("the package has %d descriptions", len(pkg.GetMeta()))
	}
	p := parsed{meta: pkg.GetMeta()[0].(*metav1.Provider)}
	for _, object := range pkg.GetObjects() {
		p.crds = append(p.crds, object.(*extv1.CustomResourceDefinition))
	}
	return p
}

// requireBaseLayer wants one layer to be marked for Crossplane, and to hold the description alone.
func requireBaseLayer(t testing.TB, image v1.Image) {
	t.Helper()
	manifest, err := image.Manifest()
	testbed.Must(t, err)
	var files []string
	for _, descriptor := range manifest.Layers {
		if descriptor.Annotations["io.crossplane.xpkg"] != "base" {
			continue
		}
		layer, err := image.LayerByDigest(descriptor.Digest)
		testbed.Must(t, err)
		content, err := layer.Uncompressed()
		testbed.Must(t, err)
		archive := tar.NewReader(content)
		for header, err := archive.Next(); err == nil; header, err = archive.Next() {
			files = append(files, header.Name)
		}
		testbed.Must(t, content.Close())
	}
	if len(files) != 1 || files[0] != "package.yaml" {
		t.Errorf("the base layers hold %q", files)
	}
}

// runAsPod runs an image's entrypoint in its own root, as its user, with the repo's
// runtime config and the environment that Crossplane and the kubelet give it. It returns a way to run a subcommand in that pod.
func runAsPod(t *testing.T, cluster *harness.Cluster, repo string, image v1.Image, crds []*extv1.CustomResourceDefinition) func(stdin string, args ...string) string {
	t.Helper()
	const namespace, user = "crossplane-system", 2000
	config, err := image.ConfigFile()
	testbed.Must(t, err)
	root := unpack(t, image)
	roots, err := os.ReadFile(filepath.Join(root, "etc/ssl/certs/ca-certificates.crt"))
	if err != nil || !x509.NewCertPool().AppendCertsFromPEM(roots) || config.Config.User != "2000:2000" {
		t.Errorf("the image has the user %q, and its CA certificates give %v", config.Config.User, err)
	}
	cluster.Kubectl(t, "create", "namespace", namespace)
	account, flags, err := cluster.ApplyRuntime(repo, namespace)
	testbed.Must(t, err)
	testbed.Must(t, cluster.Grant("system:serviceaccount:"+namespace+":"+account, crds))
	const mounted = "var/run/secrets/kubernetes.io/serviceaccount/"
	for file, content := range map[string]string{
		mounted + "token": strings.TrimSpace(cluster.Kubectl(t, "-n", namespace, "create", "token", account)), mounted + "ca.crt": string(cluster.Config.CAData),
		mounted + "namespace": namespace, "dev/null": "",
	} {
		testbed.Must(t, errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(root, file)), 0o755), os.WriteFile(filepath.Join(root, file), []byte(content), 0o644)))
	}
	server, err := url.Parse(cluster.Config.Host)
	testbed.Must(t, err)
	cmd := &exec.Cmd{Path: config.Config.Entrypoint[0], Args: append(config.Config.Entrypoint, flags...), Dir: config.Config.WorkingDir, Env: append(config.Config.Env,
		"KUBERNETES_SERVICE_HOST="+server.Hostname(), "KUBERNETES_SERVICE_PORT="+server.Port(),
		"POD_NAMESPACE="+namespace, "PROVIDER_NAME=provider-tls", "REVISION_NAME=provider-tls-1",
		"TLS_CLIENT_CERTS_DIR=/tls/client", "TLS_SERVER_CERTS_DIR=/tls/server", "WEBHOOK_TLS_CERT_DIR=/tls/server",
		"METRICS_BIND_ADDRESS=127.0.0.1:0", "HEALTH_PROBE_BIND_ADDRESS=127.0.0.1:0",
	)}
	cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: root, Setpgid: true, Credential: &syscall.Credential{Uid: user, Gid: user, NoSetGroups: os.Geteuid() != 0}}
	testbed.Must(t, os.Chmod(root, 0o755))
	if os.Geteuid() != 0 {
		// In a user namespace the files are the user's own, so their modes must forbid writing.
		cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Getegid(), Size: 1}}
		testbed.Must(t, errors.Join(exec.Command("chmod", "-R", "a-w", root).Run(), os.Chmod(filepath.Join(root, "tmp"), 0o777)))
		t.Cleanup(func() { testbed.Must(t, exec.Command("chmod", "-R", "u+w", root).Run()) })
	}
	background(t, cmd)
	return func(stdin string, args ...string) string {
		sub := &exec.Cmd{Path: cmd.Path, Args: append([]string{cmd.Path}, args...), Dir: cmd.Dir, Env: cmd.Env, SysProcAttr: cmd.SysProcAttr, Stdin: strings.NewReader(stdin)}
		out, err := sub.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
}
