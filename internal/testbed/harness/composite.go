package harness

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
)

// Composed is a resource that a composite keeps applying: by server-side apply, with force and under a
// field manager of its own, whenever the resource changes.
type Composed struct {
	*Object
	// Stop ends the composite, which must precede a deletion. The end of the test calls it too.
	Stop func()

	mu      sync.Mutex
	desired *unstructured.Unstructured
	version string
	undone  atomic.Int64
}

// Compose applies one object as a composite would.
func (s *Scope) Compose(manifest string) *Composed {
	s.T.Helper()
	c := &Composed{Object: s.track(s.parse(manifest)[0])}
	c.Change(manifest)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(tick) {
			if err := c.restore(); err != nil {
				s.T.Errorf("composing %s: %v", c, err)
				return
			}
		}
	})
	c.Stop = func() {
		cancel()
		running.Wait()
	}
	s.T.Cleanup(c.Stop)
	return c
}

// Change gives the composite another manifest, and applies it.
func (c *Composed) Change(manifest string) {
	t := c.scope.T
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.desired = c.scope.parse(manifest)[0]
	_, err := c.apply("")
	testbed.Must(t, err)
}

// Undone counts how often the composite has had to put back what someone took from it.
func (c *Composed) Undone() int { return int(c.undone.Load()) }

func (c *Composed) restore() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := stubOf(c.Object)
	if err := c.scope.Client.Get(context.Background(), c.ObjectKey, now); err != nil || now.GetResourceVersion() == c.version {
		return err
	}
	applied, err := c.apply(now.GetResourceVersion())
	if kerrors.IsConflict(err) {
		return nil
	} else if err == nil && composedFields(applied) != composedFields(now) {
		c.undone.Add(1)
	}
	return err
}

const compositeManager = "apiextensions.crossplane.io/composed/test"

// apply changes only the given version, if there is one, so that nothing is undone unseen.
func (c *Composed) apply(version string) (*unstructured.Unstructured, error) {
	u := c.desired.DeepCopy()
	u.SetResourceVersion(version)
	err := c.scope.Client.Apply(context.Background(), client.ApplyConfigurationFromUnstructured(u),
		client.FieldOwner(compositeManager), client.ForceOwnership)
	c.version = u.GetResourceVersion()
	return u, err
}

// composedFields lists what the composite owns. A field that another has changed or removed is not among them.
func composedFields(u *unstructured.Unstructured) string {
	for _, entry := range u.GetManagedFields() {
		if entry.Manager == compositeManager {
			return entry.FieldsV1.String()
		}
	}
	return ""
}
