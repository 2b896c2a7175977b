package child

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// maxTempDir leaves room for our directory and the socket's name in the 104
// bytes that the shortest platform allows a socket's path.
const maxTempDir = 60

func tempDir() string {
	if dir := os.TempDir(); len(dir) <= maxTempDir || runtime.GOOS == "windows" {
		return dir
	}
	return "/tmp"
}

// environment is ours with the provider's logs off: they cost CPU, and one
// setting would write every value to a file.
func environment(path, socketDir string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_LOG") })
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(path), "terraform-provider-"), "_")
	// Not strcase, which would make auth0 into AUTH_0.
	name = strings.ToUpper(strings.ReplaceAll(strings.TrimSuffix(name, ".exe"), "-", "_"))
	for _, suffix := range []string{"", "_SDK", "_SDK_PROTO", "_PROVIDER", "_PROVIDER_" + name} {
		env = append(env, "TF_LOG"+suffix+"=off")
	}
	// Old providers know only TMPDIR.
	return append(env, "PLUGIN_UNIX_SOCKET_DIR="+socketDir, "TMPDIR="+tempDir())
}
