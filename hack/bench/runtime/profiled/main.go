// Profiled is the sandbox provider as a plugin on protocol 5 that also serves Go's profiles on loopback.
// It writes their address to a file in $PROFILE_ADDRESSES that is named after its process ID.
package main

import (
	"errors"
	"log"
	"net"
	"net/http"
	_ "net/http/pprof"
	"os"
	"path/filepath"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"

	"github.com/planewright/planewright/internal/sandbox"
)

func main() {
	if err := serve(os.Getenv("PROFILE_ADDRESSES")); err != nil {
		log.Fatal(err)
	}
}

func serve(dir string) error {
	if dir == "" {
		return errors.New("PROFILE_ADDRESSES is not set")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, strconv.Itoa(os.Getpid())), []byte(listener.Addr().String()), 0o600); err != nil {
		return err
	}
	go func() { log.Fatal(http.Serve(listener, nil)) }()
	return tf5server.Serve(sandbox.Address, sandbox.Protocol5)
}
