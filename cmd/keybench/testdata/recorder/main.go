// A method for tests. It speaks the contract without the SDK, so that it can record every message
// as it arrived. Its score is the negated distance of the first hold from the enrollment's mean.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/keybench/keybench/plugins/wire"
)

// An enrollment that starts with one of these holds is refused, and a probe gets no finite score.
var odd = map[float64]float64{901: math.NaN(), 902: math.Inf(1), 903: math.Inf(-1)}

type recorder struct {
	plugin.NetRPCUnsupportedPlugin
	wire.UnimplementedPluginServer
	wire.UnimplementedMethodServer
	log        io.Writer
	byPosition bool
	stock      []float64
	mean       float64
}

func (*recorder) Describe(context.Context, *wire.Empty) (*wire.Description, error) {
	// A method that trains has two models, and thresholds that are harder to work out by hand.
	background := wire.Background_BACKGROUND_UNUSED
	if os.Getenv("RECORDER_TRAINS") != "" {
		background = wire.Background_BACKGROUND_OPTIONAL
	}
	return &wire.Description{
		Name:       "recorder",
		Parameters: []*wire.Parameter{{Name: "logs", Type: "string"}, {Name: "by-position", Type: "bool", Default: "false"}},
		Kind:       &wire.Description_Method{Method: &wire.MethodTraits{Contract: wire.MethodContract, Background: background}},
	}, nil
}

func (r *recorder) Configure(_ context.Context, setup *wire.Setup) (_ *wire.Configured, err error) {
	r.log, r.byPosition = io.Discard, setup.Parameters["by-position"] == "true"
	if dir := setup.Parameters["logs"]; dir != "" {
		r.log, err = os.CreateTemp(dir, "calls")
	}
	return &wire.Configured{}, err
}

func (r *recorder) record(call string, message proto.Message) {
	packed, err := proto.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(r.log, "%s %x\n", call, packed)
	}
	if err != nil {
		panic(err)
	}
}

func firstHolds(attempts *wire.Attempts) (holds []float64) {
	if err := attempts.GetKeystrokes().Split(func(_ int, s wire.Sequence) { holds = append(holds, float64(s.Release[0]-s.Press[0])/1000) }); err != nil {
		panic(err)
	}
	return holds
}

func receive[T any](stream grpc.ClientStreamingServer[T, wire.Empty], each func(*T)) error {
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return stream.SendAndClose(&wire.Empty{})
		} else if err != nil {
			return err
		}
		each(chunk)
	}
}

func (r *recorder) Train(stream wire.Method_TrainServer) error {
	return receive(stream, func(chunk *wire.TrainRequest) { r.record("train", chunk) })
}

func (r *recorder) Stock(stream wire.Method_StockServer) error {
	r.stock = nil
	r.record("restock", &wire.Empty{})
	return receive(stream, func(chunk *wire.Attempts) {
		r.record("stock", chunk)
		r.stock = append(r.stock, firstHolds(chunk)...)
	})
}

func (r *recorder) Enroll(_ context.Context, request *wire.EnrollRequest) (*wire.Enrolled, error) {
	r.record("enroll", request)
	holds, sum := firstHolds(request.Attempts), 0.0
	for _, hold := range holds {
		sum += hold
	}
	r.mean = sum / float64(len(holds))
	_, refused := odd[holds[0]]
	return &wire.Enrolled{Refused: refused}, nil
}

func (r *recorder) Score(_ context.Context, request *wire.ScoreRequest) (*wire.Scores, error) {
	r.record("score", request)
	holds := firstHolds(request.GetAttempts())
	for _, position := range wire.Unpack[uint32](request.GetStocked()) {
		holds = append(holds, r.stock[position])
	}
	scores := make([]float64, len(holds))
	for i, hold := range holds {
		scores[i] = -math.Abs(hold - r.mean)
		if score, isOdd := odd[hold]; isOdd {
			scores[i] = score
		} else if r.byPosition {
			scores[i] = -float64(i)
		}
	}
	return &wire.Scores{Scores: wire.Append(nil, scores)}, nil
}

func (r *recorder) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	wire.RegisterPluginServer(server, r)
	wire.RegisterMethodServer(server, r)
	return nil
}

func (*recorder) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, nil
}

func main() {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake, Plugins: plugin.PluginSet{"keybench": &recorder{}},
		Logger: hclog.NewNullLogger(), GRPCServer: plugin.DefaultGRPCServer,
	})
}
