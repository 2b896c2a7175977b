package harness

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/testbed"
)

// Pod is one process of a provider.
type Pod struct {
	*testbed.Process
	// ProbeURL and MetricsURL have no path.
	ProbeURL, MetricsURL string
	// Disk is its home and temporary folder, which starts empty.
	Disk string

	logFile string
}

func (p *Provider) startPod(binary int, extra []string) (*Pod, error) {
	probes, err := testbed.FreeAddress()
	if err != nil {
		return nil, err
	}
	metrics, err := testbed.FreeAddress()
	if err != nil {
		return nil, err
	}
	log, err := os.CreateTemp(p.dir, "*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	pod := &Pod{ProbeURL: "http://" + probes, MetricsURL: "http://" + metrics, logFile: log.Name()}
	// A killed process leaves its plugins' sockets behind, and their path must be short.
	if pod.Disk, err = os.MkdirTemp("", "pod"); err != nil {
		return nil, err
	}
	cmd := exec.Command(p.Binaries[binary], lastOfEach(slices.Concat([]string{
		"--debug", "--poll=1s", "--leader-election=false", "--health-probe-bind-address=" + probes, "--metrics-bind-address=" + metrics,
	}, p.options.Flags, extra))...)
	// Nothing is inherited, so that no credentials or proxies of the user's reach a real provider.
	cmd.Env = append([]string{
		"KUBECONFIG=" + p.Kubeconfig(), "POD_NAMESPACE=" + p.Namespace, "REVISION_NAME=" + filepath.Base(pod.Disk),
		"HOME=" + pod.Disk, "TMPDIR=" + pod.Disk, "AWS_EC2_METADATA_DISABLED=true",
	}, slices.Concat(p.EnvOf(binary), p.options.Env)...)
	cmd.Stdout, cmd.Stderr = log, log
	if pod.Process, err = testbed.Start(cmd); err != nil {
		return nil, err
	}
	p.mu.Lock()
	p.pods = append(p.pods, pod)
	p.mu.Unlock()

	if p.account.isUnbound() {
		// It answers no probe until it has its role.
		return pod, nil
	}
	eventually(func() bool {
		_, err = get(pod.ProbeURL + "/healthz")
		return err == nil || !pod.Running()
	})
	if err != nil {
		return nil, fmt.Errorf("the provider did not start: %w\n%s", err, tail(pod.Log(), 40))
	}
	return pod, nil
}

// lastOfEach keeps the last of the flags that have the same name.
func lastOfEach(flags []string) []string {
	var kept []string
	for _, flag := range flags {
		name, _, _ := strings.Cut(flag, "=")
		kept = append(slices.DeleteFunc(kept, func(old string) bool { return strings.HasPrefix(old+"=", name+"=") }), flag)
	}
	return kept
}

// Running reports whether the process has not ended.
func (p *Pod) Running() bool {
	select {
	case <-p.Done():
		return false
	default:
		return true
	}
}

// Terminate sends SIGTERM and waits for the process to end, which it must do
// with status 0. To act meanwhile, use Signal and Wait.
func (p *Pod) Terminate(t testing.TB) {
	t.Helper()
	p.Signal(syscall.SIGTERM)
	select {
	case <-p.Done():
	case <-time.After(Patience):
		p.Signal(syscall.SIGQUIT) // for the stacks in its log
	}
	if err := p.Wait(); err != nil {
		t.Fatalf("after SIGTERM: %v (%s)\n%s", err, p.logFile, tail(p.Log(), 40))
	}
}

// Plugins lists the IDs of the process's children. It works on Linux only.
func (p *Pod) Plugins(t testing.TB) []int {
	t.Helper()
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.PID()))
	testbed.Must(t, err)
	var children []int
	for _, file := range threads {
		list, _ := os.ReadFile(file) // the thread may have ended
		for id := range strings.FieldsSeq(string(list)) {
			child, err := strconv.Atoi(id)
			testbed.Must(t, err)
			children = append(children, child)
		}
	}
	return children
}

// Log is what the process has printed.
func (p *Pod) Log() string { return p.logFrom(0) }

func (p *Pod) logFrom(offset int) string {
	f, err := os.Open(p.logFile)
	if err != nil {
		return err.Error()
	}
	defer f.Close()
	text, err := io.ReadAll(io.NewSectionReader(f, int64(offset), 1<<40))
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// Metrics is the whole page of metrics.
func (p *Pod) Metrics(t testing.TB) string {
	t.Helper()
	page, err := get(p.MetricsURL + "/metrics")
	testbed.Must(t, err)
	return page
}

// Metric adds up the samples of a metric that have all the labels, each written
// as it is on the page: operation="read".
func (p *Pod) Metric(t testing.TB, name string, labels ...string) float64 {
	t.Helper()
	var sum float64
	for line := range strings.SplitSeq(p.Metrics(t), "\n") {
		named := strings.HasPrefix(line, name+"{") || strings.HasPrefix(line, name+" ")
		if named && containsAll(line, labels) {
			value, err := strconv.ParseFloat(line[strings.LastIndex(line, " ")+1:], 64)
			testbed.Must(t, err)
			sum += value
		}
	}
	return sum
}

func get(url string) (string, error) {
	response, err := (&http.Client{Timeout: 30 * time.Second}).Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", url, response.Status)
	}
	return string(body), err
}

func containsAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

func tail(text string, lines int) string {
	all := slices.Collect(strings.Lines(text))
	return strings.Join(all[max(0, len(all)-lines):], "")
}
