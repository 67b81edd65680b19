package mirror

import (
	"context"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

// Current brings the mirror of the call's place up to date.
func (m *Mirror) Current(ctx context.Context, call *catalog.Call) (Checked, error) {
	result, err := m.Run(ctx, call.Studio, studio.Call{Program: checkProgram}, Options{OnProgress: call.Report})
	return result.Checked, err
}

// ForReading is Current, except that during a playtest it gives the last known state and when that was confirmed.
func (m *Mirror) ForReading(ctx context.Context, call *catalog.Call) (_ Checked, asOf time.Time, _ error) {
	checked, err := m.Current(ctx, call)
	if !problem.Has(err, studio.CodePlaying) {
		return checked, time.Time{}, err
	}
	state, checkedAt, failure := m.Latest(call.Studio.Key())
	if failure != nil || checkedAt.IsZero() {
		return checked, time.Time{}, err
	}
	return Checked{State: state}, checkedAt, nil
}
