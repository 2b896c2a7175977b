//go:build full

package author

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/origin"
)

// BenchmarkFromAMirrorToAPackage is `make bench-package`. docs/performance.md has the method.
func BenchmarkFromAMirrorToAPackage(b *testing.B) {
	_, bin := publishRelease(b, "v0.2.0")
	ways := []struct{ name, path, script string }{
		{"prebuilt", pathWithoutGo(b), `planewright new "$SOURCE" --out repo && planewright package --repo repo --base "$BASE"`},
		{"compiled", os.Getenv("PATH"), `planewright new "$SOURCE" --out repo --runtime "$PLANEWRIGHT" && planewright package --repo repo --base "$BASE" --compile`},
	}
	for _, name := range []string{"tls", "google"} {
		b.Run(name, func(b *testing.B) {
			plugin := testbed.Plugin(b, name)
			release, base := origin.PackBinary(b, plugin), pushLibraries(b, plugin, startRegistry(b)+"/base:v1")
			for _, way := range ways {
				b.Run(way.name, func(b *testing.B) {
					before := cpuOfChildren(b)
					for b.Loop() {
						term := userOfMirror(b, []*origin.Release{release}, "PATH="+bin+":"+way.path, "GOCACHE="+b.TempDir(), "SOURCE=hashicorp/"+name, "BASE="+base)
						term.run(way.script, "Wrote ")
					}
					b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
					b.ReportMetric((cpuOfChildren(b)-before).Seconds()/float64(b.N), "cpu-s/op")
					b.ReportMetric(0, "ns/op")
				})
			}
		})
	}
}

func cpuOfChildren(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	testbed.Must(b, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
