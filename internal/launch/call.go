package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/keybench/keybench/plugins/wire"
)

// Refusal is a plugin's word that the user's parameters or data are wrong.
type Refusal struct {
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Failure is a fault of the plugin.
type Failure struct {
	// Reason is one line for the scorecard: the step, and the type and place of the plugin's error or how it died.
	// It holds no message of the plugin's, which could spell what people typed.
	Reason string
	// Output is the tail of what the plugin printed, such as a traceback.
	Output string
}

func (f *Failure) Error() string { return f.Reason }

// A fault is what a plugin did wrong, before the step and the output are added.
type fault string

func (f fault) Error() string { return string(f) }

var errGone = errors.New("the plugin is gone")

// Call makes one step's calls on Conn, within the timeout (0 is none). It returns the context's
// error if that has ended, a [*Refusal] or a [*Failure]; an error of call's own passes through.
// After a crash, a timeout or a flood of output the process is dead.
func (p *Process) Call(ctx context.Context, step string, timeout time.Duration, call func(context.Context) error) error {
	callCtx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if timeout > 0 {
		// A deadline would travel to the plugin, whose own report of it would race with ours.
		defer time.AfterFunc(timeout, func() { cancel(fault(fmt.Sprintf("timed out after %v", timeout))) }).Stop()
	}
	p.output.beginCall(func() { cancel(fault(fmt.Sprintf("flooded its output with over %d MiB", floodLimit>>20))) })
	err := call(callCtx)
	switch cause := context.Cause(callCtx); {
	case err == nil && cause == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case cause != nil:
		p.child.stop()
		err = cause
	default:
		err = p.interpret(ctx, err)
	}
	if what, ok := errors.AsType[fault](err); ok {
		return p.Fail(step + ": " + string(what))
	}
	return err
}

func (p *Process) interpret(ctx context.Context, err error) error {
	reply, isStatus := status.FromError(err)
	switch {
	case errors.Is(err, errGone), errors.Is(err, io.EOF), reply.Code() == codes.Unavailable:
		return p.causeOfDeath(ctx)
	case !isStatus:
		return err
	case reply.Code() == codes.InvalidArgument:
		return &Refusal{Message: printable(reply.Message())}
	case reply.Code() == codes.ResourceExhausted:
		return fault(fmt.Sprintf("a message was over the limit of %d MiB", wire.MaxMessage>>20))
	case reply.Code() == codes.Canceled && p.child.awaitExit(time.Second):
		return p.causeOfDeath(ctx) // a server that shuts down cancels its calls
	}
	summary, message := "the plugin returned an error", reply.Message()
	if reply.Code() == codes.Aborted {
		summary, _, _ = strings.Cut(message, "\n")
	} else if p.Log(message); strings.HasPrefix(message, "panic: ") {
		summary = "panic"
	}
	return fault(summary + p.FileAdvice(message))
}

// Log adds a message of the plugin's to what it has printed.
func (p *Process) Log(message string) { _, _ = p.output.Write([]byte(message + "\n")) }

// FileAdvice is what to add to an error of the plugin's that is about a file.
func (p *Process) FileAdvice(message string) string {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(message), phrase) })
	}
	switch {
	case !p.program.External:
	case says("filenotfounderror", "no such file", "cannot find the file", "cannot find the path"):
		return "; a plugin sees only the files that it declares: add the file to assets, and find it from __file__ or os.Executable"
	case says("permissionerror", "permission denied", "read-only file system"):
		return "; a plugin reads only the files that it adds to assets, and writes only in its working folder and in save"
	}
	return ""
}

func (p *Process) causeOfDeath(ctx context.Context) error {
	// An interpreter can take seconds between closing its socket and exiting.
	select {
	case <-p.child.exited:
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(5 * time.Second):
		p.child.stop()
		return fault("the plugin broke off the call")
	}
	if p.child.ending.fromOutside() {
		// A scheduler or a shutdown signals every process. If our turn is next, the plugin is not to blame.
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(500 * time.Millisecond):
		}
	}
	if p.Conn == nil && p.child.ending == (ending{}) {
		return fault("the plugin ended without serving; it must call keybench.serve or sdk.Serve")
	}
	if p.Conn == nil {
		return fault(p.child.ending.String() + p.FileAdvice(p.output.lastLines()))
	}
	return fault(p.child.ending.String())
}

// Fail describes a wrong reply that the caller has noticed.
func (p *Process) Fail(reason string) *Failure {
	return &Failure{Reason: p.oneLine(reason), Output: printable(p.output.lastLines())}
}

// oneLine also takes out the process's own folders, which differ from run to run.
func (p *Process) oneLine(message string) string {
	const mostRunes, separator = 300, string(filepath.Separator)
	message = strings.NewReplacer(p.Dir+separator, "", p.Dir, ".", filepath.Dir(p.program.Path)+separator, "").Replace(message)
	line := []rune(strings.Join(strings.Fields(printable(message)), " "))
	if len(line) > mostRunes {
		return string(line[:mostRunes]) + "..."
	}
	return string(line)
}

// printable drops the control characters with which a plugin could drive the user's terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
