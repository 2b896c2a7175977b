package plugin_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
	"github.com/planewright/planewright/internal/sandbox/forms"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/plugin"
)

// parentOf makes this test binary a program that only keeps the named provider running.
const parentOf = "PLANEWRIGHT_TEST_PARENT_OF"

func TestMain(m *testing.M) {
	if path := os.Getenv(parentOf); path != "" {
		_, err := plugin.Binary(path)(context.Background())
		fmt.Println(err)
		time.Sleep(time.Hour)
	}
	m.Run()
}

// childrenOf lists the processes that pid started.
func childrenOf(t *testing.T, pid int) (children []int) {
	t.Helper()
	stats, err := filepath.Glob("/proc/[0-9]*/stat")
	testbed.Must(t, err)
	for _, path := range stats {
		child, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		if _, parent := statusOf(child); parent == pid {
			children = append(children, child)
		}
	}
	return children
}

func statusOf(pid int) (running bool, parent int) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return false, 0
	}
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	parent, _ = strconv.Atoi(fields[1])
	return fields[0] != "Z", parent
}

func onlyChildOf(t *testing.T, pid int) int {
	t.Helper()
	children := childrenOf(t, pid)
	if len(children) != 1 {
		t.Fatalf("the children are %v, want one", children)
	}
	return children[0]
}

func TestAChildKilledDuringACall(t *testing.T) {
	for _, protocol := range []int{5, 6} {
		in := forms.Form{Protocol: protocol}.Start(t)
		in.Type = "sandbox_bucket"
		hold := in.Account.Inject(cloud.Match{Op: cloud.Read}, cloud.Fault{Hold: true})
		done := startRead(t.Context(), t, in)
		<-hold.Reached()
		testbed.Must(t, syscall.Kill(onlyChildOf(t, os.Getpid()), syscall.SIGKILL))
		wantError(t, <-done, unknown, "signal: killed")
		if !in.Broken() {
			t.Error("the instance is not broken")
		}
		wantError(t, <-startRead(t.Context(), t, in), notSent, "its process has ended")
	}
}

func TestAChildDiesWithItsParent(t *testing.T) {
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), parentOf+"="+testbed.SandboxPlugin(t, 6))
	out, err := parent.StdoutPipe()
	testbed.Must(t, err)
	process, err := testbed.Start(parent)
	testbed.Must(t, err)
	defer process.Kill()
	if said, _ := bufio.NewReader(out).ReadString('\n'); said != "<nil>\n" {
		t.Fatalf("the parent said %q", said)
	}
	child := onlyChildOf(t, process.PID())
	process.Kill()
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if running, _ := statusOf(child); !running {
			return
		}
	}
	t.Error("the child outlived its parent")
}

func TestCloseLeavesNoProcessAndNoFile(t *testing.T) {
	factory := plugin.Binary(testbed.SandboxPlugin(t, 6))
	// Not t.TempDir, whose path is too long for a socket.
	dir, err := os.MkdirTemp("/tmp", "close")
	testbed.Must(t, err)
	defer os.RemoveAll(dir)
	t.Setenv("TMPDIR", dir)
	p, err := factory(t.Context())
	testbed.Must(t, err)
	if files, _ := os.ReadDir(dir); len(files) == 0 {
		t.Fatal("the socket is somewhere else")
	}
	p.Close()
	files, _ := os.ReadDir(dir)
	if children := childrenOf(t, os.Getpid()); len(files)+len(children) > 0 {
		t.Errorf("left behind: %v %v", files, children)
	}
}

func TestAChildStartsWithALongTempDirAndWritesNoLog(t *testing.T) {
	testbed.SandboxPlugin(t, 6)
	dir := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	testbed.Must(t, os.Mkdir(dir, 0o700))
	t.Setenv("TMPDIR", dir)
	t.Setenv("TF_LOG_SDK_PROTO_DATA_DIR", dir)
	forms.Form{Protocol: 6}.Start(t)
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("the provider wrote %v", files)
	}
}

func TestWhatIsNotAProviderIsNamed(t *testing.T) {
	file := func(content string, mode os.FileMode) string {
		path := filepath.Join(t.TempDir(), "terraform-provider-x")
		testbed.Must(t, os.WriteFile(path, []byte(content), mode))
		return path
	}
	for want, path := range map[string]string{
		"does not exist":               filepath.Join(t.TempDir(), "missing"),
		"it is a directory":            t.TempDir(),
		"it is not executable":         file("#!/bin/sh\n", 0o644),
		"unpack it if it is":           file("PK\x03\x04", 0o755),
		"interpreter or dynamic":       file("#!/no/such/shell\n", 0o755),
		`it said "usage: x"`:           file("#!/bin/sh\necho 'usage: x'\n", 0o755),
		"exit status 3":                file("#!/bin/sh\nexit 3\n", 0o755),
		"neither plugin protocol 5 no": file("#!/bin/sh\necho '1|4|unix|/none|grpc'\n", 0o755),
	} {
		if _, err := plugin.Binary(path)(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := plugin.Binary(file("#!/bin/sh\nsleep 600\n", 0o755))(ctx); err == nil || !strings.Contains(err.Error(), "no handshake") {
		t.Errorf("a silent program gave %v", err)
	}
}
