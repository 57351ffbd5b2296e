package simd

import (
	"slices"

	"golang.org/x/sys/unix"
)

// armHasBF16 asks the kernel, since package cpu does not know of this feature.
func armHasBF16() bool {
	const hwcap2, bf16 = 26, 1 << 14
	entries, _ := unix.Auxv() // none means no
	return slices.ContainsFunc(entries, func(e [2]uintptr) bool { return e[0] == hwcap2 && e[1]&bf16 != 0 })
}
