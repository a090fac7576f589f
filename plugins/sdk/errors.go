package sdk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"runtime"
	"runtime/debug"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func recoverUnary(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (_ any, err error) {
	defer summarize(&err)
	return handle(ctx, request)
}

func recoverStream(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) (err error) {
	defer summarize(&err)
	return handle(server, stream)
}

// summarize prints a panic or an error, and heads it with what keybench may store: a message could spell what people typed.
func summarize(err *error) {
	if cause := recover(); cause != nil {
		fmt.Fprintf(os.Stderr, "panic: %v\n%s", cause, debug.Stack())
		*err = status.Errorf(codes.Aborted, "panic (%T)%s\n%v", cause, placeOfPanic(), cause)
	} else if _, isStatus := status.FromError(*err); !isStatus {
		fmt.Fprintln(os.Stderr, *err)
		inner := *err
		for errors.Unwrap(inner) != nil && strings.HasPrefix(fmt.Sprintf("%T", inner), "*fmt.") {
			inner = errors.Unwrap(inner)
		}
		*err = status.Errorf(codes.Aborted, "the plugin returned an error (%T)\n%v", inner, *err)
	}
}

// placeOfPanic is the innermost line outside the runtime.
func placeOfPanic() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf(" at %s:%d", path.Base(frame.File), frame.Line)
		}
	}
	return ""
}
