package sdk

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"google.golang.org/grpc"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
)

func (m Method) describe() *wire.Description {
	digests := slices.DeleteFunc(slices.Concat(m.PretrainedOn, m.TunedOn), func(claim string) bool { return filepath.Ext(claim) != wire.DigestsSuffix })
	return &wire.Description{
		Name: m.Name, Version: m.Version, Summary: m.Summary,
		Parameters: wire.EncodeParams(m.Params),
		Files:      besideExecutable(slices.Concat(m.Assets, digests)),
		Kind: &wire.Description_Method{Method: &wire.MethodTraits{
			Contract:          wire.MethodContract,
			Background:        wire.Background(m.Needs.Background),
			BackgroundLimit:   uint32(m.Needs.BackgroundLimit),
			BackgroundTypists: uint32(m.Needs.BackgroundTypists),
			Text:              wire.Text(m.Needs.Text),
			Channels:          m.Needs.Channels,
			FeaturesOnly:      m.Needs.FeaturesOnly,
			MaxProcesses:      uint32(m.MaxProcesses),
			PretrainedOn:      m.PretrainedOn,
			TunedOn:           m.TunedOn,
			EnrollsOnOne:      m.EnrollsOnOne,
			Control:           m.Control,
		}},
	}
}

func (m Method) register(server *grpc.Server) {
	wire.RegisterMethodServer(server, &methodServer{method: m})
}

// methodServer needs no lock, because keybench makes one call at a time.
type methodServer struct {
	wire.UnimplementedMethodServer
	method       Method
	model        Model
	template     Template
	templateSeed uint64
	stock        []Attempt
	probes       []Attempt // reused from call to call
}

func (s *methodServer) Configure(_ context.Context, setup *wire.Setup) (*wire.Configured, error) {
	values, err := params.Resolve(s.method.Params, setup.Parameters)
	if err != nil {
		return nil, usersMistake(err)
	}
	s.model, err = s.method.New(Setup{
		Params: values, Seed: s.seed(setup.Seed), Text: Text(setup.Text),
		FeatureNames: setup.FeatureNames, KeyNames: setup.KeyNames, Channels: setup.Channels,
	})
	if reason, ok := errors.AsType[declined](err); ok {
		return &wire.Configured{Declined: string(reason)}, nil
	} else if err != nil {
		return nil, usersMistake(err)
	}
	if _, trains := s.model.(Trainer); trains != (s.method.Needs.Background != BackgroundUnused) {
		return nil, errors.New("a Model has a Train method exactly when its Needs.Background is set")
	}
	_, saves := s.model.(Saver)
	return &wire.Configured{Saves: saves}, nil
}

// largeBackground attempts take about 100 MB.
const largeBackground = 100_000

func (s *methodServer) Train(stream wire.Method_TrainServer) error {
	var background []LabeledAttempt
	var seed uint64
	err := receiveAll(stream, func(chunk *wire.TrainRequest) error {
		attempts, err := unpackAttempts(chunk.Attempts)
		typists, sessions := wire.Unpack[int32](chunk.Typists), wire.Unpack[int32](chunk.Sessions)
		for i, attempt := range attempts {
			background = append(background, LabeledAttempt{attempt, int(typists[i]), int(sessions[i])})
		}
		if len(background) > largeBackground {
			debug.SetGCPercent(10) // or the heap would grow to twice the background
		}
		seed = s.seed(chunk.Seed)
		return err
	})
	if err != nil {
		return err
	}
	if err := s.model.(Trainer).Train(background, watchedRand(seed, 0)); err != nil {
		return err
	}
	return stream.SendAndClose(&wire.Empty{})
}

func (s *methodServer) Save(_ context.Context, folder *wire.Folder) (*wire.Empty, error) {
	err := s.model.(Saver).Save(folder.Path)
	if err == nil && drawn.Load() && !s.method.Deterministic {
		err = os.WriteFile(filepath.Join(folder.Path, randomMark), nil, 0o666)
	}
	return &wire.Empty{}, err
}

func (s *methodServer) Load(_ context.Context, folder *wire.Folder) (*wire.Empty, error) {
	if _, err := os.Stat(filepath.Join(folder.Path, randomMark)); err == nil {
		drawn.Store(true)
	}
	return &wire.Empty{}, s.model.(Saver).Load(folder.Path)
}

func (s *methodServer) Stock(stream wire.Method_StockServer) error {
	var chunks [][]Attempt
	s.stock = nil
	err := receiveAll(stream, func(chunk *wire.Attempts) error {
		attempts, err := unpackAttempts(chunk)
		chunks = append(chunks, attempts)
		return err
	})
	if err != nil {
		return err
	}
	s.stock = slices.Concat(chunks...)
	return stream.SendAndClose(&wire.Empty{})
}

func (s *methodServer) Enroll(_ context.Context, request *wire.EnrollRequest) (*wire.Enrolled, error) {
	attempts, err := unpackAttempts(request.Attempts)
	if err != nil {
		return nil, err
	}
	s.templateSeed = s.seed(request.Seed)
	s.template, err = s.model.Enroll(attempts, watchedRand(s.templateSeed, 0))
	if errors.Is(err, ErrCannotEnroll) {
		return &wire.Enrolled{Refused: true}, nil
	} else if err != nil {
		return nil, err
	}
	var importances []float64
	if explainer, ok := s.template.(Explainer); ok {
		importances = explainer.Importances()
	}
	return &wire.Enrolled{Importances: wire.Pack(importances)}, nil
}

func (s *methodServer) Score(_ context.Context, request *wire.ScoreRequest) (*wire.Scores, error) {
	sent, err := unpackAttempts(request.GetAttempts())
	if err != nil {
		return nil, err
	}
	positions := wire.Unpack[uint32](request.GetStocked())
	s.probes = slices.Grow(append(s.probes[:0], sent...), len(positions))
	for _, position := range positions {
		s.probes = append(s.probes, s.stock[position])
	}
	for i := range s.probes {
		s.probes[i].seed = s.templateSeed
	}
	scores, err := s.template.Score(s.probes)
	return &wire.Scores{Scores: wire.Pack(scores), Deterministic: s.method.Deterministic, NoDraws: !drawn.Load()}, err
}

// seed makes a method's word that it is deterministic true.
func (s *methodServer) seed(given uint64) uint64 {
	if s.method.Deterministic {
		return 0
	}
	return given
}

func receiveAll[T any](stream grpc.ClientStreamingServer[T, wire.Empty], each func(*T) error) error {
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := each(chunk); err != nil {
			return err
		}
	}
}
