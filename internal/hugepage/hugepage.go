// Package hugepage allocates large arrays on transparent huge pages, on systems where a program must request them.
// They cause fewer page faults when filled, and far fewer TLB misses when rows are read in random order.
package hugepage

import "unsafe"

// minByteCount is the smallest allocation that gets huge pages. At most a quarter of it is then wasted.
const minByteCount = 8 << 20

// Make is make([]T, length, capacity) for a numeric type T, on huge pages if the array is large.
func Make[T any](length, capacity int) []T {
	values := make([]T, length, capacity)
	if byteCount := uintptr(capacity) * unsafe.Sizeof(values[0]); byteCount >= minByteCount {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), byteCount))
	}
	return values
}
