package provider

import (
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
)

// metrics are those of the calls to the Terraform provider.
type metrics struct {
	calls     *prometheus.CounterVec
	latencies *prometheus.HistogramVec
}

func registerMetrics() (*metrics, error) {
	m := &metrics{
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "planewright_terraform_calls_total", Help: "Calls to the Terraform provider.",
		}, []string{"operation", "type", "result"}),
		latencies: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "planewright_terraform_call_duration_seconds", Help: "How long calls to the Terraform provider took.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 12),
		}, []string{"operation", "type"}),
	}
	for _, collector := range []prometheus.Collector{m.calls, m.latencies} {
		if err := ctrlmetrics.Registry.Register(collector); err != nil {
			return nil, fmt.Errorf("registering metrics: %w", err)
		}
	}
	return m, nil
}

func (m *metrics) observeCall(operation, terraformType string, took time.Duration, failed bool) {
	result := "ok"
	if failed {
		result = "error"
	}
	m.calls.WithLabelValues(operation, terraformType, result).Inc()
	m.latencies.WithLabelValues(operation, terraformType).Observe(took.Seconds())
}
