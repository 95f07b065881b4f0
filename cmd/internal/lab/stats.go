package lab

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// z95 is how many standard errors a 95% confidence interval reaches to each side.
const z95 = 1.959963984540054

// rate is how often something happened, with its 95% confidence interval.
type rate struct {
	Count int     `json:"count"`
	Rate  float64 `json:"rate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// rateOf gives Wilson's interval, which stays honest near 0% and 100%.
func rateOf(count, trials int) rate {
	if trials == 0 {
		return rate{High: 1}
	}
	k, n := float64(count), float64(trials)
	center := (k + z95*z95/2) / (n + z95*z95)
	reach := z95 * math.Sqrt(k*(n-k)/n+z95*z95/4) / (n + z95*z95)
	// Rounding must not put the rate outside its interval, nor the interval outside 0 to 1.
	return rate{Count: count, Rate: k / n, Low: max(0, min(k/n, center-reach)), High: min(1, max(k/n, center+reach))}
}

func (r rate) String() string {
	return fmt.Sprintf("%.2f%% (%.2f–%.2f)", 100*r.Rate, 100*r.Low, 100*r.High)
}

// sample gathers numbers, in constant memory, to estimate their mean.
type sample struct {
	count   int
	mean    float64
	squares float64 // the sum of squared distances from the mean, kept by Welford's method
}

func (s *sample) add(x float64) {
	s.count++
	distance := x - s.mean
	s.mean += distance / float64(s.count)
	s.squares += distance * (x - s.mean)
}

func (s *sample) estimate() estimate {
	if s.count < 2 {
		return estimate{Mean: s.mean}
	}
	n := float64(s.count)
	standardError := math.Sqrt(s.squares / (n - 1) / n)
	return estimate{Mean: s.mean, StandardError: standardError, Margin: z95 * standardError}
}

// estimate is a mean, whose 95% confidence interval is Mean ± Margin.
type estimate struct {
	Mean          float64 `json:"mean"`
	StandardError float64 `json:"standardError"`
	Margin        float64 `json:"margin"`
}

func (e estimate) String() string { return fmt.Sprintf("%.3f ± %.3f", e.Mean, e.Margin) }

// bucketGrowth is the ratio between a bucket of timings and the one before.
const bucketGrowth = 1.01

// timings gathers durations, in little memory, to find their percentiles to within 1%.
type timings struct {
	buckets map[int]int
	count   int
	longest time.Duration
}

func (t *timings) add(d time.Duration) {
	if t.buckets == nil {
		t.buckets = map[int]int{}
	}
	t.buckets[int(math.Ceil(math.Log(float64(max(d, 1)))/math.Log(bucketGrowth)))]++
	t.count++
	t.longest = max(t.longest, d)
}

// percentile returns a duration that p percent of the timings do not exceed.
func (t *timings) percentile(p float64) time.Duration {
	seen := 0
	for _, bucket := range slices.Sorted(maps.Keys(t.buckets)) {
		if seen += t.buckets[bucket]; 100*float64(seen) >= p*float64(t.count) {
			return min(t.longest, time.Duration(math.Ceil(math.Pow(bucketGrowth, float64(bucket)))))
		}
	}
	return 0
}

func (t *timings) summary() timingSummary {
	return timingSummary{P50: t.percentile(50).Seconds(), P99: t.percentile(99).Seconds(), Max: t.longest.Seconds()}
}

// timingSummary is in seconds.
type timingSummary struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

func (t timingSummary) String() string {
	return fmt.Sprintf("p50 %s, p99 %s, max %s", formatSeconds(t.P50), formatSeconds(t.P99), formatSeconds(t.Max))
}

// formatSeconds rounds a time to three digits, in a unit that suits it.
func formatSeconds(seconds float64) string {
	unit := time.Duration(math.Pow10(max(0, int(math.Log10(max(seconds*1e9, 1)))-2)))
	return time.Duration(seconds * 1e9).Round(unit).String()
}
