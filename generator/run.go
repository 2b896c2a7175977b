package generator

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/planewright/planewright/generator/internal/infer"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/generator/internal/output"
)

// run is one call of Generate, once its kinds have names.
type run struct {
	Options
	in       *input
	inferred infer.Result
	provider *model.Provider
	change   *output.Change

	// Each job fills in its own part of these.
	configs       *model.Configs
	kinds         []builtKind
	configWarning string

	progress sync.Mutex
	done     int
}

// builtKind is what is kept of a kind's model after its files are written.
type builtKind struct {
	*model.Kind
	pin        []byte
	notes      []model.Note
	recovery   model.Recovery
	references []Reference
}

// writer is one worker. It keeps going after a fault, so that a run reports them all.
type writer struct {
	*run
	buffer []byte
	err    error
}

func (w *writer) fail(err error) { w.err = errors.Join(w.err, err) }

// write takes what an emitter appended to w.buffer, and keeps the storage for the next.
func (w *writer) write(file string, emit func(dst []byte) ([]byte, error)) {
	body, err := emit(w.buffer[:0])
	if err == nil && len(body) > 0 {
		w.buffer, err = body, w.change.Generate(file, body)
	}
	w.fail(err)
}

func (r *run) writeAll(ctx context.Context) error {
	// The schema is first because it is by far the longest job.
	jobs := []func(*writer){(*writer).schemaCopy, (*writer).scaffold, (*writer).providerConfigs, (*writer).docsCopy}
	for _, k := range r.provider.Kinds() {
		i := len(r.kinds)
		r.kinds = append(r.kinds, builtKind{Kind: k})
		jobs = append(jobs, func(w *writer) { w.kind(&r.kinds[i]) })
	}
	for _, g := range r.provider.Groups {
		jobs = append(jobs, func(w *writer) { w.group(g) })
	}
	if err := r.inParallel(ctx, jobs); err != nil || ctx.Err() != nil {
		return err
	}
	return errors.Join(r.writePins(), r.writeLock())
}

// inParallel joins the jobs' errors in the jobs' order, so that they read the same every time.
func (r *run) inParallel(ctx context.Context, jobs []func(*writer)) error {
	errs := make([]error, len(jobs))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			w := &writer{run: r}
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(jobs) {
					return
				}
				jobs[i](w)
				errs[i], w.err = w.err, nil
			}
		})
	}
	workers.Wait()
	return errors.Join(errs...)
}

func (r *run) advance() {
	r.progress.Lock()
	defer r.progress.Unlock()
	if r.done++; r.Progress != nil {
		r.Progress(r.done, len(r.kinds))
	}
}
