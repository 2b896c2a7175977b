package provider

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// The metrics of the calls to the Terraform provider.
var (
	calls = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "planewright_terraform_calls_total", Help: "Calls to the Terraform provider.",
	}, []string{"operation", "type", "result"})
	latencies = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "planewright_terraform_call_duration_seconds", Help: "How long calls to the Terraform provider took.",
		Buckets: prometheus.ExponentialBuckets(0.001, 4, 12),
	}, []string{"operation", "type"})
)

func observeCall(operation, terraformType string, took time.Duration, failed bool) {
	result := "ok"
	if failed {
		result = "error"
	}
	calls.WithLabelValues(operation, terraformType, result).Inc()
	latencies.WithLabelValues(operation, terraformType).Observe(took.Seconds())
}
