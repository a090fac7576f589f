package python_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/plugins/python"
	"github.com/keybench/keybench/plugins/wire"
)

const imports = "import keybench, numpy as np\n"

const manhattan = `
class Mine(keybench.Method):
    def enroll(self, attempts):
        return attempts.features.mean(axis=0)

    def score(self, template, attempts):
        return -np.abs(attempts.features - template).sum(axis=1)
`

const serve = "\nkeybench.serve(Mine)\n"

// must stops the test binary on an error that the test does not expect.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// writePlugin returns the path of mine.py in a new folder, which also gets the other files.
func writePlugin(t testing.TB, script string, others map[string]string) string {
	t.Helper()
	folder := must(filepath.EvalSymlinks(t.TempDir()))
	write := func(name, content string) {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("mine.py", script)
	for name, content := range others {
		write(name, content)
	}
	return filepath.Join(folder, "mine.py")
}

func command(t testing.TB, script string) *exec.Cmd {
	t.Helper()
	pythontest.Interpreter(t)
	argv := must(must(python.Find("")).Command(script, t.TempDir()))
	sockets := must(os.MkdirTemp("", "kb"))
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "TMPDIR="+t.TempDir(), plugin.EnvUnixSocketDir+"="+sockets,
		wire.Handshake.MagicCookieKey+"="+wire.Handshake.MagicCookieValue)
	return cmd
}

type process struct {
	wire.PluginClient
	wire.MethodClient
	wire.SourceClient
	client *plugin.Client
	cmd    *exec.Cmd
	stderr *bytes.Buffer
}

func start(t testing.TB, script string) process {
	t.Helper()
	p := process{cmd: command(t, script), stderr: new(bytes.Buffer)}
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: wire.Handshake, Plugins: plugin.PluginSet{}, Cmd: p.cmd, SkipHostEnv: true,
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC}, Logger: hclog.NewNullLogger(), Stderr: p.stderr,
		GRPCDialOptions: []grpc.DialOption{grpc.WithStaticStreamWindowSize(wire.Window), grpc.WithStaticConnWindowSize(wire.Window)},
	})
	t.Cleanup(p.client.Kill)
	protocol, err := p.client.Client()
	if err != nil {
		t.Fatalf("%v\n%s", err, p.stop())
	}
	if err := protocol.Ping(); err != nil {
		t.Fatal(err)
	}
	conn := protocol.(*plugin.GRPCClient).Conn
	p.PluginClient, p.MethodClient, p.SourceClient = wire.NewPluginClient(conn), wire.NewMethodClient(conn), wire.NewSourceClient(conn)
	return p
}

// stop returns all that the process printed.
func (p process) stop() string {
	p.client.Kill()
	return p.stderr.String()
}

var (
	ctx   = context.Background()
	setup = &wire.Setup{Text: wire.Text_TEXT_FIXED, FeatureNames: []string{"a", "b"}, KeyNames: []string{"x", "backspace"}}
)

// attempts have two features each, and keystrokes that are timed by them.
func attempts(features ...float64) *wire.Attempts {
	k := &wire.Keystrokes{Channels: map[string][]byte{}}
	for i := 0; i < len(features); i += 2 {
		k.Lengths = wire.Append(k.Lengths, []uint32{2})
		k.Keys = wire.Append(k.Keys, []uint16{1, 0})
		k.Press = wire.Append(k.Press, []int64{0, 100_500})
		k.Release = wire.Append(k.Release, []int64{int64(1000 * features[i]), 200_000})
		k.Channels["pressure"] = wire.Append(k.Channels["pressure"], features[i:i+2])
	}
	return &wire.Attempts{Count: uint32(len(features) / 2), Features: wire.Append(nil, features), Keystrokes: k}
}

func send[T any](stream grpc.ClientStreamingClient[T, wire.Empty], chunks ...*T) {
	for _, chunk := range chunks {
		must(0, stream.Send(chunk))
	}
	must(stream.CloseAndRecv())
}

func (p process) enroll(seed uint64, features ...float64) *wire.Enrolled {
	return must(p.Enroll(ctx, &wire.EnrollRequest{Attempts: attempts(features...), Seed: seed}))
}

func (p process) scoreStocked(positions ...uint32) []float64 {
	request := &wire.ScoreRequest{Probes: &wire.ScoreRequest_Stocked{Stocked: wire.Append(nil, positions)}}
	return wire.Unpack[float64](must(p.Score(ctx, request)).Scores)
}

func scoreRequest(features ...float64) *wire.ScoreRequest {
	return &wire.ScoreRequest{Probes: &wire.ScoreRequest_Attempts{Attempts: attempts(features...)}}
}

func (p process) score(features ...float64) []float64 {
	return wire.Unpack[float64](must(p.Score(ctx, scoreRequest(features...))).Scores)
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}
