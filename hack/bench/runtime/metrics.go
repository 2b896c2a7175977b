package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// series is one line of a page of Prometheus metrics.
type series struct {
	name, labels string
	value        float64
}

func (s series) label(name string) string {
	_, rest, _ := strings.Cut(","+s.labels, ","+name+`="`)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}

type metrics []series

func parseMetrics(page string) (m metrics, err error) {
	for line := range strings.Lines(page) {
		at := strings.LastIndexByte(line, ' ')
		if at < 0 || line[0] == '#' {
			continue
		}
		var s series
		s.name, s.labels, _ = strings.Cut(line[:at], "{")
		if s.value, err = strconv.ParseFloat(strings.TrimSpace(line[at:]), 64); err != nil {
			return nil, fmt.Errorf("reading the metric %s: %w", s.name, err)
		}
		m = append(m, s)
	}
	return m, nil
}

func (m metrics) named(name string) metrics {
	return slices.DeleteFunc(slices.Clone(m), func(s series) bool { return s.name != name })
}

func (m metrics) with(label, value string) metrics {
	return slices.DeleteFunc(slices.Clone(m), func(s series) bool { return s.label(label) != value })
}

func (m metrics) sum() (sum float64) {
	for _, s := range m {
		sum += s.value
	}
	return sum
}

// tally is what a provider has counted. Only ours counts calls to the Terraform provider.
type tally struct {
	gets, writes, conflicts float64
	reads, plans            float64
	allocatedBytes          float64
}

func (m metrics) tally() tally {
	requests, calls := m.named("rest_client_requests_total"), m.named("planewright_terraform_calls_total")
	gets := requests.with("method", http.MethodGet).sum()
	return tally{
		gets: gets, writes: requests.sum() - gets, conflicts: requests.with("code", "409").sum(),
		reads: calls.with("operation", "read").sum(), plans: calls.with("operation", "plan").sum(),
		allocatedBytes: m.named("go_memstats_alloc_bytes_total").sum(),
	}
}

// per is what was counted since an earlier tally, for each of a count of things.
func (t tally) per(count int, before tally) tally {
	n := float64(count)
	return tally{
		(t.gets - before.gets) / n, (t.writes - before.writes) / n, (t.conflicts - before.conflicts) / n,
		(t.reads - before.reads) / n, (t.plans - before.plans) / n, (t.allocatedBytes - before.allocatedBytes) / n,
	}
}

// metrics reads the page of the run's only provider. Serving it costs ours more than upjet, so no timed stretch does this.
func (r *run) metrics() metrics {
	if r.err != nil {
		return nil
	}
	m, err := scrape(r.ctx, http.DefaultClient, "http://"+r.providers[0].metricsAt)
	r.fail(err)
	return m
}

func scrape(ctx context.Context, c *http.Client, server string) (metrics, error) {
	page, err := fetch(ctx, c, strings.TrimSuffix(server, "/")+"/metrics")
	if err != nil {
		return nil, fmt.Errorf("reading metrics: %w", err)
	}
	return parseMetrics(string(page))
}

func fetch(ctx context.Context, c *http.Client, address string) ([]byte, error) {
	reply, err := request(ctx, c, address, nil)
	if err != nil {
		return nil, err
	}
	defer reply.Close()
	return io.ReadAll(reply)
}

// request is a GET, or a POST if it has a body.
func request(ctx context.Context, c *http.Client, address string, body []byte) (io.ReadCloser, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	r, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	reply, err := c.Do(r)
	if err != nil {
		return nil, err
	}
	if reply.StatusCode != http.StatusOK {
		reply.Body.Close()
		return nil, fmt.Errorf("%s %s: %s", method, address, reply.Status)
	}
	return reply.Body, nil
}
