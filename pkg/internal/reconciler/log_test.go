package reconciler

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/go-logr/logr/funcr"
)

// logged collects the lines of the default level about the bucket, without the fields that name it.
func (r *rig) logged() *journal {
	log := &journal{}
	r.host.Options.Logger = logging.NewLogrLogger(funcr.New(func(_, line string) {
		if before, after, named := strings.Cut(line, ` "kind"="Bucket.example.org" "resource"="team/b"`); named {
			log.add(strings.ReplaceAll(strings.TrimPrefix(before, `"level"=0 "msg"=`)+after, `"`, ""))
		}
	}, funcr.Options{}))
	return log
}

func TestEachOperationIsLogged(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		log := r.logged()
		r.edit(func(b *bucket) { meta.SetExternalName(b, "logs") })
		for result, want := range map[error]string{
			nil:                       "An operation has succeeded operation=update externalName=logs took=2s",
			errors.New("not hunter2"): "An operation has failed operation=update externalName=logs took=2s error=not (sensitive)",
		} {
			r.pass(func(p *Pass) error {
				p.Memory.Forget()
				p.Report.Hide("hunter2")
				return start(Update, func(*Job) error { time.Sleep(2 * time.Second); return result })(p)
			})
			time.Sleep(time.Minute)
			equal(t, "the log", log.take(), []string{"An operation has started operation=update", want})
		}
	})
}

func TestEachNewErrorIsLoggedOnce(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		log, other := r.logged(), errors.New("other")
		for _, err := range []error{errRefused, errRefused, other, other, nil, other} {
			r.pass(failWith(err))
		}
		const line = "A resource is not synced error="
		equal(t, "the log", log.take(), []string{line + "refused", line + "other", line + "other"})

		r.allow(xpv2.ManagementActionCreate)
		r.pass(nothing)
		r.pass(nothing)
		equal(t, "an error of Crossplane's reconciler", log.take(), []string{line + strings.TrimPrefix(r.synced(), "False: ")})
	})
}
