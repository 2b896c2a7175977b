package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// Memo keeps what reads of one unchanging object have in common. The zero value is
// ready for use, and must take its place when the object changes.
type Memo struct {
	request  *tfprotov6.ReadResourceRequest
	prepared any
	// noShortcut is set once the shortcut has seen a change, which may be in how it encodes the object.
	noShortcut bool
}

// shortcut lets a server in this process say that an object is unchanged,
// without the conversions of the protocol, which cost more than its own read.
type shortcut interface {
	// Prepare returns a request in the server's own form. That holds nothing of the
	// server, so any instance can take it.
	Prepare(*tfprotov6.ReadResourceRequest) (prepared any, err error)
	// Unchanged reads the remote object. False may be a false alarm.
	Unchanged(ctx context.Context, prepared any) (bool, []*tfprotov6.Diagnostic)
}

type withShortcut struct {
	server
	shortcut
}

// unchanged is false, with no error, if the protocol has to be asked.
func (c *client) unchanged(ctx context.Context, t Type, memo *Memo) (bool, error) {
	reader, ok := c.server.(shortcut)
	if !ok || memo.noShortcut || ctx.Err() != nil {
		return false, nil //nolint:nilerr // The protocol's call reports a context that has ended.
	}
	// A call that is abandoned goes on, and must not share the memo.
	prepared, request, same := memo.prepared, memo.request, false
	memo.prepared = nil
	var said []*tfprotov6.Diagnostic
	err := c.run(ctx, func(ctx context.Context) error {
		var unfit error
		if prepared == nil {
			prepared, unfit = reader.Prepare(request)
		}
		if unfit == nil {
			same, said = reader.Unchanged(ctx, prepared)
		}
		return nil
	})
	if err == nil {
		err = report(t.Warn, said)
	}
	if err != nil {
		return false, err
	}
	if memo.noShortcut = !same; same {
		memo.prepared = prepared
	}
	return same, nil
}
