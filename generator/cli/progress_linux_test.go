package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/planewright/planewright/internal/testbed"
)

func TestATerminalShowsProgress(t *testing.T) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	testbed.Must(t, err)
	defer screen.Close()
	testbed.Must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	testbed.Must(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	testbed.Must(t, err)

	code := run(t.Context(), Options{}, []string{"--out", t.TempDir(), "--schema", testbed.SandboxSchema(), "--include", "flag|image"}, io.Discard, terminal)
	testbed.Must(t, terminal.Close())
	shown, _ := io.ReadAll(screen) // A terminal ends with an error.
	want := strings.Join([]string{"Reading the schema", "Generating: 1 of 2 kinds", "Generating: 2 of 2 kinds", ""}, "\r\x1b[K")
	if code != succeeded || string(shown) != want {
		t.Errorf("exit code %d after %q, want %q", code, shown, want)
	}
}
