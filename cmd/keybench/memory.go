package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it as live.
var ballast []byte

// tuneMemory spares a small run most collections, and keeps a large one close to the size of its
// data, which holds few pointers and is cheap to collect.
func tuneMemory() {
	const headroom, percent = 16 << 20, 25
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(-1) // or the allocation would start a collection
	ballast = make([]byte, headroom*100/percent)
	debug.SetGCPercent(percent)
	runtime.KeepAlive(ballast)
}
