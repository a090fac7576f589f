package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
)

type command struct {
	argv, env []string
	dir       string
	// namespaced is true under bubblewrap.
	namespaced bool
}

// An ending is how a process ended.
type ending struct {
	Status int
	Signal syscall.Signal
	// NotStarted is the system's reason why the program could not be executed.
	NotStarted string
}

func endingOf(status syscall.WaitStatus) ending {
	if status.Signaled() {
		return ending{Signal: status.Signal()}
	}
	return ending{Status: status.ExitStatus()}
}

func (e ending) fromOutside() bool {
	return e.Signal == syscall.SIGTERM || e.Signal == syscall.SIGKILL || e.Signal == syscall.SIGHUP
}

func (e ending) String() string {
	switch {
	case e.NotStarted != "":
		return "the plugin cannot be executed: " + e.NotStarted
	case e.Signal == syscall.SIGKILL:
		return "the plugin was killed, perhaps for lack of memory"
	case e.Signal != 0:
		return fmt.Sprintf("the plugin crashed (%v)", e.Signal)
	}
	return fmt.Sprintf("the plugin exited with status %d", e.Status)
}

// A tree is a started process with all its descendants.
type tree interface {
	// kill does not wait, and does no harm after the end.
	kill()
	wait() ending
}

// child is the runner that go-plugin drives. Through it go-plugin sees the handshake and no other
// output, and cannot be held up by a frozen plugin or by a grandchild that keeps a pipe open.
type child struct {
	command   command
	socketDir string
	external  bool
	stdin     io.Reader
	output    *output
	handshake *io.PipeReader
	startErr  error

	stop    context.CancelFunc
	stopped context.Context
	exited  chan struct{} // closed once the ending is set and the output is read
	ending  ending
}

func newChild(external bool, output *output) *child {
	c := &child{external: external, output: output}
	c.stopped, c.stop = context.WithCancel(context.Background())
	return c
}

func (c *child) Start(context.Context) error {
	started, exited := make(chan error), make(chan struct{})
	go func() {
		defer close(exited)
		// Linux sends the parent-death signal when the starting thread ends, so this one must stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		c.run(started)
	}()
	c.exited, c.startErr = exited, <-started
	return c.startErr
}

func (c *child) run(started chan<- error) {
	stdout, stdoutEnd, outErr := os.Pipe()
	stderr, stderrEnd, errErr := os.Pipe()
	defer closeAll(stdout, stderr)
	cmd := exec.Command(c.command.argv[0], c.command.argv[1:]...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = c.command.env, c.command.dir, stdoutEnd, stderrEnd
	cmd.Stdin = c.stdin
	var processes tree
	err := errors.Join(outErr, errErr)
	if err == nil {
		processes, err = startTree(cmd, c.external)
	}
	closeAll(stdoutEnd, stderrEnd)
	if err != nil {
		started <- fmt.Errorf("starting the plugin: %w", err)
		return
	}
	var handshakeEnd *io.PipeWriter
	c.handshake, handshakeEnd = io.Pipe()
	defer closeAll(handshakeEnd)
	var readers sync.WaitGroup
	readers.Go(func() { c.output.readStdout(stdout, handshakeEnd) })
	readers.Go(func() { _, _ = io.Copy(c.output, stderr) })
	started <- nil

	defer context.AfterFunc(c.stopped, processes.kill)()
	c.ending = processes.wait()
	if signal := c.ending.Status - 128; c.command.namespaced && signal > 0 && signal < 32 {
		c.ending = ending{Signal: syscall.Signal(signal)} // bubblewrap reports a signal as a shell does
	}
	// A process that got away may hold the pipes open for ever.
	defer time.AfterFunc(500*time.Millisecond, func() { closeAll(stdout, stderr) }).Stop()
	readers.Wait()
}

// awaitExit reports whether the process is gone, or was never there.
func (c *child) awaitExit(patience time.Duration) bool {
	if c.exited == nil {
		return true
	}
	select {
	case <-c.exited:
		return true
	case <-time.After(patience):
		return false
	}
}

func (c *child) Wait(context.Context) error {
	<-c.exited
	return nil
}

func (c *child) Kill(context.Context) error {
	c.stop()
	return nil
}

// PluginToHost keeps a plugin from pointing keybench at an address that is not its own.
func (c *child) PluginToHost(network, address string) (string, string, error) {
	own := filepath.Dir(address) == c.socketDir
	if network == "tcp" {
		port, err := netip.ParseAddrPort(address)
		own = err == nil && port.Addr().IsLoopback() && !c.command.namespaced
	} else if info, err := os.Lstat(address); own && err == nil {
		own = info.Mode()&fs.ModeSymlink == 0
	}
	if !own {
		return "", "", errors.New("the plugin must listen on a socket in $PLUGIN_UNIX_SOCKET_DIR")
	}
	return network, address, nil
}

func (*child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

func (c *child) Stdout() io.ReadCloser         { return c.handshake }
func (*child) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (c *child) Name() string                  { return c.command.argv[0] }
func (c *child) ID() string                    { return c.command.dir }
func (*child) Diagnose(context.Context) string { return "" }

func closeAll(files ...io.Closer) {
	for _, file := range files {
		_ = file.Close()
	}
}
