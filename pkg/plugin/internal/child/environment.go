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
// setting would write every value to a file. A provider heeds only the variable
// with its own name, so one that is off already stays, in case the file has another.
func environment(path, socketDir string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		isOff := strings.HasPrefix(entry, "TF_LOG_PROVIDER_") && strings.HasSuffix(strings.ToLower(entry), "=off")
		return strings.HasPrefix(entry, "TF_LOG") && !isOff
	})
	env = append(env, "TF_LOG=off", "TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_PROVIDER=off")
	// The name may be followed by a version or a platform, and may have a dash itself.
	variable := "TF_LOG_PROVIDER"
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(path), "terraform-provider-"), "_")
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' || r == '.' }) {
		variable += "_" + strings.ToUpper(word)
		env = append(env, variable+"=off")
	}
	// Old providers know only TMPDIR.
	return append(env, "PLUGIN_UNIX_SOCKET_DIR="+socketDir, "TMPDIR="+tempDir())
}
