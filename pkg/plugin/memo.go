package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planewright/planewright/pkg/plugin/internal/shortcut"
)

// Memo keeps what reads of one unchanging object have in common. The zero value is
// ready for use, and must take its place when the object changes.
type Memo struct {
	request  *tfprotov6.ReadResourceRequest
	prepared shortcut.Prepared
	// noShortcut is set once the shortcut has seen a change, which may be in how it encodes the object.
	noShortcut bool
}

type withShortcut struct {
	server
	shortcut.Reader
}

// unchanged is false, with no error, if the protocol has to be asked.
func (c *client) unchanged(ctx context.Context, t Type, memo *Memo) (bool, error) {
	reader, ok := c.server.(shortcut.Reader)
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
