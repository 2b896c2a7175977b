package host

import (
	"os"
	"runtime/debug"
)

// Between two collections the heap may grow by 48 MiB, and half of what is live. With Go's default,
// a small heap would be collected every few hundred polls, and a large one would double.
const (
	growthPercent = 50
	leastGrowth   = 48 << 20
)

// ballast counts as live. It is never touched, so it takes no memory itself.
var ballast []byte //nolint:unused // Only the collector sees it.

// paceCollector leaves the collector to an operator who has set it.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(growthPercent)
		ballast = make([]byte, leastGrowth*100/growthPercent)
	}
}
