package main

import "golang.org/x/sys/unix"

// preferHugePages spares a short run the page faults that would take a third of its time. It is only advice.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
