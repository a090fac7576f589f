// Package launch starts, contains and stops one plugin process.
//
// On Unix an external plugin runs under a supervisor, which is the calling program started again.
// This package's initialization takes that process over, so any program or test can use it as it is.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/keybench/keybench/plugins/python"
	"github.com/keybench/keybench/plugins/wire"
)

// Program is a plugin's executable or Python script.
type Program struct {
	// Path is absolute. One that ends in .py runs under Python.
	Path string
	Args []string
	// Python is the interpreter's path or name. Empty is $KEYBENCH_PYTHON, by default python3.
	Python string
	// External is false for a built-in, which is trusted to start no children and is never confined.
	External bool
}

// IsPython tells a script from an executable.
func (p Program) IsPython() bool { return strings.HasSuffix(p.Path, ".py") }

// Equal reports whether both start the same plugin in the same way.
func (p Program) Equal(other Program) bool {
	return p.Path == other.Path && p.Python == other.Python && slices.Equal(p.Args, other.Args)
}

// Options say what a process may use. The zero value confines an external plugin.
type Options struct {
	// Log is the file that output is appended to, created on the first output. Empty keeps none.
	Log string
	// OnLine, if set, is also given each line of the output.
	OnLine func(string) `json:"-"`
	// Terminal lets the plugin read this process's standard input, and copies its output to standard error in place of OnLine.
	Terminal bool
	// Threads is the process's share of the cores. 0 leaves the choice to the plugin.
	Threads int
	// Env extends the allow-list of environment variables with NAME, PREFIX_* or NAME=value.
	Env []string
	// Timeout bounds the start-up. 0 is no limit.
	Timeout time.Duration
	// Readable are the plugin's inputs: its own files, or a source's data. They may lie inside a hidden folder.
	Readable []string
	// AllowRead are more paths that the user lets it read.
	AllowRead []string
	// Hidden paths, such as the dataset and the run folder, stay closed even inside readable ones.
	Hidden []string
	// Sandbox makes the confinement stricter.
	Sandbox *Sandbox
	// Unconfined lets the plugin do whatever the user can, unless Sandbox is set.
	Unconfined bool
}

// Process is a running plugin. It takes one call at a time.
type Process struct {
	Conn        *grpc.ClientConn
	Description *wire.Description
	// Dir is the private, initially empty working folder. The plugin sees it at the same path.
	Dir string

	program Program
	folder  folder
	output  *output
	child   *child
	client  *plugin.Client
	closing sync.Once
}

// Start runs the program, shakes hands and calls Describe. A fault of the plugin is a [*Failure].
// The context bounds the start-up only.
func Start(ctx context.Context, program Program, options Options) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(program.Path); err != nil {
		return nil, err
	}
	private, err := newFolder()
	if err != nil {
		return nil, fmt.Errorf("making a folder for the plugin: %w", err)
	}
	p := &Process{Dir: private.work(), program: program, folder: private, output: newOutput(options.Log)}
	p.child = newChild(program.External, p.output)
	if options.Terminal {
		p.child.stdin, p.output.echo = os.Stdin, os.Stderr
		options.Env = append(slices.Clip(options.Env), "PYTHONBREAKPOINT")
	} else if options.OnLine != nil {
		p.output.echo = &lineWriter{onLine: options.OnLine}
	}
	if err := p.start(ctx, options); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Process) start(ctx context.Context, options Options) error {
	argv, needed, err := p.commandLine()
	if err != nil {
		return err
	}
	var socketDir string
	// Once connected nobody needs the socket's name, and nobody else can then reach the plugin.
	defer func() { _ = os.RemoveAll(socketDir) }()
	var setupErr error
	p.client = newClient(p.folder.socketParent(), func(_ hclog.Logger, spec *exec.Cmd, dir string) (runner.Runner, error) {
		socketDir = dir
		cmd := command{argv: argv, env: append(environment(os.Environ(), options, p.folder), spec.Env...), dir: p.Dir}
		if p.program.External && (!options.Unconfined || options.Sandbox != nil) {
			if cmd, setupErr = confine(cmd, needed, options, p.folder, dir); setupErr != nil {
				return nil, setupErr
			}
		}
		p.child.command, p.child.socketDir = cmd, dir
		return p.child, nil
	})
	err = p.Call(ctx, "start-up", options.Timeout, func(ctx context.Context) error {
		// go-plugin takes no context, but gives up when the process ends.
		defer context.AfterFunc(ctx, p.child.stop)()
		connected, err := p.client.Client()
		if err != nil && (setupErr != nil || socketDir == "") {
			return err
		} else if err != nil {
			return p.handshakeError(err)
		}
		p.Conn = connected.(*plugin.GRPCClient).Conn
		p.Description, err = wire.NewPluginClient(p.Conn).Describe(ctx, &wire.Empty{})
		return err
	})
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		p.Log(refusal.Message)
		return p.Fail("start-up: the plugin returned an error")
	} else if err != nil {
		return err
	}
	return p.checkContract()
}

