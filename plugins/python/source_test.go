package python_test

import (
	"errors"
	"io"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/plugins/wire"
)

func (p process) read(path, mode string) (replies []*wire.ReadReply, err error) {
	stream := must(p.Read(ctx, &wire.ReadRequest{Path: path, Parameters: map[string]string{"mode": mode}}))
	for {
		reply, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return replies, nil
		} else if err != nil {
			return replies, err
		}
		replies = append(replies, reply)
	}
}

func TestSource(t *testing.T) {
	script := writePlugin(t, imports+`
class Mine(keybench.Source):
    sessions_by_time = True
    remarks = ["made up"]
    mode = keybench.param("")

    def read(self, path):
        path.read_text()
        if self.mode == "long":
            yield keybench.Recording("s", [str(i) for i in range(70_000)], np.arange(70_000), np.arange(70_000))
        if self.mode == "nan":
            yield keybench.Recording("s", ["a"], [np.nan], [1])
        if self.mode == "uneven":
            yield keybench.Recording("s", ["a"], [0], [1, 2])
        if self.mode == "nobody":
            yield keybench.Recording(np.nan, ["a"], [0], [1])
        if self.mode == "tuple":
            yield "s", ["a"], [0], [1]
        press = np.array([1.7e12 + 0.001, 1.7e12 + 100])
        yield keybench.Recording("007", ["a", "b"], press, press + 50, session="s1", keyboard="k", sample=3)
        press[:] = 0
        yield keybench.Recording("8", ["b"], [0.0016], [1], channels={"size": [0.5]})
        self.drop("bad rows"); self.drop("bad rows", 2); self.note("repeats", 4); self.note("none", 0)
`+serve, nil)
	p := start(t, script)
	expect(t, must(p.Describe(ctx, &wire.Empty{})).GetSource().Contract, uint32(wire.SourceContract))

	replies := must(p.read(script, ""))
	size := wire.Unpack[float64](replies[0].GetRecordings().Keystrokes.Channels["size"])
	if len(size) != 3 || !math.IsNaN(size[0]) || !math.IsNaN(size[1]) || size[2] != 0.5 {
		t.Errorf("size is %v", size)
	}
	replies[0].GetRecordings().Keystrokes.Channels = nil
	expect(t, replies[0].GetRecordings(), &wire.Recordings{
		Subjects: []string{"007", "8"}, Keyboards: []string{"k", ""}, Sessions: []string{"s1", ""}, Samples: []string{"3", ""},
		KeyNames: []string{"a", "b"},
		Keystrokes: &wire.Keystrokes{
			Lengths: wire.Append(nil, []uint32{2, 1}), Keys: wire.Append(nil, []uint16{0, 1, 1}),
			Press:   wire.Append(nil, []int64{1.7e15 + 1, 1.7e15 + 100_000, 2}),
			Release: wire.Append(nil, []int64{1.7e15 + 50_001, 1.7e15 + 150_000, 1000}),
		},
	})
	expect(t, replies[1].GetSummary(), &wire.Summary{
		SessionsByTime: true, Remarks: []string{"made up"}, Notes: []*wire.Note{{What: "bad rows", Count: 3, Dropped: true}, {What: "repeats", Count: 4}},
	})

	keys := map[string]bool{}
	for _, reply := range must(p.read(script, "long")) {
		for _, index := range wire.Unpack[uint16](reply.GetRecordings().GetKeystrokes().GetKeys()) {
			keys[reply.GetRecordings().KeyNames[index]] = true
		}
	}
	expect(t, len(keys), 70_002)

	for _, c := range []struct {
		path, mode, want string
		code             codes.Code
	}{
		{"", "", "--data", codes.InvalidArgument},
		{filepath.Join(t.TempDir(), "absent.csv"), "", "absent.csv: No such file", codes.InvalidArgument},
		{script, "nan", "time is missing", codes.InvalidArgument},
		{script, "uneven", "ValueError\na recording's release has the shape (2,) for 1 keys", codes.Aborted},
		{script, "nobody", "no subject", codes.InvalidArgument},
		{script, "tuple", "must yield a keybench.Recording", codes.Aborted},
	} {
		if _, err := p.read(c.path, c.mode); status.Code(err) != c.code || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %v with %q", err, c.code, c.want)
		}
	}
}

func TestStubsMatchTheContract(t *testing.T) {
	dump := "import sys; from keybench import keybench_pb2; sys.stdout.buffer.write(keybench_pb2.DESCRIPTOR.serialized_pb)"
	var stubs descriptorpb.FileDescriptorProto
	must(0, proto.Unmarshal(must(exec.Command(pythontest.Interpreter(t), "-B", "-c", dump).Output()), &stubs))
	if !cmp.Equal(&stubs, protodesc.ToFileDescriptorProto(wire.File_keybench_proto),
		protocmp.Transform(), protocmp.IgnoreFields(&descriptorpb.FieldDescriptorProto{}, "json_name")) {
		t.Error("the Python stubs are stale: run go generate ./plugins/python")
	}
}
