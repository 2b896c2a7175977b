package scaffold

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

func TestTheMakefilePassesOnWhatItIsGiven(t *testing.T) {
	const generator = "go run ./cmd/generator "
	program, err := exec.LookPath("make")
	testbed.Must(t, err)
	for _, c := range []struct {
		args                []string
		has, want, unwanted string
	}{
		{[]string{"generate", "PLUGIN=a b"}, "", generator + `--out . --plugin "a" `, `"b"`},
		{[]string{"generate", "SCHEMA=s", "DOCS=d"}, "", generator + `--out . --schema "s" --docs "d" `, "--plugin"},
		{[]string{"check", "PLUGIN=a"}, "", "|| go mod tidy " + generator + `--out . --plugin "a" --check`, "--schema"},
		{[]string{"check"}, "go.sum", "--check go mod tidy -diff", "|| go mod tidy"},
		{[]string{"upgrade", "VERSION=~> 4.0", "PLATFORMS=linux/arm64"}, "", generator + `lock "~> 4.0" --platform "linux/arm64"`, "--out"},
		{[]string{"upgrade", "PLUGIN=a"}, "", generator + `--out . --plugin "a"`, "from-the-environment"},
		{[]string{"upgrade", "VERSION=1", "PLUGIN=a"}, "", "VERSION cannot be used with", generator},
		{[]string{"run"}, "config/lock.json", generator + "fetch", "--plugin"},
		{[]string{"run", "PLUGIN=a"}, "config/lock.json", `--plugin "a"`, "fetch"},
		{[]string{"run"}, "", generator + "runtime", "fetch"},
	} {
		cmd := exec.Command(program, append(c.args, "--dry-run")...)
		cmd.Dir, cmd.Env = newRepo(t), []string{"VERSION=from-the-environment", "PATH=" + t.TempDir()}
		if c.has != "" {
			testbed.Must(t, os.WriteFile(filepath.Join(cmd.Dir, c.has), nil, 0o600))
		}
		printed, _ := cmd.CombinedOutput()
		if got := strings.Join(strings.Fields(string(printed)), " "); !strings.Contains(got, c.want) || strings.Contains(got, c.unwanted) {
			t.Errorf("make %q should have %q and not %q:\n%s", c.args, c.want, c.unwanted, printed)
		}
	}
}
