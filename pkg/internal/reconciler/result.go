package reconciler

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/background"
	"github.com/planewright/planewright/pkg/internal/status"
	"github.com/planewright/planewright/pkg/internal/store"
)

// WriteTimeout bounds a write to the API server that no pass waits for.
const WriteTimeout = 10 * time.Second

var writeBackoff = Backoff{First: status.Soon, Limit: 2 * time.Second}

// storeResult tries until an operation's result is written, or its Store says with store.ErrRefused that it never will be.
func (k *Kind) storeResult(op Operation, job *Job, w *warned) {
	operations, log := k.host.Operations, k.host.Options.Logger
	result := background.Result{
		Operation: op.Verb.Name, Kind: k.GVK.GroupKind().String(),
		Resource: client.ObjectKeyFromObject(job.Object).String(), ExternalName: meta.GetExternalName(job.Object),
	}
	// Only a create's name is news, and is needed whole. Another can be the very value that a person has imported.
	if secrets := job.Report.Secrets; op.Verb != Create || slices.Contains(secrets, result.ExternalName) {
		result.ExternalName = secrets.Text(result.ExternalName)
	}
	settle, logged := operations.Owe(result), ""
	for try := 1; ; try++ {
		err := k.store(op, job, w)
		if err == nil {
			settle()
			return
		}
		// The process may be killed before it can say more.
		if text := job.Report.Text(err.Error()); text != logged {
			logged = text
			log.Info("Cannot store the result of an operation yet", append(result.Fields(), "error", text)...)
		}
		if errors.Is(err, store.ErrRefused) {
			// Passes report the refusal, if any are to come.
			if !operations.Draining() {
				settle()
			}
			return
		}
		time.Sleep(writeBackoff.After(try))
	}
}

// store tries once to write an operation's result. Its events do not wait for that to work.
func (k *Kind) store(op Operation, job *Job, w *warned) error {
	ctx, cancel := context.WithTimeout(context.Background(), WriteTimeout)
	defer cancel()
	err := op.Store(ctx, job)
	if kerrors.IsForbidden(err) {
		job.Report.WarnOnce(op.Verb.Failed, "The result of the "+op.Verb.Name+" waits to be stored: "+err.Error())
	}
	k.send(job.Object, job.Report.Events, w)
	job.Report.Events = nil
	return err
}
