package launch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
	"github.com/keybench/keybench/plugins/sdk"
	"github.com/keybench/keybench/plugins/wire"
)

// TestMain doubles as a plugin, which behaves as its argument says.
func TestMain(m *testing.M) {
	if os.Getenv(wire.Handshake.MagicCookieKey) == "" {
		os.Exit(m.Run())
	}
	behavior := os.Args[1]
	switch behavior {
	case "chatty":
		fmt.Print("a|b|c|d\n", strings.Repeat("x", 200_000), " loading 41")
	case "silent":
		return
	case "newer":
		fmt.Println("1|2|unix|/nowhere|grpc|")
		time.Sleep(time.Hour)
	case "elsewhere":
		fmt.Println("1|1|unix|/nowhere|grpc|")
		time.Sleep(time.Hour)
	case "slow":
		time.Sleep(time.Hour)
	}
	sdk.Serve(sdk.Method{Name: "test", New: func(sdk.Setup) (sdk.Model, error) {
		switch behavior {
		case "refuse":
			return nil, errors.New("no such kernel")
		case "exit":
			fmt.Fprintln(os.Stderr, "good\x1bbye")
			os.Exit(7)
		case "panic":
			dir, _ := os.Getwd()
			panic(fmt.Sprintf("open %s/model.bin and '/some/where/weights.bin'\nat 0x7f0012345678", dir))
		case "fatal":
			for range 20 { // whose stacks follow the cause
				go time.Sleep(time.Hour)
			}
			debug.SetMaxStack(1)
			var recurse func()
			recurse = func() { recurse() }
			recurse()
		case "hang":
			time.Sleep(time.Hour)
		case "flood":
			for line := strings.Repeat("x", 1<<20); ; {
				fmt.Print(line)
			}
		}
		return nil, sdk.Decline("fine")
	}})
}

func testProgram(t testing.TB, behavior string, external bool) Program {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Program{Path: self, Args: []string{behavior}, External: external}
}

func configure(ctx context.Context, p *Process, timeout time.Duration) error {
	return p.Call(ctx, "configure", timeout, func(ctx context.Context) error {
		_, err := wire.NewMethodClient(p.Conn).Configure(ctx, &wire.Setup{})
		return err
	})
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		behavior, reason, printed string
		startLimit, callLimit     time.Duration
	}{
		{behavior: "chatty"},
		{behavior: "silent", reason: "start-up: the plugin ended without serving; it must call keybench.serve or sdk.Serve"},
		{behavior: "newer", reason: "start-up: " + otherContract("plugin", 2, 1)},
		{behavior: "elsewhere", reason: "start-up: wrong handshake: the plugin must listen on a socket in $PLUGIN_UNIX_SOCKET_DIR"},
		{behavior: "slow", reason: "start-up: timed out after 50ms", startLimit: 50 * time.Millisecond},
		{behavior: "exit", reason: "configure: the plugin exited with status 7", printed: "goodbye"},
		{behavior: "panic", reason: "configure: panic (string) at launch_test.go", printed: "launch_test.go"},
		{behavior: "fatal", reason: "configure: the plugin exited with status 2", printed: "fatal error: stack overflow"},
		{behavior: "hang", reason: "configure: timed out after 50ms", callLimit: 50 * time.Millisecond},
		{behavior: "flood", reason: "configure: flooded its output with over 64 MiB", printed: "xxx"},
	} {
		for _, way := range []string{"built-in", "external", "sandboxed"} {
			t.Run(c.behavior+"/"+way, func(t *testing.T) {
				t.Parallel()
				options := Options{Timeout: c.startLimit, Log: filepath.Join(t.TempDir(), "log")}
				if way == "sandboxed" {
					if err := CheckSandbox(); err != nil && os.Getenv("CI") == "" {
						t.Skip(err)
					}
					options.Sandbox = &Sandbox{MemoryBytes: 1 << 30}
				}
				p, err := Start(t.Context(), testProgram(t, c.behavior, way != "built-in"), options)
				if err == nil {
					err = configure(t.Context(), p, c.callLimit)
					p.Close()
					if _, err := os.Stat(p.Dir); err == nil {
						t.Error("the working folder is still there")
					}
				}
				if info, err := os.Stat(options.Log); err == nil && info.Size() > logLimit+64<<10 {
					t.Errorf("the log has %d bytes", info.Size())
				}
				if c.reason == "" && err == nil {
					return
				}
				failure, ok := errors.AsType[*Failure](err)
				if !ok || !strings.HasPrefix(failure.Reason, c.reason) || !strings.Contains(failure.Output, c.printed) {
					t.Errorf("got %#v, want %q with the output %q", err, c.reason, c.printed)
				}
			})
		}
	}
}

