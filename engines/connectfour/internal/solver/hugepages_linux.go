package solver

import (
	"syscall"
	"unsafe"
)

// preferHugePages asks the kernel to back a transposition table with large pages. A search
// reads it at random, and with small pages spends up to a third of its time translating
// addresses.
func preferHugePages(buckets []bucket) {
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&buckets[0])), len(buckets)*bucketBytes)
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice: without it, all works more slowly
}
