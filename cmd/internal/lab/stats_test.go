package lab

import (
	"math"
	"testing"
	"time"
)

func TestRateHasWilsonsInterval(t *testing.T) {
	for _, c := range []struct {
		count, trials int
		want          string
	}{
		{81, 263, "30.80% (25.53–36.62)"},
		{1, 29, "3.45% (0.61–17.18)"},
		{0, 20, "0.00% (0.00–16.11)"},
		{20, 20, "100.00% (83.89–100.00)"},
		{0, 0, "0.00% (0.00–100.00)"},
	} {
		if got := rateOf(c.count, c.trials).String(); got != c.want {
			t.Errorf("%d of %d is %s, want %s", c.count, c.trials, got, c.want)
		}
	}
}

func TestSampleKeepsItsPrecisionFarFromZero(t *testing.T) {
	var s sample
	for _, x := range []float64{4, 7, 13, 16} { // their variance is 30
		s.add(1e9 + x)
	}
	got, standardError := s.estimate(), math.Sqrt(30.0/4)
	if got.Mean != 1e9+10 || math.Abs(got.StandardError-standardError) > 1e-9 || math.Abs(got.Margin-1.96*standardError) > 1e-3 {
		t.Errorf("got %#v", got)
	}
}

func TestPercentilesAreAtMostOnePercentHigh(t *testing.T) {
	var times timings
	for i := range 1000 {
		times.add(time.Duration(1000-i) * time.Millisecond)
	}
	for p, want := range map[float64]time.Duration{0.1: time.Millisecond, 50: 500 * time.Millisecond, 99: 990 * time.Millisecond} {
		if got := times.percentile(p); got < want || got > want+want/100 {
			t.Errorf("percentile %v is %v, want %v", p, got, want)
		}
	}
	if got := times.percentile(100); got != time.Second {
		t.Errorf("percentile 100 is %v, want 1s", got)
	}
}

func TestTimesShowThreeDigits(t *testing.T) {
	for seconds, want := range map[float64]string{0: "0s", 42e-9: "42ns", 8.1549e-6: "8.15µs", 0.04567: "45.7ms", 1.2349: "1.23s"} {
		if got := formatSeconds(seconds); got != want {
			t.Errorf("%v s shows as %s, want %s", seconds, got, want)
		}
	}
}
