// Package shortcut lets a server in this process say that an object is unchanged,
// without the conversions of the protocol, which cost more than its own read.
package shortcut

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// Prepared is a request in a server's own form. It holds nothing of the server, so any instance can take it.
type Prepared any

// Reader is a server that has the shortcut.
type Reader interface {
	Prepare(*tfprotov6.ReadResourceRequest) (Prepared, error)
	// Unchanged reads the remote object. False may be a false alarm.
	Unchanged(context.Context, Prepared) (bool, []*tfprotov6.Diagnostic)
}
