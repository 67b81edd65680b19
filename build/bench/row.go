package main

import (
	"fmt"
	"slices"
	"time"
)

// The verdicts. A row that only informs has none.
const (
	met     = "met"
	missed  = "MISSED"
	skipped = "skipped"
)

type row struct{ work, baseline, measured, target, verdict string }

// unit formats a figure.
type unit string

const (
	count        unit = "%.0f"
	byteCount    unit = "%.0f bytes"
	milliseconds unit = "%.1f ms"
	mebibytes    unit = "%.1f MiB"
	percent      unit = "%.2f%%"
	times        unit = "%.0fx"
)

func (u unit) of(value float64) string { return fmt.Sprintf(string(u), value) }

func atMost[N int | float64](work string, value, limit N, u unit) row {
	return row{work: work, measured: u.of(float64(value)), target: "<= " + u.of(float64(limit)), verdict: verdict(value <= limit)}
}

func verdict(good bool) string {
	if good {
		return met
	}
	return missed
}

func (r row) against(baseline string) row {
	r.baseline = baseline
	return r
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func inMilliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
