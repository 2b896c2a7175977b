package host

import (
	"errors"
	"slices"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
)

func TestALazySinkWritesWhatTheSinkItselfWould(t *testing.T) {
	var lines []string
	direct := funcr.New(func(name, line string) { lines = append(lines, name+" "+line) }, funcr.Options{})
	for _, root := range []logr.Logger{direct, logr.New(lazySink{LogSink: direct.GetSink()})} {
		shared := root.WithValues("controller", "bucket").WithName("worker")
		first, second := shared.WithValues("name", "a"), shared.WithValues("name", "b")
		first.Info("polled", "planned", false)
		second.Error(errors.New("refused"), "failed", "tries", 2)
		second.V(1).Info("too detailed")
	}
	if len(lines) != 4 || !slices.Equal(lines[:2], lines[2:]) {
		t.Errorf("got %q, want the same two lines twice", lines)
	}
}
