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
		// Three appends would leave room that both children share.
		shared := root.WithValues("controller", "bucket").WithName("worker").WithValues("group", "g").WithValues("kind", "k")
		first, second := shared.WithValues("name", "a"), shared.WithValues("name", "b")
		first.Info("polled", "planned", false)
		second.Error(errors.New("refused"), "failed", "tries", 2)
		second.V(1).Info("too detailed")
	}
	if len(lines) != 4 || !slices.Equal(lines[:2], lines[2:]) {
		t.Errorf("got %q, want the same two lines twice", lines)
	}
}

type countedValue struct{ encoded *int }

func (v countedValue) MarshalLog() any { *v.encoded++; return "value" }

func TestALazySinkEncodesOnlyForALine(t *testing.T) {
	var encoded int
	eager := funcr.New(func(string, string) {}, funcr.Options{})
	logger := logr.New(lazySink{LogSink: eager.GetSink()}).WithValues("key", countedValue{&encoded})
	logger.V(1).Info("too detailed")
	before := encoded
	if logger.Info("polled"); before != 0 || encoded != 1 {
		t.Errorf("the value was encoded %d times before a line and %d times in all", before, encoded)
	}
}
