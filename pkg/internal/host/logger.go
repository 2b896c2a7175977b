package host

import (
	"log/slog"
	"os"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"
)

func newLogger(debug bool) logging.Logger {
	from := func(level slog.Level) logr.Logger {
		if debug {
			level = slog.LevelInfo - 1
		}
		return logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: nameDebugLevel}))
	}
	// controller-runtime announces each of what may be thousands of controllers.
	ctrl.SetLogger(logr.New(lazySink{LogSink: from(slog.LevelError).GetSink()}))
	return logging.NewLogrLogger(from(slog.LevelInfo))
}

// nameDebugLevel gives logr's first verbose level a name, which slog would call DEBUG+3.
func nameDebugLevel(_ []string, a slog.Attr) slog.Attr {
	if level, ok := a.Value.Any().(slog.Level); ok && level < slog.LevelInfo {
		return slog.Any(a.Key, slog.LevelDebug)
	}
	return a
}

// lazySink encodes its values only when a line is written. controller-runtime
// adds four for each reconcile, which nearly never writes one.
type lazySink struct {
	logr.LogSink
	values []any
}

func (s lazySink) WithValues(values ...any) logr.LogSink {
	return lazySink{s.LogSink, slices.Concat(s.values, values)}
}

func (s lazySink) WithName(name string) logr.LogSink {
	return lazySink{s.LogSink.WithName(name), s.values}
}

func (s lazySink) Info(level int, message string, values ...any) {
	s.LogSink.Info(level, message, slices.Concat(s.values, values)...)
}

func (s lazySink) Error(err error, message string, values ...any) {
	s.LogSink.Error(err, message, slices.Concat(s.values, values)...)
}
