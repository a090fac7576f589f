package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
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
	// Reason is one line for the scorecard: the step, and the plugin's own error or how it died.
	// It holds no absolute paths, process ids or printed output.
	Reason string
	// LastWords is the tail of what the plugin printed, such as a traceback.
	LastWords string
}

func (f *Failure) Error() string { return f.Reason }

// A fault is what a plugin did wrong, before the step and the last words are added.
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
	return fault(reply.Message())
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
	return fault(p.child.ending.String())
}

// Fail describes a wrong reply that the caller has noticed.
func (p *Process) Fail(reason string) *Failure {
	return &Failure{Reason: p.oneLine(reason), LastWords: printable(p.output.lastWords())}
}

var (
	folderNames = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[\s'"(\[=:,])(?:/|[A-Za-z]:\\+)(?:[^\s'"/\\]+[/\\]+)+`)
	})
	addresses = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`0x[0-9a-fA-F]{8,}`) })
)

// oneLine takes out of a message whatever differs between two runs of the same fault.
func (p *Process) oneLine(message string) string {
	const mostRunes, separator = 300, string(filepath.Separator)
	message = strings.NewReplacer(p.Dir+separator, "", p.Dir, ".", p.folder.temp()+separator, "").Replace(message)
	if own := filepath.Dir(p.program.Path); filepath.Dir(own) != own {
		message = strings.ReplaceAll(message, own+separator, "") // by name, since it may hold spaces
	}
	message = folderNames().ReplaceAllString(message, "$1")
	message = addresses().ReplaceAllString(message, "0x...")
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
