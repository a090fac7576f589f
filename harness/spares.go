package harness

import (
	"context"

	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/protocols/trials"
)

// Spares are processes of built-in methods that start while the data is read, which saves a short run a tenth of its time.
// An external method gets none, since its process must start with its assets known and be set up only once.

func (r *Run) interviewOptions(e *entrant) launch.Options {
	options := r.launchOptions()
	if !e.External {
		options.Threads = threadsEach(r.options.Jobs)
	}
	return options
}

// startSpares gives each fold a process, counting the interviewed one. One that does not start is left for its job to report.
func (r *Run) startSpares(ctx context.Context, e *entrant) {
	if e.External || e.startFailure != nil {
		return
	}
	for range min(r.options.Jobs, trials.Folds) - 1 {
		if process, err := client.StartMethod(ctx, e.program, r.interviewOptions(e)); err == nil {
			e.spares <- process
		}
	}
}

// endInterview keeps the process of a built-in method that has work ahead.
func (e *entrant) endInterview() {
	if !e.External && e.startFailure == nil && e.NotApplicable == "" {
		e.spares <- e.interviewed
		e.interviewed = nil
	}
	e.dismiss()
}

// process takes a spare, or starts the program.
func (e *entrant) process(ctx context.Context, program launch.Program, options launch.Options) (*client.Method, error) {
	select {
	case spare := <-e.spares:
		spare.LogTo(options.Log)
		return spare, nil
	default:
		return client.StartMethod(ctx, program, options)
	}
}

// EndSpares ends the processes that [Prepare] left waiting. [Run.Work] does so too.
func (r *Run) EndSpares() {
	for _, e := range r.entrants {
		for e.dismiss(); len(e.spares) > 0; {
			(<-e.spares).Close()
		}
	}
}
