// Package meddler changes a record in each way that only its own package may.
package meddler

import "github.com/planewright/planewright/pkg/internal/record"

type holder struct{ record record.Record }

func meddle(h *holder, w *record.Workspace, intent record.Intent, takeover *record.Takeover, leaks record.Leaks, run record.Run) *string {
	h.record = record.Record{Claim: h.record.Attempt}
	h.record.TakeClaim("allowed")

	h.record.Partial = true
	h.record.State.SchemaVersion = 1
	intent.Beat++
	_, (*takeover).HeldGeneration = 0, 1
	leaks.Times[0] = intent.Started
	for _, w.Unread = range []string{"a"} {
	}
	return &run.Host
}
