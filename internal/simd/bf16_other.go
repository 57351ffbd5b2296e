//go:build !linux || !arm64

package simd

func armHasBF16() bool { return false }
