package provider

import (
	"fmt"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"github.com/prometheus/client_golang/prometheus"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
)

// metrics are Crossplane's own, and those of the calls to the Terraform provider.
type metrics struct {
	xpcontroller.MetricOptions
	calls     *prometheus.CounterVec
	latencies *prometheus.HistogramVec
}

func registerMetrics(stateInterval time.Duration) (*metrics, error) {
	m := &metrics{
		MetricOptions: xpcontroller.MetricOptions{
			PollStateMetricInterval: stateInterval, MRMetrics: managed.NewMRMetricRecorder(), MRStateMetrics: statemetrics.NewMRStateMetrics(),
		},
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "planewright_terraform_calls_total", Help: "Calls to the Terraform provider.",
		}, []string{"operation", "type", "result"}),
		latencies: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "planewright_terraform_call_duration_seconds", Help: "How long calls to the Terraform provider took.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 12),
		}, []string{"operation", "type"}),
	}
	for _, collector := range []prometheus.Collector{m.MRMetrics, m.MRStateMetrics, m.calls, m.latencies} {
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
