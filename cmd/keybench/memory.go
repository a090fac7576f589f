package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it as live.
var ballast []byte

// tuneGarbageCollector lets a small run finish with hardly a collection, and keeps a large one
// close to the size of its data, which holds few pointers and is cheap to collect.
func tuneGarbageCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1) // or making the ballast would start a collection
		ballast = make([]byte, 128<<20)
		debug.SetGCPercent(30)
	}
}
