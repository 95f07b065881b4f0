// Package faults has only tests. They build parlord, run it as a process, and
// check what its clients saw while it was killed, cut off, flooded or out of disk.
// docs/reference/guarantees.md describes them.
//
// The tests of a process need Linux, and are skipped under -short.
package faults
