package reconciler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/kube"
	"github.com/planewright/planewright/pkg/internal/status"
)

// longestFailure ends retries that nobody can see or stop.
const longestFailure = time.Hour

// vanished is a resource that went with the finalizer on. Passes delete a copy in memory, and a namesake waits.
type vanished struct {
	key    client.ObjectKey
	object resource.Managed

	confirmed, hasNamesake bool
	failingSince           time.Time
}

// vanishedAt returns the vanished resource that a pass is to work on, if there is one.
func (l *Loop[M]) vanishedAt(ctx context.Context, key client.ObjectKey) (*vanished, error) {
	v := l.departures.find(key)
	if v == nil {
		return nil, nil
	}
	now := &metav1.PartialObjectMetadata{}
	now.SetGroupVersionKind(l.GVK)
	if err := l.host.Manager.GetAPIReader().Get(ctx, key, now); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("looking for a resource that has left the cache: %w", err)
	}
	if !v.confirmed {
		if moved, err := l.leftShard(ctx, v, now); err != nil {
			return nil, err
		} else if moved {
			l.departures.forget(v)
			return nil, nil
		}
		v.confirmed = true
		l.host.Options.Logger.Info("Finishing a resource that vanished with its finalizer on", "kind", l.GVK.Kind, "resource", key.String())
	}
	v.hasNamesake = now.UID != ""
	if m := l.recall(key); (m != nil && m.shared.uid != v.object.GetUID()) || (v.hasNamesake && !l.host.Shard.Has(now)) {
		l.giveUp(ctx, v, "another resource of its name may be using the record")
		return nil, nil
	}
	return v, nil
}

// leftShard tells a change of labels from a deletion, which look alike to a watch.
func (k *Kind) leftShard(ctx context.Context, v *vanished, now client.Object) (bool, error) {
	if exists := now.GetUID() == v.object.GetUID(); exists || k.host.Shard == "" {
		return exists, nil
	}
	// It may have moved and been orphaned since, so ask about the moment of the event.
	then := &metav1.PartialObjectMetadataList{}
	then.SetGroupVersionKind(kube.ListOf(k.GVK))
	err := k.host.Manager.GetAPIReader().List(ctx, then, client.InNamespace(v.key.Namespace), client.MatchingFields{"metadata.name": v.key.Name},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: v.object.GetResourceVersion(), ResourceVersionMatch: metav1.ResourceVersionMatchExact}})
	if tooLate := kerrors.IsResourceExpired(err); err == nil || tooLate {
		return tooLate || len(then.Items) > 0, nil
	}
	return false, fmt.Errorf("asking whether a resource has left the shard: %w", err)
}

// afterVanished ends the work on a vanished resource when that is done, or cannot be. It wakes any namesake.
func (l *Loop[M]) afterVanished(ctx context.Context, v *vanished, p *Pass, comesAgain bool) {
	synced := v.object.GetCondition(xpv2.TypeSynced)
	switch m := l.recall(v.key); {
	case !isHeld(v.object):
		l.departures.forget(v)
	case !comesAgain:
		l.giveUp(ctx, v, cmp.Or(synced.Message, string(synced.Reason)))
	case (m != nil && m.shared.running != nil) || synced.Status != corev1.ConditionFalse:
		return
	case slices.ContainsFunc(p.Report.Problems, func(p status.Problem) bool { return p.NeedsPerson }) || v.failsTooLong(l.host.SettlingPeriod):
		l.giveUp(ctx, v, synced.Message)
	default:
		return
	}
	l.Wake(v.key)
}

// failsTooLong notes a failure. A namesake waits out the settling period, which a look for a failed create's object takes.
func (v *vanished) failsTooLong(settlingPeriod time.Duration) bool {
	v.failingSince = cmp.Or(v.failingSince, time.Now())
	failing := time.Since(v.failingSince)
	return failing > max(longestFailure, settlingPeriod) || (v.hasNamesake && failing > settlingPeriod)
}

func (k *Kind) giveUp(ctx context.Context, v *vanished, why string) {
	k.departures.forget(v)
	// If this fails, the ProviderConfig's controller releases the usage once it is collected.
	_ = k.usage.Untrack(ctx, v.object)
	record := k.host.Records.Slot(k.GVK.GroupKind(), v.key).Name()
	k.host.Options.Logger.Info("Cannot finish a resource that vanished", "kind", k.GVK.Kind, "resource", v.key.String(), "record", record, "error", why)
	k.host.Events.Event(v.object, event.Warning(event.Reason(status.PossibleLeak), errors.New(status.Shorten(
		fmt.Sprintf("The resource vanished with its finalizer on, and what it managed may be left. Its record is %s. It could not be finished: %s", record, why), status.MaxMessage))))
}
