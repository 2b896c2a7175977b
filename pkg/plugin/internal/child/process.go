// Package child runs a provider binary, and speaks to it as a protocol 6 server.
package child

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/planewright/planewright/pkg/internal/tether"
)

const (
	// shutdownTimeout is how long a child may take to leave before it is killed.
	shutdownTimeout = 2 * time.Second
	// lastWordsTimeout is how long a failed call waits to learn how the child ended.
	lastWordsTimeout = time.Second
	// window is as large as gRPC lets one grow. Fixing it spares the ping with which each call would measure the socket.
	window = 16 << 20
)

// Process is a running provider binary.
type Process struct {
	// Server makes the provider's calls.
	Server *Server

	cmd       *exec.Cmd
	client    *goplugin.Client
	stderr    *stderr
	socketDir string
	kill      context.CancelFunc

	connection   connection
	disconnected atomic.Bool
	closeOnce    sync.Once
	closed       chan struct{}
}

// connection is what go-plugin dispenses.
type connection struct {
	*grpc.ClientConn
	exited <-chan struct{}
}

// rawPlugin takes the place of the generated stubs, which are internal to terraform-plugin-go.
type rawPlugin struct {
	goplugin.NetRPCUnsupportedPlugin
}

func (rawPlugin) GRPCServer(*goplugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (rawPlugin) GRPCClient(ctx context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return connection{conn, ctx.Done()}, nil
}

// Start runs the binary and connects to it.
func Start(ctx context.Context, path string) (*Process, error) {
	// A bare name means a file here, not a program on the PATH.
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist
	} else if err == nil && info.IsDir() {
		return nil, errors.New("it is a directory: give the terraform-provider-* file inside it")
	}
	p, err := newProcess(path)
	if err != nil {
		return nil, err
	}
	started := make(chan error, 1)
	go func() {
		// Linux sends the parent-death signal when the thread that forked ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- p.connect()
		<-p.closed
	}()
	spare := context.AfterFunc(ctx, p.kill)
	err = <-started
	if !spare() {
		p.Close()
		return nil, fmt.Errorf("no handshake from it yet: %w", context.Cause(ctx))
	}
	if err != nil {
		p.Close()
		return nil, p.startError(err)
	}
	return p, nil
}

func newProcess(path string) (*Process, error) {
	socketDir, err := os.MkdirTemp(tempDir(), "planewright")
	if err != nil {
		return nil, fmt.Errorf("making a directory for its socket: %w", err)
	}
	life, kill := context.WithCancel(context.Background())
	cmd := exec.CommandContext(life, path)
	cmd.Env = environment(path, socketDir)
	tether.Tie(cmd)
	p := &Process{cmd: cmd, stderr: &stderr{}, socketDir: socketDir, kill: kill, closed: make(chan struct{})}
	plugins := goplugin.PluginSet{"provider": rawPlugin{}}
	p.client = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig: goplugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]goplugin.PluginSet{5: plugins, 6: plugins},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Cmd:              cmd,
		SkipHostEnv:      true,
		AutoMTLS:         true,
		GRPCDialOptions:  []grpc.DialOption{grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window)},
		Stderr:           p.stderr,
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
	})
	return p, nil
}

func (p *Process) connect() error {
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	dispensed, err := protocol.Dispense("provider")
	if err != nil {
		return err
	}
	p.connection, _ = dispensed.(connection)
	p.Server, err = newServer(p.connection.ClientConn, p.client.NegotiatedVersion())
	return err
}

// startError names the cause, which go-plugin buries in a page of guesses.
func (p *Process) startError(err error) error {
	first, _, _ := strings.Cut(err.Error(), "\n")
	switch {
	case errors.Is(err, fs.ErrPermission):
		return errors.New("it is not executable: permission denied")
	case errors.Is(err, syscall.ENOEXEC):
		return fmt.Errorf("it is not a program for %s/%s: unpack it if it is an archive, or get the build for this platform", runtime.GOOS, runtime.GOARCH)
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("the interpreter or dynamic loader that it needs is missing")
	case strings.Contains(strings.ToLower(first), "incompatible api version"):
		return fmt.Errorf("it speaks neither plugin protocol 5 nor 6: %s", first)
	case strings.HasPrefix(first, "Unrecognized remote plugin message"):
		// It has been sent nothing yet, so what it wrote holds none of our secrets.
		said := strings.TrimPrefix(first, "Unrecognized remote plugin message:") + " " + p.stderr.firstLine()
		if said = strings.TrimSpace(said); said == "" {
			return fmt.Errorf("it is not a Terraform provider, or cannot run here: it ended without a handshake (%s)", p.cmd.ProcessState)
		}
		return fmt.Errorf("it is not a Terraform provider, or cannot run here: in place of a handshake it said %.200q", said)
	default:
		return errors.New(first)
	}
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool { return p.client.Exited() }

// Broken reports whether the process has ended or dropped its connection.
func (p *Process) Broken() bool { return p.disconnected.Load() || p.Exited() }

// Explain turns the error of a call that lost its connection into how the process ended.
func (p *Process) Explain(err error) error {
	if code := status.Code(err); code != codes.Unavailable && code != codes.Canceled {
		return err
	}
	p.disconnected.Store(true)
	select {
	case <-p.connection.exited:
	case <-time.After(lastWordsTimeout):
		return fmt.Errorf("the connection to the provider's process was lost: %w", err)
	}
	if trace := p.stderr.crash(); trace != "" {
		return fmt.Errorf("the provider crashed: %s", trace)
	}
	return fmt.Errorf("the provider's process ended during the call (%s)", p.cmd.ProcessState)
}

// Close ends the process and waits for it.
func (p *Process) Close() {
	p.closeOnce.Do(func() {
		timer := time.AfterFunc(shutdownTimeout, p.kill)
		defer timer.Stop()
		p.client.Kill()
		p.kill()
		_ = os.RemoveAll(p.socketDir)
		close(p.closed)
	})
}
