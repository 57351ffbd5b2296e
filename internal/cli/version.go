package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/percept/percept/internal/simd"
)

// release is set by the linker in a release archive.
var release string

// version says which build this is.
func version() string {
	number := release
	if info, ok := debug.ReadBuildInfo(); ok && number == "" {
		number = info.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s, %v kernels)",
		number, runtime.Version(), runtime.GOOS, runtime.GOARCH, simd.GetInstructionSet())
}
