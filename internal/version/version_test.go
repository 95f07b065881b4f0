package version

import (
	"runtime/debug"
	"testing"
)

func TestLinkerOutranksModuleWhichOutranksDevel(t *testing.T) {
	built := func(version string) *debug.BuildInfo { return &debug.BuildInfo{Main: debug.Module{Version: version}} }
	for _, c := range []struct {
		release string
		info    *debug.BuildInfo
		want    string
	}{
		{"v2.0.0", built("v1.0.0"), "v2.0.0"},
		{"", built("v1.0.0"), "v1.0.0"},
		{"", built("(devel)"), "devel"},
		{"", built(""), "devel"},
		{"", nil, "devel"},
	} {
		if got := choose(c.release, c.info); got != c.want {
			t.Errorf("choose(%q, %v) = %q, want %q", c.release, c.info, got, c.want)
		}
	}
}
