package main

import (
	"encoding/hex"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/scorecards"
)

// similarTypists overlap enough for impostors to be accepted now and then.
func similarTypists(subjects, sessions, samples int) []typist {
	rng, typists := rand.New(rand.NewPCG(1, 2)), make([]typist, subjects)
	for subject := range typists {
		typists[subject] = typist{80 + subject%40, make([][]int, sessions)}
		for session := range sessions * samples {
			holds := &typists[subject].sessions[session/samples]
			*holds = append(*holds, 80+2*(subject%40)+rng.IntN(30))
		}
	}
	return typists
}

// origin is what typistsCSV marks an attempt with.
type origin struct{ subject, session, sample int }

// received is what one of the recorder's processes received.
type received struct {
	background, stocked []origin
	templates           []receivedTemplate
}

type receivedTemplate struct {
	enrollment []origin
	calls      [][]origin
}

func origins(t *testing.T, attempts *wire.Attempts) (marks []origin) {
	if err := attempts.GetKeystrokes().Split(func(_ int, s wire.Sequence) {
		if s.Press[0] != 0 {
			t.Fatalf("an attempt starts at %d, which tells when it was typed", s.Press[0])
		}
		marks = append(marks, origin{int(s.Channels["x"][0]), int(s.Channels["y"][0]) / 1000, int(s.Channels["y"][0]) % 1000})
	}); err != nil {
		t.Fatal(err)
	}
	return marks
}

func readReceived(t *testing.T, log string) (seen received) {
	var stock []origin
	for line := range strings.Lines(log) {
		call, text, _ := strings.Cut(line, " ")
		decode := func(message proto.Message) {
			if packed, err := hex.DecodeString(strings.TrimSpace(text)); err != nil || proto.Unmarshal(packed, message) != nil {
				t.Fatalf("the log's %s call is damaged", call)
			}
		}
		switch call {
		case "train":
			var request wire.TrainRequest
			decode(&request)
			seen.background = append(seen.background, origins(t, request.Attempts)...)
		case "restock":
			seen.stocked, stock = append(seen.stocked, stock...), nil
		case "stock":
			var attempts wire.Attempts
			decode(&attempts)
			stock = append(stock, origins(t, &attempts)...)
		case "enroll":
			var request wire.EnrollRequest
			decode(&request)
			seen.templates = append(seen.templates, receivedTemplate{enrollment: origins(t, request.Attempts)})
		case "score":
			var request wire.ScoreRequest
			decode(&request)
			probes, positions := origins(t, request.GetAttempts()), wire.Unpack[uint32](request.GetStocked())
			if !slices.IsSorted(positions) {
				t.Fatal("the order of a call says more than the order of the stock")
			}
			for _, position := range positions {
				probes = append(probes, stock[position])
			}
			last := &seen.templates[len(seen.templates)-1]
			last.calls = append(last.calls, probes)
		}
	}
	seen.stocked = append(seen.stocked, stock...)
	return seen
}

func receivedByProcess(t *testing.T, typists []typist, args ...string) (all []received) {
	logs := t.TempDir()
	runRecorder(t, ",logs="+logs, typists, append(args, "--jobs", "1", "--no-sandbox", "--env", "RECORDER_TRAINS=1")...)
	files, _ := filepath.Glob(filepath.Join(logs, "*"))
	for _, file := range files {
		log, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if len(log) > 0 {
			all = append(all, readReceived(t, string(log)))
		}
	}
	if len(all) < 2 {
		t.Fatalf("%d processes worked, want at least one for each fold", len(all))
	}
	return all
}

func TestNoFieldCanNameAProbe(t *testing.T) {
	t.Parallel()
	var fields []string
	for _, message := range []proto.Message{&wire.ScoreRequest{}, &wire.Attempts{}, &wire.Keystrokes{}} {
		declared := message.ProtoReflect().Descriptor().Fields()
		for i := range declared.Len() {
			fields = append(fields, string(declared.Get(i).Name()))
		}
	}
	if got := strings.Join(fields, " "); got != "stocked attempts count features keystrokes lengths keys press release channels" {
		t.Errorf("probes travel in the fields %s: make sure that none tells who typed them", got)
	}
}

