package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// maxRefusals is how often in a row a watch may fail to start.
const maxRefusals = 100

// readiness follows which resources have been Ready. It watches the API server, so it costs the provider nothing.
type readiness struct {
	stop func()

	mu    sync.Mutex
	ready map[string]bool
	// frozen are those that Crossplane's reconciler will not touch again until a person answers. No wait would end with them.
	frozen map[string]bool
	// latest is when the last of them became Ready.
	latest time.Time
	err    error
}

// watched is the little that is decoded of a resource or a list.
type watched struct {
	Metadata struct{ UID, ResourceVersion string }
	Status   struct{ Conditions []condition }
	Items    []watched
}

type condition struct{ Type, Status, Message string }

// watchReady follows the resources of some kinds until it is stopped.
func (r *run) watchReady(kinds ...string) *readiness {
	ctx, cancel := context.WithCancel(r.ctx)
	var watches sync.WaitGroup
	w := &readiness{ready: map[string]bool{}, frozen: map[string]bool{}, stop: func() { cancel(); watches.Wait() }}
	for _, kind := range kinds {
		crd := r.namespaced(func(crd *extv1.CustomResourceDefinition) bool { return crd.Spec.Names.Kind == kind })
		if crd == nil {
			r.fail(fmt.Errorf("no CRD has the kind %s", kind))
			continue
		}
		address, err := r.addressOf(crd)
		r.fail(err)
		watches.Go(func() {
			// The API server ends a watch that is old or has fallen behind, and refuses one until it has filled its cache of a new kind.
			for refusals := 0; refusals < maxRefusals && ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
				refusals++
				if err = w.listAndWatch(ctx, r, address); err == nil {
					refusals = 0
				}
			}
			w.mu.Lock()
			defer w.mu.Unlock()
			w.err = errors.Join(w.err, fmt.Errorf("watching each %s: %w", kind, cmp.Or(context.Cause(ctx), err)))
		})
	}
	return w
}

func (w *readiness) listAndWatch(ctx context.Context, r *run, address string) error {
	var list watched
	page, err := fetch(ctx, r.api, address)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(page, &list); err != nil {
		return err
	}
	for _, item := range list.Items {
		w.note(item)
	}
	stream, err := request(ctx, r.api, address+"?watch=true&resourceVersion="+list.Metadata.ResourceVersion, nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	for events := json.NewDecoder(stream); ; {
		var event struct{ Object watched }
		if events.Decode(&event) != nil {
			return context.Cause(ctx)
		}
		w.note(event.Object)
	}
}

func (w *readiness) note(o watched) {
	w.mu.Lock()
	defer w.mu.Unlock()
	uid := o.Metadata.UID
	delete(w.frozen, uid)
	switch {
	case w.ready[uid]:
	case slices.ContainsFunc(o.Status.Conditions, func(c condition) bool { return c.Type == "Ready" && c.Status == "True" }):
		w.ready[uid], w.latest = true, time.Now()
	case slices.ContainsFunc(o.Status.Conditions, func(c condition) bool { return strings.HasPrefix(c.Message, "cannot determine creation result") }):
		w.frozen[uid] = true
	}
}

func (w *readiness) countFrozen() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.frozen)
}

func (w *readiness) state() (ready int, latest time.Time, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.ready), w.latest, w.err
}

// awaitReady returns the moment at which a count of resources had been Ready, less those that are frozen.
func (r *run) awaitReady(w *readiness, want int, patience time.Duration) (at time.Time) {
	var ready int
	r.await(fmt.Sprint(want, " resources to be Ready"), patience, func() bool {
		var err error
		ready, at, err = w.state()
		r.fail(err)
		return ready+w.countFrozen() >= want
	})
	if r.err != nil {
		r.err = fmt.Errorf("with %d Ready: %w", ready, r.err)
	}
	return at
}
