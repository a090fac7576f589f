package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it as live.
var ballast []byte

// tuneMemory lets a small run finish with hardly a collection, and keeps a large one close to the
// size of its data, which holds few pointers and is cheap to collect.
func tuneMemory() {
	const headroom, percent = 64 << 20, 25
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(-1) // or these allocations would start collections
	preferHugePages(make([]byte, 2*headroom))
	ballast = make([]byte, headroom*100/percent)
	runtime.GC() // frees the first block, from which the heap now grows
	debug.SetGCPercent(percent)
	runtime.KeepAlive(ballast)
}
