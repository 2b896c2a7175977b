package providerconfig

import (
	"testing"
	"time"
)

func TestManyUsagesAreCountedLessOften(t *testing.T) {
	for usages, want := range map[int64]time.Duration{0: 2 * time.Second, 500: 2 * time.Second, 10_000: 30 * time.Second, 50_000: time.Minute} {
		if got := countDelay(usages); got != want {
			t.Errorf("%d usages: got %v, want %v", usages, got, want)
		}
	}
}
