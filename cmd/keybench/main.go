// Command keybench benchmarks keystroke-dynamics authentication methods.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	_ "github.com/keybench/keybench/cmd/keybench/internal/heap"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/plugins"
	"github.com/keybench/keybench/scorecards/compare"
)

// The exit codes. Any error that names no other is bad usage or input.
const (
	exitCheckFailed   = 1
	exitBadInput      = 2
	exitNotComparable = 3
	exitPluginFailed  = 4
	exitInterrupted   = 130
)

// release is set by the release build.
var release string

func main() {
	plugins.ServeIfAsked()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// app is what every command shares.
type app struct {
	stdout, stderr io.Writer
	config         *config.Config
	shownFailures  []string
	// startUpAdvice is said last, so that no scorecard scrolls it away.
	startUpAdvice []string
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	root := &cobra.Command{
		Use:     "keybench",
		Short:   "Benchmark keystroke-dynamics authentication on fixed protocols",
		Example: "  keybench run\n  keybench run --data typing.csv --method ./mine.py",
		Version: version(), SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: a.loadConfig,
	}
	root.PersistentFlags().String("config", "", "the config `FILE` (default "+config.DefaultFile+", if there is one)")
	root.AddCommand(
		a.runCommand(),
		a.studyCommand(),
		a.showCommand(),
		a.slurmTaskCommand(),
		a.pluginsCommand(),
		a.newCommand(),
		a.sdkCommand(),
		a.checkCommand(),
		a.dataCommand(),
		a.scoreCommand(),
		a.exportCommand(),
		a.verifyCommand(),
		a.compareCommand(),
		a.analyzeCommand(),
		a.reportCommand(),
		a.gateCommand(),
		a.reproduceCommand(),
	)
	config.Watch(root)
	explainArguments(root)
	root.SetFlagErrorFunc(nameNearestFlag)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	code := a.exitCode(ctx, root.ExecuteContext(ctx))
	for _, line := range a.startUpAdvice {
		a.say("%s", line)
	}
	return code
}

// exitError ends the program with a code of its own.
type exitError struct {
	code int
	error
}

func exitWith(code int, format string, args ...any) error {
	return exitError{code, fmt.Errorf(format, args...)}
}

func (a *app) exitCode(ctx context.Context, err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		a.say("%v", err)
		return exit.code
	}
	if ctx.Err() != nil {
		a.say("interrupted")
		return exitInterrupted
	}
	a.say("%v", err)
	if failure, ok := errors.AsType[*launch.Failure](err); ok {
		a.quote(failure.Output)
		return exitPluginFailed
	}
	if _, ok := errors.AsType[*compare.NotComparableError](err); ok {
		return exitNotComparable
	}
	return exitBadInput
}

// say writes a line to standard error, where a failure to write cannot be reported.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintf(a.stderr, "keybench: "+format+"\n", args...)
}

// quote shows what a plugin printed.
func (a *app) quote(output string) {
	for line := range strings.Lines(strings.TrimSpace(output)) {
		_, _ = fmt.Fprintln(a.stderr, "  | "+strings.TrimSuffix(line, "\n"))
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}
