package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/planewright/planewright/internal/testbed/apiserver"
)

// cluster is an API server whose processes are known.
type cluster struct {
	*apiserver.Server
	serverPID, etcdPID int
}

// startCluster must not run twice at once, since it takes the new children of this process for its own.
func startCluster() (*cluster, error) {
	before := children(os.Getpid())
	server, err := apiserver.Start()
	if err != nil {
		return nil, err
	}
	started := map[string]int{}
	for _, pid := range children(os.Getpid()) {
		if !slices.Contains(before, pid) {
			started[nameOf(pid)] = pid
		}
	}
	c := &cluster{Server: server, serverPID: started["kube-apiserver"], etcdPID: started["etcd"]}
	if c.serverPID == 0 || c.etcdPID == 0 {
		return nil, errors.Join(fmt.Errorf("the API server and etcd are not among the new processes %v", started), server.Stop())
	}
	return c, nil
}

// freeze keeps a cluster that waits from taking CPU time from another subject.
func (c *cluster) freeze() error { return c.signal(syscall.SIGSTOP) }

func (c *cluster) thaw() error { return c.signal(syscall.SIGCONT) }

func (c *cluster) signal(s syscall.Signal) error {
	if err := errors.Join(syscall.Kill(c.etcdPID, s), syscall.Kill(c.serverPID, s)); err != nil {
		return fmt.Errorf("signalling the cluster: %w", err)
	}
	return nil
}

func (c *cluster) stop() error { return errors.Join(c.thaw(), c.Stop()) }
