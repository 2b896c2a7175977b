package host

import "os"

// ballast is never touched, so it takes no memory itself. It lets a small heap grow by as much
// again before it is collected, where a collection would otherwise follow every few hundred polls.
var ballast []byte //nolint:unused // Only the collector sees it.

// spareSmallHeap leaves the collector to an operator who has set it.
func spareSmallHeap() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 32<<20)
	}
}
