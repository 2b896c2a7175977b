package main

import (
	"testing"
	"time"

	"github.com/planewright/planewright/internal/sandbox/cloud"
)

func TestPacingSpreadsOnlyTheFirstReads(t *testing.T) {
	c, began := &meteredCloud{calls: map[cloud.Op]int{}}, time.Now()
	c.pace(8, 2, 4*time.Second)
	for i, call := range []struct {
		op       cloud.Op
		at, want time.Duration
	}{
		{cloud.Read, 0, 0},
		{cloud.Login, 0, 0},
		{cloud.Read, 0, 0},
		{cloud.Read, 0, time.Second},
		{cloud.Read, 0, time.Second},
		// A slow provider earns no burst.
		{cloud.Read, 10 * time.Second, 0},
		{cloud.Read, 10 * time.Second, 0},
		{cloud.Read, 10 * time.Second, time.Second},
		{cloud.Read, 10 * time.Second, time.Second},
		{cloud.Read, 10 * time.Second, 0},
	} {
		if got := c.admit(call.op, began.Add(call.at)); got != call.want {
			t.Errorf("call %d waits %v, want %v", i, got, call.want)
		}
	}
	if got := c.count(cloud.Read); got != 9 {
		t.Errorf("counted %d reads, want 9", got)
	}
}
