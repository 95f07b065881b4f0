// Package version tells which release of Parlor a command was built from.
package version

import "runtime/debug"

// release is set by the linker:
//
//	go build -ldflags "-X github.com/parlor-games/parlor/internal/version.release=v1.2.3"
var release string

// String returns the release given to the linker, else the version of the
// module as the go command recorded it, else "devel".
func String() string {
	info, _ := debug.ReadBuildInfo()
	return choose(release, info)
}

func choose(release string, info *debug.BuildInfo) string {
	switch {
	case release != "":
		return release
	case info != nil && info.Main.Version != "" && info.Main.Version != "(devel)":
		return info.Main.Version
	default:
		return "devel"
	}
}
