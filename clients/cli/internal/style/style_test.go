package style

import "testing"

func TestNearCertaintyIsNotShownAsCertainty(t *testing.T) {
	for share, want := range map[float64]string{0: "0.0%", 0.0001: "0.1%", 0.5: "50.0%", 0.9999: "99.9%", 1: "100.0%"} {
		if got := Percent(share); got != want {
			t.Errorf("%v is shown as %s, want %s", share, got, want)
		}
	}
}
