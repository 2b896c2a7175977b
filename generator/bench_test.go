package generator_test

import (
	"testing"

	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/internal/testbed"
)

// BenchmarkGenerate is for profiles. The comparison with upjet is hack/bench/generate.
func BenchmarkGenerate(b *testing.B) {
	for _, name := range []string{"google", "aws"} {
		b.Run(name, func(b *testing.B) {
			file := testbed.Schema(b, name)
			b.ReportAllocs()
			for b.Loop() {
				_, err := generator.Generate(b.Context(), generator.Options{Schema: file, Out: b.TempDir()})
				testbed.Must(b, err)
			}
		})
	}
}
