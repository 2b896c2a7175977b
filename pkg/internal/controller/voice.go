package controller

import (
	"errors"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/mask"
	"github.com/planewright/planewright/pkg/internal/reconciler"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/plugin"
)

// Reasons of events. The first two are those that Crossplane's reconciler uses.
const (
	reasonCannotConnect event.Reason = "CannotConnectToProvider"
	reasonCannotObserve event.Reason = "CannotObserveExternalResource"

	reasonAdopted         event.Reason = "AdoptedExternalResource"
	reasonRecovered       event.Reason = "RecoveredExternalResource"
	reasonPendingChange   event.Reason = "PendingChange"
	reasonProviderWarning event.Reason = "ProviderWarning"
	reasonHiddenSeed      event.Reason = "InitProviderHidden"
	reasonRecordSetAside  event.Reason = "RecordSetAside"
	reasonHookFailed      event.Reason = "HookFailed"
	reasonPossibleLeak    event.Reason = "PossibleLeak"
)

// voice is the one way from a provider's words to a condition, an event or a log.
type voice struct {
	events  event.Recorder
	object  client.Object
	fields  kinds.Fields
	secrets mask.Secrets
	said    *said
}

func (v *voice) hide(secrets mask.Secrets) { v.secrets = append(v.secrets, secrets...) }

func (v voice) text(message string) string {
	return reconciler.Shorten(v.secrets.Text(message), reconciler.MaxMessage)
}

// explain returns an error that is fit to be shown, with the manifest's paths and no secret.
func (v voice) explain(err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	if answer, ok := errors.AsType[plugin.Diagnostics](err); ok {
		spelled := make([]string, 0, len(answer))
		for _, d := range answer {
			if !d.Warning {
				spelled = append(spelled, v.spell(d))
			}
		}
		message = strings.Replace(message, answer.Error(), strings.Join(spelled, "; "), 1)
	}
	return errors.New(v.text(message))
}

func (v voice) spell(d plugin.Diagnostic) string {
	message := d.Summary
	if d.Detail != "" && d.Detail != d.Summary {
		message += ": " + d.Detail
	}
	if path, ok := codec.FieldPath(v.fields, d.Path); ok {
		return forProviderPath + "." + path + ": " + message
	}
	return message
}

func (v *voice) diagnostic(d plugin.Diagnostic) { v.warnOnce(reasonProviderWarning, v.spell(d)) }

func (v voice) hookFailed(err error) { v.warnOnce(reasonHookFailed, err.Error()) }

// warnOnce warns once for each generation of the object.
func (v voice) warnOnce(reason event.Reason, message string) {
	if v.said.first(v.object.GetGeneration(), message) {
		v.warn(reason, message)
	}
}

func (v voice) warn(reason event.Reason, message string) {
	v.events.Event(v.object, event.Warning(reason, errors.New(v.text(message))))
}

func (v voice) tell(reason event.Reason, message string) {
	v.events.Event(v.object, event.Normal(reason, v.text(message)))
}
