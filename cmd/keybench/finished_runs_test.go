package main

import (
	"testing"
	"time"
)

// BenchmarkFinishedRun times each command on a CMU run of four methods.
func BenchmarkFinishedRun(b *testing.B) {
	u := newUser(b)
	u.exits(0, "run", "--data", shared(b, "data/cmu"), "--out", "run")
	u.exits(0, "export", "run", "--out", "scores.csv")
	for _, args := range [][]string{
		{"compare", "run"}, {"gate", "run", "run"}, {"report", "run", "--out", "page.html"},
		{"verify", "run"}, {"export", "run"}, {"score", "scores.csv"},
	} {
		b.Run(args[0], func(b *testing.B) {
			var cpu time.Duration
			for b.Loop() {
				cmd := u.command(args...)
				if err := cmd.Run(); err != nil {
					b.Fatal(err)
				}
				cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			b.ReportMetric(cpu.Seconds()/float64(b.N), "CPU-s/op")
		})
	}
}
