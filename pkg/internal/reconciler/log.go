package reconciler

import (
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func (k *Kind) logOf(key client.ObjectKey) logging.Logger {
	return k.host.Options.Logger.WithValues("kind", k.GVK.GroupKind().String(), "resource", key.String())
}

// runLogged runs an operation between two lines of the log. Its error is fit to be shown.
func (k *Kind) runLogged(op Operation, job *Job) error {
	log, started := k.logOf(client.ObjectKeyFromObject(job.Object)).WithValues("operation", op.Verb.Name), time.Now()
	log.Info("An operation has started")
	err := job.Report.Explain(op.Run(job))
	// An external name can be the very value that a person has imported.
	log = log.WithValues("externalName", job.Report.Secrets.Text(meta.GetExternalName(job.Object)), "took", time.Since(started).Round(time.Millisecond).String())
	if err != nil {
		log.Info("An operation has failed", "error", err.Error())
	} else {
		log.Info("An operation has succeeded")
	}
	return err
}

// logNewError logs the stored error of a resource, unless it is the last one that this process has logged.
// The condition also has those of Crossplane's reconciler, which no client sees.
func (l *Loop[M]) logNewError(p *Pass) {
	if p.Visit.Stored == nil || p.Visit.Stored.GetCondition(xpv2.TypeSynced).Reason != xpv2.ReasonReconcileError {
		l.loggedErrors.Delete(p.Key)
		return
	}
	message := p.Visit.Stored.GetCondition(xpv2.TypeSynced).Message
	if last, _ := l.loggedErrors.Swap(p.Key, message); last != message {
		l.logOf(p.Key).Info("A resource is not synced", "error", message)
	}
}
