package solver

import "runtime/debug"

// version is set by the Makefile through the linker.
var version string

// Build names this build of Towpath.
func Build() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