// commandLine also gives the paths that the command needs to read.
func (p *Process) commandLine() (argv, needed []string, err error) {
	argv, needed = []string{p.program.Path}, []string{p.program.Path}
	if p.program.IsPython() {
		interpreter, err := python.Find(p.program.Python)
		if err != nil {
			return nil, nil, err
		}
		if argv, err = interpreter.Command(p.program.Path, string(p.folder)); err != nil {
			return nil, nil, err
		}
		needed = append(needed, withoutCommonFolders(interpreter.Environment())...)
	}
	return append(argv, p.program.Args...), needed, nil
}

func newClient(socketParent string, newRunner func(hclog.Logger, *exec.Cmd, string) (runner.Runner, error)) *plugin.Client {
	const never = 100 * 365 * 24 * time.Hour // Call keeps the time
	return plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:     wire.Handshake,
		Plugins:             plugin.PluginSet{"keybench": plugin.NetRPCUnsupportedPlugin{}},
		AllowedProtocols:    []plugin.Protocol{plugin.ProtocolGRPC},
		RunnerFunc:          newRunner,
		SkipHostEnv:         true,
		StartTimeout:        never,
		Logger:              hclog.NewNullLogger(),
		PluginLogBufferSize: 16, // go-plugin sees no output but the handshake
		UnixSocketConfig:    &plugin.UnixSocketConfig{TempDir: socketParent},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(wire.MaxMessage)),
			grpc.WithStaticStreamWindowSize(wire.Window), grpc.WithStaticConnWindowSize(wire.Window),
			grpc.WithWriteBufferSize(wire.Buffer), grpc.WithReadBufferSize(wire.Buffer),
			grpc.WithIdleTimeout(0), grpc.WithDisableRetry(),
		},
	})
}

func (p *Process) handshakeError(err error) error {
	if p.child.startErr != nil {
		return p.child.startErr
	}
	greeting := p.output.greeting()
	if greeting == "" {
		return errGone
	}
	if version := strings.Split(greeting, "|")[1]; version != fmt.Sprint(wire.Handshake.ProtocolVersion) {
		return fault(otherContract("plugin", version, wire.Handshake.ProtocolVersion))
	}
	return fault("wrong handshake: " + err.Error())
}

func (p *Process) checkContract() error {
	method, source := p.Description.GetMethod(), p.Description.GetSource()
	switch {
	case method == nil && source == nil:
		return p.Fail("start-up: the plugin is neither a method nor a source")
	case method != nil && method.Contract != wire.MethodContract:
		return p.Fail("start-up: " + otherContract("method", method.Contract, wire.MethodContract))
	case source != nil && source.Contract != wire.SourceContract:
		return p.Fail("start-up: " + otherContract("source", source.Contract, wire.SourceContract))
	}
	return nil
}

func otherContract(kind string, theirs, ours any) string {
	return fmt.Sprintf("the plugin speaks version %v of the %s contract, and keybench version %v; build it with this keybench's SDK",
		theirs, kind, ours)
}

// Close kills the process and everything that it started, and removes its folder. It may be called twice.
func (p *Process) Close() {
	p.closing.Do(func() {
		p.child.stop()
		p.child.awaitExit(2 * time.Second)
		if p.Conn != nil {
			go p.client.Kill() // frees the connection; it syncs our standard error, which can be slow
		}
		p.output.close()
		p.folder.remove()
	})
}
