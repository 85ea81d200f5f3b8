package forge

import (
	"context"
	"sync/atomic"
)

// A Meter counts the API calls that are made under one context, whichever package makes them.
type Meter struct {
	calls atomic.Int64
}

type meterKey struct{}

// WithMeter returns a context whose API calls the meter counts.
func WithMeter(ctx context.Context, m *Meter) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

// CountCall tells the context's meter, if it has one, of an API call.
func CountCall(ctx context.Context) {
	if m, ok := ctx.Value(meterKey{}).(*Meter); ok {
		m.calls.Add(1)
	}
}

// Calls returns how many were counted.
func (m *Meter) Calls() int { return int(m.calls.Load()) }
