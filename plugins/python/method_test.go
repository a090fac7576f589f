package python_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
)

func expect(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestScoresStockedAndSentAttempts(t *testing.T) {
	p := start(t, writePlugin(t, imports+"import os\nprint('early'); os.write(1, b'raw\\n')\n"+manhattan+serve, nil))
	description := must(p.Describe(ctx, &wire.Empty{}))
	expect(t, description.Versions["python"][:2], "3.")
	description.Versions = nil
	expect(t, description, &wire.Description{
		Name: "mine", Kind: &wire.Description_Method{Method: &wire.MethodTraits{Contract: wire.MethodContract}},
	})
	expect(t, must(p.Configure(ctx, setup)), &wire.Configured{})
	send(must(p.Stock(ctx)), attempts(2, 3, 10, 10), attempts(0, 0))
	p.enroll(1, 1, 2, 3, 4)
	expect(t, p.scoreStocked(2, 0, 1), []float64{-5, 0, -15})
	expect(t, p.score(3, 3), []float64{-1})
	expect(t, p.scoreStocked(), []float64{})
	// Over gRPC's default limit of 4 MiB.
	expect(t, len(p.score(make([]float64, 200_000)...)), 100_000)
	expect(t, p.stop(), "early\nraw\n")
	if !p.cmd.ProcessState.Success() {
		t.Errorf("the plugin did not stop by itself: %v", p.cmd.ProcessState)
	}
}

func TestDeclarationsAndParameters(t *testing.T) {
	script := writePlugin(t, imports+`
class Mine(keybench.Method):
    """One line.

    More."""
    name, version = "own-name", "2"
    needs = keybench.Needs(background="optional", background_limit=9, text="fixed", channels=["size"], features_only=True, background_typists=3)
    max_processes, pretrained_on, assets = 1, "cmu", ["weights"]
    k = keybench.param(3, "How many.", between=(1, 9))
    rate = keybench.param(1e-5)
    on = keybench.param(True)
    mode = keybench.param("a", choices=["a", "b"])

    def __init__(self):
        self.twice = 2 * self.k

    def configure(self, setup):
        if self.mode == "b":
            raise keybench.Decline(f"{setup.text} {setup.feature_names} {self.twice} {self.rate} {self.on}")
        raise keybench.InputError("k and mode clash")

    train = enroll = score = print
`+serve, nil)
	p := start(t, script)
	d := must(p.Describe(ctx, &wire.Empty{}))
	expect(t, []string{d.Name, d.Version, d.Summary}, []string{"own-name", "2", "One line."})
	expect(t, d.Files, []string{filepath.Join(filepath.Dir(script), "weights")})
	expect(t, d.GetMethod(), &wire.MethodTraits{
		Contract: wire.MethodContract, Background: wire.Background_BACKGROUND_OPTIONAL, BackgroundLimit: 9, Text: wire.Text_TEXT_FIXED,
		Channels: []string{"size"}, FeaturesOnly: true, BackgroundTypists: 3, MaxProcesses: 1, PretrainedOn: []string{"cmu"},
	})
	declared := must(wire.DecodeParams(d.Parameters))
	expect(t, declared, []params.Param{
		params.Int("k", 3, "How many.").Between(1, 9), params.Float("rate", 1e-5, ""),
		params.Bool("on", true, ""), params.String("mode", "a", "").OneOf("a", "b"),
	})
	given := proto.CloneOf(setup)
	given.Parameters = must(params.Resolve(declared, map[string]string{"k": "4", "on": "0", "mode": "b"})).Texts()
	expect(t, must(p.Configure(ctx, given)).Declined, "fixed ('a', 'b') 8 1e-05 False")
	_, err := p.Configure(ctx, setup)
	expect(t, status.Convert(err).Proto(), status.New(codes.InvalidArgument, "k and mode clash").Proto())
}

func TestNothingOverwritesAParameter(t *testing.T) {
	p := start(t, writePlugin(t, imports+`
import dataclasses
@dataclasses.dataclass
class Mine(keybench.Method):
    k: int = keybench.param(3)
    seed: int = keybench.param(4)
    def enroll(self, attempts): return [self.k, self.seed]
    def score(self, template, attempts): yield from template
`+serve, nil))
	given := proto.CloneOf(setup)
	given.Parameters = map[string]string{"k": "5", "seed": "6"}
	must(p.Configure(ctx, given))
	p.enroll(1, 0, 0, 0, 0)
	expect(t, p.score(0, 0, 0, 0), []float64{5, 6})
}

func TestAttemptsReachWorkerProcesses(t *testing.T) {
	p := start(t, writePlugin(t, imports+`
import multiprocessing
def describe(one): return np.sum(one) + 10 * one.keystrokes[0].hold[0]
`+manhattan+`
    def score(self, template, attempts):
        with multiprocessing.Pool(1) as pool:
            return pool.map(describe, attempts)
`+serve, nil))
	must(p.Configure(ctx, setup))
	send(must(p.Stock(ctx)), attempts(1, 2, 3, 4))
	p.enroll(1, 0, 0, 0, 0)
	expect(t, p.scoreStocked(1, 0), []float64{37, 13})
}

func TestKeystrokesAndWritingToArrays(t *testing.T) {
	p := start(t, writePlugin(t, imports+manhattan+`
    def score(self, template, attempts):
        scores = []
        for row, k in zip(attempts.features, attempts.keystrokes):
            assert k.keys == ["backspace", "x"] and k.press_to_press == [100.5] and k.flight == [100.5 - row[0]]
            scores.append(row[0] + 10 * k.hold[0] + 100 * k.channels["pressure"][1])
            k.keys.clear(); k.release += 1; k.channels["pressure"] += 1
        attempts.features += 1
        return scores
`+serve, nil))
	must(p.Configure(ctx, setup))
	send(must(p.Stock(ctx)), attempts(1, 2), attempts(3, 4))
	p.enroll(1, 0, 0, 0, 0)
	for range 2 {
		expect(t, p.scoreStocked(1, 0), []float64{433, 211})
	}
}

func TestTrainSaveLoadAndRefusal(t *testing.T) {
	script := writePlugin(t, imports+manhattan+`
    def train(self, background):
        second = background[background.typist == 7]
        self.weights = second.features[0] + second.session
    def save(self, folder): np.save(folder / "w.npy", self.weights)
    def load(self, folder): self.weights = np.load(folder / "w.npy")
    def importances(self, template): return self.weights
    def enroll(self, attempts):
        if not attempts.features.any():
            raise keybench.CannotEnroll
`+serve, nil)
	trainer, loader, folder := start(t, script), start(t, script), &wire.Folder{Path: t.TempDir()}
	expect(t, must(trainer.Describe(ctx, &wire.Empty{})).GetMethod().Background, wire.Background_BACKGROUND_REQUIRED)
	expect(t, must(trainer.Configure(ctx, setup)).Saves, true)
	label := func(n int32) []byte { return wire.Append(nil, []int32{n}) }
	send(must(trainer.Train(ctx)),
		&wire.TrainRequest{Attempts: attempts(1, 2), Typists: label(3), Sessions: label(10)},
		&wire.TrainRequest{Attempts: attempts(3, 4), Typists: label(7), Sessions: label(20)})
	must(trainer.Save(ctx, folder))
	must(loader.Configure(ctx, setup))
	must(loader.Load(ctx, folder))
	expect(t, wire.Unpack[float64](loader.enroll(1, 1, 1, 1, 1).Importances), []float64{23, 24})
	expect(t, loader.enroll(1, 0, 0, 0, 0).Refused, true)
}

func TestRandomnessFollowsTheSeed(t *testing.T) {
	script := writePlugin(t, imports+`
import random, sys, types
torch = sys.modules["torch"] = types.SimpleNamespace(get_rng_state=lambda: types.SimpleNamespace(numpy=lambda: np.zeros(1)), cuda=types.SimpleNamespace(is_initialized=bool, device_count=lambda: 1), manual_seed=lambda seed: setattr(torch, "seed", seed))
AT_IMPORT = np.random.rand()
class Mine(keybench.Method):
    def enroll(self, attempts):
        return [random.random(), np.random.rand() + AT_IMPORT, self.rng.random(), torch.seed]
    def score(self, template, attempts):
        return template if len(attempts) == 4 else [rng.random() for rng in attempts.rngs]
`+serve, nil)
	first, second := start(t, script), start(t, script)
	drawn := func(p process, seed uint64) []float64 {
		p.enroll(seed, 1, 1, 1, 1)
		return append(p.score(make([]float64, 8)...), p.score(1, 2, 3, 4)...)
	}
	must(first.Configure(ctx, setup))
	must(second.Configure(ctx, setup))
	other, want := drawn(first, 1<<63), drawn(first, 5)
	expect(t, drawn(second, 5), want)
	for i := range want {
		if other[i] == want[i] {
			t.Errorf("draw %d ignores the seed", i)
		}
	}
	send(must(second.Stock(ctx)), attempts(3, 4, 9, 9, 1, 2))
	expect(t, slices.Concat(second.scoreStocked(2), second.scoreStocked(0)), want[4:])
	if want[4] == want[5] {
		t.Error("two attempts share their numbers")
	}
}

func TestExceptionsBecomeStatuses(t *testing.T) {
	p := start(t, writePlugin(t, imports+manhattan+`
    def score(self, template, attempts):
        case = attempts.features[0, 0]
        if case == 0: raise ValueError("é" * 100_000)
        if case == 1: return [1, 2]
        if case == 2: raise SystemExit("enough")
        if case == 3: import no_such_library
`+serve, nil))
	must(p.Configure(ctx, setup))
	p.enroll(1, 1, 1, 1, 1)
	for i, want := range []string{"ValueError at mine.py:12\néé", "score returned 2 numbers", "SystemExit at mine.py:14\nenough", "install the library", "score returned None"} {
		_, err := p.Score(ctx, scoreRequest(float64(i), 0))
		if status.Code(err) != codes.Aborted || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if log := p.stop(); !strings.Contains(log, `mine.py", line 12, in score`) || strings.Contains(log, "_transport.py") {
		t.Errorf("the traceback should show the author's lines alone:\n%s", log)
	}
}

func BenchmarkStartAndStop(b *testing.B) {
	script := writePlugin(b, imports+manhattan+serve, nil)
	for b.Loop() {
		p := start(b, script)
		must(p.Describe(ctx, &wire.Empty{}))
		p.stop()
	}
}

func BenchmarkScoreCall(b *testing.B) {
	p := start(b, writePlugin(b, imports+manhattan+serve, nil))
	must(p.Configure(ctx, setup))
	send(must(p.Stock(ctx)), attempts(1, 2))
	p.enroll(1, 1, 1, 1, 1)
	for b.Loop() {
		p.scoreStocked(0)
	}
}
