package plugin

import (
	"context"
	"errors"
	"fmt"

	"github.com/planewright/planewright/pkg/plugin/internal/child"
)

// Binary runs an unmodified provider binary as a child process, over protocol 5
// or 6. The child inherits the environment, but with Terraform's logs off.
// On Linux it dies with this process.
func Binary(path string) Factory {
	accepted := &accepted{}
	return func(ctx context.Context) (Provider, error) {
		process, err := child.Start(ctx, path)
		if err != nil {
			return nil, fmt.Errorf("starting the provider binary %s: %w", path, err)
		}
		return &client{host: childHost{process}, server: process.Server, accepted: accepted}, nil
	}
}

type childHost struct{ *child.Process }

func (h childHost) run(ctx context.Context, call func(context.Context) error) error {
	if h.Exited() {
		return notSent(errors.New("its process has ended"))
	}
	err := call(ctx)
	if err != nil && ctx.Err() != nil {
		return noAnswer(ctx)
	}
	return h.Explain(err)
}

// interrupt has nothing to do: the child's server cancels its own calls.
func (childHost) interrupt() {}
