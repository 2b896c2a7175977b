package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/record"
)

// ClaimedError means that another managed resource has the claim.
type ClaimedError struct{ Holder string }

func (e ClaimedError) Error() string {
	return strings.TrimSuffix("another managed resource is creating an object of the same name, or adopting one: "+e.Holder, ": ")
}

// ClaimName is the name of a key's Lease.
func ClaimName(key string) string { return "claim-" + key }

// A claim is a Lease, named after a lookup key and held in the name of a record.
// It lasts from before the look that proves absence until the create's outcome is
// known, so whatever turns up under the key meanwhile is not another resource's.
func (s *Slot) claim(key string) *coordinationv1.Lease {
	return &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.store.Namespace, Name: ClaimName(key),
			Annotations: map[string]string{resourceAnnotation: s.resource},
		},
		Spec: coordinationv1.LeaseSpec{HolderIdentity: &s.name, AcquireTime: new(metav1.NowMicro())},
	}
}

// readClaim returns the claim of a key and the name of its holder, which is empty if there is none.
func (s *Slot) readClaim(ctx context.Context, key string) (*coordinationv1.Lease, string, error) {
	var lease coordinationv1.Lease
	if err := s.store.Client.Get(ctx, client.ObjectKeyFromObject(s.claim(key)), &lease); client.IgnoreNotFound(err) != nil {
		return nil, "", fmt.Errorf("reading a claim: %w", err)
	}
	return &lease, ptr.Deref(lease.Spec.HolderIdentity, ""), nil
}

// Claim takes a key, or fails with a ClaimedError. Another's claim is taken over
// when it is older than patience and its record shows no create under that key
// that still runs, or whose object may not be visible yet. A Workspace keeps its claim.
func (s *Slot) Claim(ctx context.Context, key string, patience time.Duration) error {
	claim := s.claim(key)
	err := s.store.Client.Create(ctx, claim)
	if s.madeKey, s.madeClaim = key, claim.ResourceVersion; kerrors.IsAlreadyExists(err) {
		err = s.takeOver(ctx, key, patience)
	}
	if _, taken := errors.AsType[ClaimedError](err); err != nil && !taken {
		return fmt.Errorf("claiming the name: %w", err)
	}
	return err
}

func (s *Slot) takeOver(ctx context.Context, key string, patience time.Duration) error {
	held, holder, err := s.readClaim(ctx, key)
	if err != nil {
		return err
	}
	claim := s.claim(key)
	if held.ResourceVersion == "" {
		return s.store.Client.Create(ctx, claim)
	}
	if holder != s.name {
		taken := ClaimedError{held.Annotations[resourceAnnotation]}
		if held.Spec.AcquireTime != nil && time.Since(held.Spec.AcquireTime.Time) < patience {
			return taken
		}
		r, _, err := (&Slot{store: s.store, name: holder}).Load(ctx)
		if err != nil && !errors.Is(err, record.ErrCorrupt) {
			return err
		}
		if r != nil && r.Claim == key && (r.Workspace != nil || r.Intent != nil || time.Since(r.Created) < patience) {
			return taken
		}
	}
	claim.ResourceVersion = held.ResourceVersion
	return s.store.Client.Update(ctx, claim)
}

// Renew makes a claim young again. It fails with a ClaimedError if the slot has lost it.
func (s *Slot) Renew(ctx context.Context, key string) error {
	held, holder, err := s.readClaim(ctx, key)
	if err != nil {
		return err
	}
	if holder != s.name {
		return ClaimedError{held.Annotations[resourceAnnotation]}
	}
	held.Spec.AcquireTime = new(metav1.NowMicro())
	if err := s.store.Client.Update(ctx, held); err != nil {
		return fmt.Errorf("renewing a claim: %w", err)
	}
	return nil
}

// Withdraw takes back the last Claim, unless that found a Lease or another process of the same resource has touched it since.
func (s *Slot) Withdraw(ctx context.Context, key string) error {
	if s.madeClaim == "" {
		return nil
	}
	if err := s.store.Client.Delete(ctx, s.claim(key), client.Preconditions{ResourceVersion: &s.madeClaim}); client.IgnoreNotFound(err) != nil && !kerrors.IsConflict(err) {
		return fmt.Errorf("withdrawing a claim: %w", err)
	}
	return nil
}

// Holds reports whether the slot has the claim of a key.
func (s *Slot) Holds(ctx context.Context, key string) (bool, error) {
	_, holder, err := s.readClaim(ctx, key)
	return holder == s.name, err
}

// Release gives up a key, if the slot has it.
func (s *Slot) Release(ctx context.Context, key string) error {
	if key == "" {
		return nil
	}
	// A Lease that is still as the slot made it need not be read.
	if made := s.madeClaim; made != "" && s.madeKey == key {
		s.madeKey, s.madeClaim = "", ""
		if err := s.store.Client.Delete(ctx, s.claim(key), client.Preconditions{ResourceVersion: &made}); client.IgnoreNotFound(err) == nil {
			return nil
		}
	}
	held, holder, err := s.readClaim(ctx, key)
	if err != nil || holder != s.name {
		return err
	}
	if err := s.store.Client.Delete(ctx, held, client.Preconditions{ResourceVersion: &held.ResourceVersion}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("releasing a claim: %w", err)
	}
	return nil
}
