// Package client makes keybench's calls to one plugin process, and checks the replies.
// Errors are those of launch.Process.Call.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/plugins/wire"
)

// Method is a method's process.
type Method struct {
	*launch.Process
	Traits *wire.MethodTraits
	// Random is set once it has given scores that a seed may have had a part in, and Drew if that may be another than the run's own.
	Random, Drew bool

	rpc                   wire.MethodClient
	timeout, trainTimeout time.Duration
	features              int
	// next is what Expect was told, until Enroll sends it. answered is that, if the answer came with the template.
	next, answered *wire.ScoreRequest
	answer         *wire.Scores
	ignoresNext    bool
}

// NewMethod takes over a process. The first timeout bounds every call but Train, and 0 is no limit.
func NewMethod(process *launch.Process, timeout, trainTimeout time.Duration) (*Method, error) {
	traits := process.Description.GetMethod()
	if traits == nil {
		process.Close()
		return nil, fmt.Errorf("%s is a source, not a method: give it to --source", process.Description.Name)
	}
	return &Method{Process: process, Traits: traits, rpc: wire.NewMethodClient(process.Conn), timeout: timeout, trainTimeout: trainTimeout}, nil
}

// unary makes one bounded call.
func unary[Request, Reply any](ctx context.Context, m *Method, step string, request *Request,
	rpc func(context.Context, *Request, ...grpc.CallOption) (*Reply, error),
) (reply *Reply, err error) {
	err = m.Call(ctx, step, m.timeout, func(ctx context.Context) (err error) {
		reply, err = rpc(ctx, request)
		return err
	})
	return reply, m.failOnRefusal(step, err)
}

// failOnRefusal leaves only the setup to refuse parameters, since a later refusal may spell the typing.
func (m *Method) failOnRefusal(step string, err error) error {
	if refusal, ok := errors.AsType[*launch.Refusal](err); ok && step != setupStep {
		return m.FailRefusal(step, refusal.Message)
	}
	return err
}

// FailRefusal makes a failure of a refusal that comes too late. The message goes to the log alone.
func (m *Method) FailRefusal(step, message string) *launch.Failure {
	m.Log(message)
	return m.Fail(step + ": the plugin refused what it had accepted at the start")
}

const setupStep = "setup"

func sendAll[Chunk any](ctx context.Context, m *Method, step string, timeout time.Duration, chunks iter.Seq[*Chunk],
	rpc func(context.Context, ...grpc.CallOption) (grpc.ClientStreamingClient[Chunk, wire.Empty], error),
) error {
	err := m.Call(ctx, step, timeout, func(ctx context.Context) error {
		stream, err := rpc(ctx)
		if err != nil {
			return err
		}
		for chunk := range chunks {
			if err := stream.Send(chunk); errors.Is(err, io.EOF) {
				break // the cause comes with the reply
			} else if err != nil {
				return err
			}
		}
		_, err = stream.CloseAndRecv()
		return err
	})
	return m.failOnRefusal(step, err)
}

// Configure gives the method its parameters and the shape of the data.
func (m *Method) Configure(ctx context.Context, setup *wire.Setup) (*wire.Configured, error) {
	m.features = len(setup.FeatureNames)
	return unary(ctx, m, setupStep, setup, m.rpc.Configure)
}

// Train sends the background.
func (m *Method) Train(ctx context.Context, chunks iter.Seq[*wire.TrainRequest]) error {
	return sendAll(ctx, m, "train", m.trainTimeout, chunks, m.rpc.Train)
}

// Save has the trained model written into a folder, which must be within Dir.
func (m *Method) Save(ctx context.Context, dir string) error {
	_, err := unary(ctx, m, "save", &wire.Folder{Path: dir}, m.rpc.Save)
	return err
}

// Load reverses Save.
func (m *Method) Load(ctx context.Context, dir string) error {
	_, err := unary(ctx, m, "load", &wire.Folder{Path: dir}, m.rpc.Load)
	return err
}

// SendProbes replaces the probes that ScoreSent refers to.
func (m *Method) SendProbes(ctx context.Context, chunks iter.Seq2[int, *wire.Attempts]) error {
	return sendAll(ctx, m, "receiving probes", m.timeout, func(yield func(*wire.Attempts) bool) {
		chunks(func(_ int, chunk *wire.Attempts) bool { return yield(chunk) })
	}, m.rpc.Stock)
}

// Expect says which of the sent probes the next template will meet first, if the method may score them as it enrolls.
func (m *Method) Expect(positions func() []uint32) {
	if m.Traits.Embeds && !m.ignoresNext {
		m.next = sentProbes(positions())
	}
}

func sentProbes(positions []uint32) *wire.ScoreRequest {
	return &wire.ScoreRequest{Probes: &wire.ScoreRequest_Stocked{Stocked: wire.Pack(positions)}}
}

// Enroll replaces the template. It reports whether the method made one, and its feature importances, if any.
func (m *Method) Enroll(ctx context.Context, attempts *wire.Attempts, seed uint64) (enrolled bool, importances []float64, err error) {
	reply, err := unary(ctx, m, "enroll", &wire.EnrollRequest{Attempts: attempts, Seed: seed, Next: m.next}, m.rpc.Enroll)
	if m.next, m.answered, m.answer = nil, m.next, reply.GetNext(); err != nil || reply.Refused {
		return false, nil, err
	}
	m.ignoresNext = m.ignoresNext || m.answered != nil && m.answer == nil
	importances = wire.Unpack[float64](reply.Importances)
	if n := len(importances); n > 0 && n != m.features {
		return false, nil, m.Fail(fmt.Sprintf("enroll: it returned %d importances for %d features", n, m.features))
	}
	if slices.ContainsFunc(importances, func(x float64) bool { return !(math.Abs(x) < math.MaxFloat32) }) {
		importances = nil // undefined, as where every feature is constant
	}
	return true, importances, nil
}

// Score scores attempts against the template. Every score is finite or NaN.
func (m *Method) Score(ctx context.Context, attempts *wire.Attempts) ([]float64, error) {
	return m.score(ctx, int(attempts.Count), &wire.ScoreRequest{Probes: &wire.ScoreRequest_Attempts{Attempts: attempts}})
}

// ScoreSent is Score for the probes at these positions among those sent.
func (m *Method) ScoreSent(ctx context.Context, positions []uint32) ([]float64, error) {
	return m.score(ctx, len(positions), sentProbes(positions))
}

func (m *Method) score(ctx context.Context, count int, request *wire.ScoreRequest) (_ []float64, err error) {
	reply := m.answer
	if m.answer = nil; reply == nil || !proto.Equal(request, m.answered) {
		if reply, err = unary(ctx, m, "score", request, m.rpc.Score); err != nil {
			return nil, err
		}
	}
	if len(reply.Scores) != 8*count {
		return nil, m.Fail(fmt.Sprintf("score: it returned %d scores for %d attempts", len(reply.Scores)/8, count))
	}
	m.Random, m.Drew = m.Random || !reply.Deterministic, m.Drew || !reply.Deterministic && !reply.NoDraws
	scores := wire.Unpack[float64](reply.Scores)
	for i, score := range scores {
		if math.IsInf(score, 0) || math.IsNaN(score) {
			scores[i] = math.NaN()
		}
	}
	return scores, nil
}
