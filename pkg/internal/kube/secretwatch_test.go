package kube_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"

	"github.com/planewright/planewright/pkg/internal/kube"
)

// secretFeed shows a watch only what a test sends it.
type secretFeed struct {
	metadata.ResourceInterface
	events    *watch.FakeWatcher
	err       error
	listTakes time.Duration
	// streams has a watch begin with all objects, in the place of a list.
	streams bool
}

func (f *secretFeed) IsWatchListSemanticsUnSupported() bool { return !f.streams }

func (f *secretFeed) List(ctx context.Context, _ metav1.ListOptions) (*metav1.PartialObjectMetadataList, error) {
	select {
	case <-time.After(f.listTakes):
	case <-ctx.Done():
	}
	return &metav1.PartialObjectMetadataList{}, f.err
}

func (f *secretFeed) Watch(context.Context, metav1.ListOptions) (watch.Interface, error) {
	f.events = watch.NewFake()
	return f.events, f.err
}

func (f *secretFeed) show(version string) {
	f.events.Modify(&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "s", ResourceVersion: version}})
}

func TestAWatchedSecretCostsARequestOnlyIfItMayHaveChanged(t *testing.T) {
	for name, c := range map[string]struct {
		after    func(*cluster, *secretFeed)
		reusable bool
		value    string
		reads    int
	}{
		"nothing has changed":      {func(*cluster, *secretFeed) {}, true, "one", 0},
		"the resource has changed": {func(*cluster, *secretFeed) {}, false, "one", 1},
		"the Secret has changed": {func(c *cluster, f *secretFeed) {
			must(c.t, c.direct.Update(c.t.Context(), secret("team", "s", "two")))
			f.show("2")
		}, true, "two", 2},
		"the watch is cut off": {func(c *cluster, f *secretFeed) {
			f.err = errDown
			f.events.Stop()
			must(c.t, c.direct.Update(c.t.Context(), secret("team", "s", "two")))
		}, true, "two", 2},
		"the API server ends the watch, and is slow to list": {func(c *cluster, f *secretFeed) {
			f.listTakes = time.Hour
			f.events.Error(&kerrors.NewResourceExpired("too old").ErrStatus)
			must(c.t, c.direct.Update(c.t.Context(), secret("team", "s", "two")))
		}, true, "two", 2},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cluster, feed, failures := newCluster(t, &typed{}), &secretFeed{}, 0
				var err error
				cluster.Secrets, err = kube.NewSecretWatch(feed, "", func(error) { failures++ })
				must(t, err)
				go func() { _ = cluster.Secrets.Start(t.Context()) }()
				must(t, cluster.direct.Create(t.Context(), secret("team", "s", "one")))
				ctx, first, _ := cluster.visit()
				cluster.value(ctx, "s")
				synctest.Wait()
				equal(t, "whether it watches before it is needed", feed.events != nil, false)
				versions, _ := cluster.KeepSecrets(first)
				time.Sleep(time.Second)
				synctest.Wait()
				feed.show("1")

				c.after(cluster, feed)
				time.Sleep(time.Minute)
				synctest.Wait()
				ctx, next, _ := cluster.visit()
				if cluster.secretReads = 0; c.reusable {
					next.Reusable = versions
				}
				equal(t, "whether the versions hold", cluster.SecretsAreAt(ctx, versions), c.value == "one")
				equal(t, "the value", cluster.value(ctx, "s"), c.value)
				equal(t, "the reads", cluster.secretReads, c.reads)
				equal(t, "whether it came from memory", next.ReadAfresh(), c.reads == 0)
				cluster.value(ctx, "s")
				equal(t, "the reads, with one afresh", cluster.secretReads, max(c.reads, 1))
				equal(t, "whether one failure was told", failures == 1, feed.err != nil)
			})
		})
	}
}

func TestAWatchThatBeginsWithAllObjectsCountsOnceItHasThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster, feed := newCluster(t, &typed{}), &secretFeed{streams: true}
		var err error
		cluster.Secrets, err = kube.NewSecretWatch(feed, "", func(error) {})
		must(t, err)
		go func() { _ = cluster.Secrets.Start(t.Context()) }()
		must(t, cluster.direct.Create(t.Context(), secret("team", "s", "one")))
		ctx, first, _ := cluster.visit()
		cluster.value(ctx, "s")
		kept, _ := cluster.KeepSecrets(first)
		reads := func() int {
			time.Sleep(time.Minute)
			synctest.Wait()
			cluster.secretReads = 0
			cluster.SecretsAreAt(ctx, kept)
			return cluster.secretReads
		}
		for _, version := range []string{"10", "20"} {
			equal(t, "the reads before all have come", reads(), 1)
			feed.show("1")
			feed.events.Action(watch.Bookmark, &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
				ResourceVersion: version, Annotations: map[string]string{metav1.InitialEventsAnnotationKey: "true"},
			}})
			equal(t, "the reads after", reads(), 0)
			feed.events.Error(&kerrors.NewResourceExpired("too old").ErrStatus)
		}
	})
}
