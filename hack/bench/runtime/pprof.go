package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

// startCPUProfile profiles the process that serves Go's profiles at an address, until stop writes the result to a file.
func startCPUProfile(address string) (stop func(file string) error, err error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintf(conn, "GET /debug/pprof/profile?seconds=86400 HTTP/1.1\r\nHost: %s\r\n\r\n", address); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return func(file string) error {
		defer conn.Close()
		// The server wants the length in advance. It ends early, and still answers, when our half of the connection closes.
		if err := errors.Join(conn.SetDeadline(time.Now().Add(time.Minute)), conn.(*net.TCPConn).CloseWrite()); err != nil {
			return err
		}
		reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		data, err := io.ReadAll(reply.Body)
		if reply.StatusCode != http.StatusOK {
			return fmt.Errorf("%s: %s", reply.Status, data)
		}
		return errors.Join(err, os.WriteFile(file, data, 0o600))
	}, nil
}

// saveHeapProfile saves what is live now, and what has been allocated since the process started.
func saveHeapProfile(ctx context.Context, address, file string) error {
	data, err := fetch(ctx, http.DefaultClient, "http://"+address+"/debug/pprof/heap?gc=1")
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}
