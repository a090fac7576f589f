// Package heap spares a small run most collections, and keeps a large one close to the size of its
// data, which holds few pointers and is cheap to collect.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Having few imports, this runs before the libraries' own initialization can start a collection.
func init() {
	if os.Getenv("GOGC") == "" {
		allowGrowthFrom(0)
	}
}

// allowGrowthFrom lets the heap grow by a quarter of what is live plus a headroom, and does so again after the next collection.
func allowGrowthFrom(live uint64) {
	const headroom, percent, runtimeMinimum = 64 << 20, 25, 4 << 20
	debug.SetGCPercent(percent + int(100*headroom/max(live, runtimeMinimum)))
	runtime.AddCleanup(new(*int), func(sample []metrics.Sample) {
		metrics.Read(sample)
		allowGrowthFrom(sample[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