func TestRefusalAndCancellationAreNotFailures(t *testing.T) {
	for behavior, want := range map[string]error{"refuse": &Refusal{"no such kernel"}, "hang": context.Canceled} {
		p, err := Start(t.Context(), testProgram(t, behavior, true), Options{})
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		if behavior == "hang" {
			time.AfterFunc(50*time.Millisecond, cancel)
		}
		if err := configure(ctx, p, 0); fmt.Sprintf("%#v", err) != fmt.Sprintf("%#v", want) {
			t.Errorf("%s: got %#v, want %#v", behavior, err, want)
		}
		cancel()
		p.Close()
	}
}

func TestEnvironment(t *testing.T) {
	host := []string{"PATH=/bin", "GITHUB_TOKEN=a", "CUDA_VISIBLE_DEVICES=1", "CUDA_API_KEY=b", "HF_HOME=/h", "MINE=c", "MINER=d", "OMP_NUM_THREADS=64"}
	env := environment(host, Options{Threads: 2, Env: []string{"HF_*", "MINE", "SET=e"}}, "/private")
	for variable, want := range map[string]bool{
		"PATH=/bin": true, "CUDA_VISIBLE_DEVICES=1": true, "HF_HOME=/h": true, "MINE=c": true, "SET=e": true, "OMP_NUM_THREADS=2": true,
		"GITHUB_TOKEN=a": false, "CUDA_API_KEY=b": false, "MINER=d": false, "OMP_NUM_THREADS=64": false,
	} {
		if slices.Contains(env, variable) != want {
			t.Errorf("%s passed on: %v, want %v", variable, !want, want)
		}
	}
}

func TestHandshakeIsFoundAmidAnyOutput(t *testing.T) {
	const line = "1|1|unix|/tmp/socket|grpc|\n"
	rapid.Check(t, func(t *rapid.T) {
		noise := rapid.StringOfN(rapid.RuneFrom([]rune("1|x\n")), 0, 3000, -1)
		before, after := noise.Draw(t, "before"), noise.Draw(t, "after")
		var stdout io.Reader = strings.NewReader(before + line + after)
		if rapid.Bool().Draw(t, "bytewise") {
			stdout = iotest.OneByteReader(stdout)
		}
		var handshake bytes.Buffer
		o := newOutput("")
		o.readStdout(stdout, &handshake)
		if handshake.String() != line || string(o.tail) != before+after {
			t.Fatalf("handshake %q, output %q", handshake.String(), o.tail)
		}
	})
}

func BenchmarkStartAndClose(b *testing.B) {
	for _, way := range []string{"built-in", "external", "sandboxed"} {
		b.Run(way, func(b *testing.B) {
			var options Options
			if way == "sandboxed" {
				options.Sandbox = &Sandbox{}
			}
			var closing time.Duration
			for b.Loop() {
				p, err := Start(b.Context(), testProgram(b, "healthy", way != "built-in"), options)
				if err != nil {
					b.Fatal(err)
				}
				began := time.Now()
				p.Close()
				closing += time.Since(began)
			}
			b.ReportMetric(float64(closing)/float64(b.N), "close-ns/op")
		})
	}
}
