package webhook

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// registerMetrics reports the stored checkpoint, so that all replicas agree, whichever one sends.
func registerMetrics(registry prometheus.Registerer, latest func() *checkpoint) {
	gauge := func(name, help string, read func(*checkpoint) float64) {
		promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return read(latest()) })
	}
	gauge("parlor_webhook_backlog", "Sessions whose change the webhook's receiver has yet to take.", func(c *checkpoint) float64 {
		return float64(len(c.sessions))
	})
	gauge("parlor_webhook_lag_seconds", "Time since the webhook last read the feed to its end.", func(c *checkpoint) float64 {
		if c.CaughtUp.IsZero() {
			return 0
		}
		return time.Since(c.CaughtUp).Seconds()
	})
	gauge("parlor_webhook_disabled", "1 if the webhook's receiver has answered 410, and no server has started since.", func(c *checkpoint) float64 {
		if c.Disabled {
			return 1
		}
		return 0
	})
}
