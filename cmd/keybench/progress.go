package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
)

// progress is a bar on standard error, if that is a terminal. A bar that cannot be drawn is no reason to stop a run.
type progress struct {
	stderr  io.Writer
	withBar bool

	mutex     sync.Mutex
	bar       *progressbar.ProgressBar
	trainings []*training
	// pointedTo has the methods whose log has been named.
	pointedTo []string
}

type training struct {
	label, log string
	start      time.Time
}

func newProgress(stderr io.Writer) *progress {
	file, ok := stderr.(*os.File)
	return &progress{stderr: stderr, withBar: ok && term.IsTerminal(int(file.Fd()))}
}

func (p *progress) locked(change func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	change()
}

func (p *progress) show(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.withBar {
		return
	}
	if p.bar == nil || p.bar.GetMax() != total {
		p.erase()
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.stderr), progressbar.OptionSetDescription("jobs"), progressbar.OptionSetWidth(20),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	}
	_ = p.bar.Set(done)
}

func (p *progress) describe(text string) {
	p.locked(func() {
		if p.bar != nil {
			p.bar.Describe(text)
		}
	})
}

func (p *progress) clear() { p.locked(p.erase) }

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func (p *progress) say(format string, args ...any) {
	p.erase()
	_, _ = fmt.Fprintf(p.stderr, format+"\n", args...)
}

// follow has a run report its trainings here. If verbose, the methods' prints take the place of the bar.
func (p *progress) follow(options harness.Options, verbose bool) harness.Options {
	if verbose {
		p.withBar = false
		options.OnPrint = func(label, line string) { p.locked(func() { p.say("%s | %s", document.OneLine(label), line) }) }
		options.OnTraining = p.tellOfTraining
	} else if p.withBar {
		options.OnTraining = p.showTraining
	}
	return options
}

func (p *progress) tellOfTraining(label, log string) (end func()) {
	start, label := time.Now(), document.OneLine(label)
	p.locked(func() { p.say("keybench: %s is training; its prints are kept in %s", label, log) })
	return func() {
		p.locked(func() { p.say("keybench: %s trained for %v", label, time.Since(start).Round(time.Millisecond)) })
	}
}

// showTraining has the bar count the seconds of the oldest training.
func (p *progress) showTraining(label, log string) (end func()) {
	t, ended := &training{document.OneLine(label), log, time.Now()}, make(chan struct{})
	p.locked(func() { p.trainings = append(p.trainings, t) })
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for ticks := time.Tick(time.Second); ; {
			select {
			case <-ticks:
				p.locked(func() { p.tick(t) })
			case <-ended:
				return
			}
		}
	})
	return func() {
		close(ended)
		ticking.Wait()
		p.locked(func() { p.trainings = slices.DeleteFunc(p.trainings, func(other *training) bool { return other == t }) })
		if time.Since(t.start) >= time.Second {
			p.describe("jobs")
		}
	}
}

func (p *progress) tick(t *training) {
	if !slices.Contains(p.pointedTo, t.label) {
		p.pointedTo = append(p.pointedTo, t.label)
		p.say("keybench: %s is training; what it prints goes to %s, and here with --verbose", t.label, t.log)
	}
	if p.bar != nil && p.trainings[0] == t {
		p.bar.Describe(fmt.Sprintf("%.20s training %v", t.label, time.Since(t.start).Round(time.Second)))
	}
}
