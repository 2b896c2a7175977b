// Package sandbox lets a generated repo link the sandbox provider in. Such a repo is
// a module of its own, as an author's is, so it cannot import internal/sandbox.
package sandbox

import (
	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/sandbox/cloud"
)

// The forms of the provider.
var (
	SDKv2     = sandbox.SDKv2
	Framework = sandbox.Framework
	Protocol6 = sandbox.Protocol6
)

// Client calls the sandbox's cloud.
type Client = cloud.Client

// The calls that list objects, and that read one.
const (
	List = cloud.List
	Read = cloud.Read
)
