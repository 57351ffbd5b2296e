package hugepage

import "golang.org/x/sys/unix"

// adviseHugePages relies on Go to page-align a large allocation. A failure only costs speed, so it is ignored.
func adviseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
