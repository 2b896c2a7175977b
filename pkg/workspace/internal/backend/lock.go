package backend

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/workspace/internal/cli"
)

const lockAnnotation = "app.terraform.io/lock-info"

// lockInfo is what the CLI says of a lock. Who is user@host.
type lockInfo struct {
	ID, Who string
	Created time.Time
}

func (s State) lease() *coordinationv1.Lease {
	return &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: s.store.Namespace, Name: "lock-" + s.name}}
}

// readLease returns a blank Lease if there is none.
func (s State) readLease(ctx context.Context) (*coordinationv1.Lease, error) {
	lease := s.lease()
	if err := s.store.Client.Get(ctx, client.ObjectKeyFromObject(lease), lease); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the Lease %s: %w", client.ObjectKeyFromObject(lease), err)
	}
	return lease, nil
}

// Lock takes the state's lock for a host. If somebody has it, the error is a *cli.Lock.
func (s State) Lock(ctx context.Context, host string) (id string, _ error) {
	lease, err := s.readLease(ctx)
	if err != nil {
		return "", err
	}
	if holder := lease.Spec.HolderIdentity; holder != nil {
		var info lockInfo
		_ = json.Unmarshal([]byte(lease.Annotations[lockAnnotation]), &info) // Without it the lock is in nobody's run.
		lock := &cli.Lock{ID: *holder, Host: info.Who[strings.LastIndex(info.Who, "@")+1:], Created: info.Created}
		return "", fmt.Errorf("the Lease %s: %w", client.ObjectKeyFromObject(lease), lock)
	}
	id = string(uuid.NewUUID())
	info, _ := json.Marshal(lockInfo{ID: id, Who: "planewright@" + host, Created: time.Now().UTC()}) //nolint:errchkjson // These always marshal.
	metav1.SetMetaDataAnnotation(&lease.ObjectMeta, lockAnnotation, string(info))
	lease.Labels, lease.Spec.HolderIdentity = labels.Merge(s.family, s.marks), &id
	if lease.ResourceVersion == "" {
		err = s.store.Client.Create(ctx, lease)
	} else {
		err = s.store.Client.Update(ctx, lease)
	}
	if err != nil {
		return "", fmt.Errorf("taking the Lease %s: %w", client.ObjectKeyFromObject(lease), err)
	}
	return id, nil
}

// Unlock releases a lock, if it is still held.
func (s State) Unlock(ctx context.Context, id string) error {
	lease, err := s.readLease(ctx)
	if err != nil || ptr.Deref(lease.Spec.HolderIdentity, "") != id {
		return err
	}
	if err := s.store.Client.Delete(ctx, lease, client.Preconditions{ResourceVersion: &lease.ResourceVersion}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("releasing the Lease %s: %w", client.ObjectKeyFromObject(lease), err)
	}
	return nil
}