func TestNoPositionOrBatchTellsGenuineFromImpostor(t *testing.T) {
	t.Parallel()
	const subjects, probes = 20, 40
	var places, neighbors, genuine float64
	// Under these, every template meets all the probes of its fold.
	var args []string
	for protocol := range strings.FieldsSeq("same-keyboard cross-keyboard attempt-count cmu-2009 enrollment-size aging relearning imitation continuous") {
		args = append(args, "--protocol", protocol)
	}
	for _, seen := range receivedByProcess(t, similarTypists(subjects, 2, probes), args...) {
		distinct := map[origin]bool{}
		for _, probe := range seen.stocked {
			distinct[probe] = true
		}
		if want := subjects / 2 * probes; len(seen.stocked) != want || len(distinct) != want {
			t.Errorf("%d probes were stocked, %d of them different; want each of %d once", len(seen.stocked), len(distinct), want)
		}
		for _, template := range seen.templates {
			isGenuine := func(probe origin) bool { return probe.subject == template.enrollment[0].subject }
			for _, call := range template.calls {
				if len(call) != len(distinct) {
					t.Fatalf("a call has %d of a template's %d probes", len(call), len(distinct))
				}
				for i, probe := range call {
					if isGenuine(probe) {
						places, genuine = places+float64(i)/float64(len(call)), genuine+1
						if i > 0 && isGenuine(call[i-1]) {
							neighbors++
						}
					}
				}
			}
		}
	}
	// By chance, a genuine probe stands in the middle on average, and one in ten follows another.
	if !(math.Abs(places/genuine-0.5) < 0.03 && math.Abs(neighbors/genuine-0.1) < 0.04) {
		t.Errorf("genuine probes stand at %.3f on average, and %.3f follow another", places/genuine, neighbors/genuine)
	}
}

func TestScoringByPositionIsChance(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		typists   []typist
		protocols []string
	}{
		"one block":      {similarTypists(30, 4, 20), []string{"--protocol", "all", "--protocol", "cmu-2009,enroll=40,genuine=40"}},
		"several blocks": {similarTypists(600, 2, 2), nil},
	} {
		card := runRecorder(t, ",by-position=true", c.typists, c.protocols...)
		resultOf(t, card, "recorder", "same-keyboard")
		for _, r := range card.Select(func(r *scorecards.Result) bool { return r.Status != scorecards.NotApplicable }) {
			if !(math.Abs(r.EER.Float()-0.5) < 0.05) {
				t.Errorf("%s, %v: EER %v", name, r.Case, r.EER.Float())
			}
		}
	}
}

func TestNothingIsTrainedOnItsFuture(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"enrollment-size", "aging", "relearning", "imitation", "continuous"} {
		t.Run(protocol, func(t *testing.T) {
			var probes, renewed, poisoned int
			for _, seen := range receivedByProcess(t, similarTypists(8, 6, 4), "--text", "free", "--protocol", protocol) {
				if len(seen.background) != 4*3*4 {
					t.Errorf("the background has %d attempts", len(seen.background))
				}
				for _, template := range seen.templates {
					enrolled := template.enrollment
					for _, probe := range slices.Concat(template.calls...) {
						probes++
						if i := slices.IndexFunc(enrolled, func(o origin) bool { return o.session >= probe.session }); i >= 0 {
							t.Fatalf("%+v was enrolled before %+v was tried", enrolled[i], probe)
						}
						if i := slices.IndexFunc(seen.background, func(o origin) bool { return o.session >= probe.session || o.subject == probe.subject }); i >= 0 {
							t.Fatalf("%+v was trained on before %+v was tried", seen.background[i], probe)
						}
					}
					if enrolled[len(enrolled)-1].session >= 3 {
						renewed++
					}
					if slices.ContainsFunc(enrolled, func(o origin) bool { return o.subject != enrolled[0].subject }) {
						poisoned++
					}
				}
			}
			if relearns := protocol == "relearning"; probes == 0 || relearns != (renewed > 0) || relearns != (poisoned > 0) {
				t.Errorf("%d probes, %d renewed templates, %d with an impostor's attempts", probes, renewed, poisoned)
			}
		})
	}
}

// In folds of several blocks, every score must still land on its own trial.
func TestLargeFoldsKeepScoresWithTheirTrials(t *testing.T) {
	t.Parallel()
	typists := make([]typist, 601)
	for subject := range typists {
		hold := 50 + subject
		typists[subject] = typist{100, [][]int{{hold, hold}, slices.Repeat([]int{hold}, 1+subject%3)}}
	}
	r := resultOf(t, runRecorder(t, "", typists, "--jobs", "3"), "recorder", "same-keyboard")
	if *r.Trials != (scorecards.Trials{Genuine: 1201, Impostor: 50 * 1201}) {
		t.Errorf("got %+v", r.Trials)
	}
	wantFigures(t, "EER, FAR and FRR", []scorecards.Figure{r.EER, r.FAR, r.FRR}, 0, 0, 0)
}
