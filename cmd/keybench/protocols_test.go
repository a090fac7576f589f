package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// typist types three keys. It holds the last two for its pace, and the first as each session lists.
type typist struct {
	pace     int
	sessions [][]int
}

// typistsCSV also marks every attempt with its origin, in the channels x and y, which no feature uses.
func typistsCSV(typists ...typist) string {
	var text strings.Builder
	text.WriteString("subject,session,sample,key,press_ms,release_ms,x,y\n")
	for subject, h := range typists {
		for session, holds := range h.sessions {
			for sample, first := range holds {
				for i, hold := range []int{first, h.pace, h.pace} {
					press := 1000 * (100*session + 5*sample + i + 1)
					fmt.Fprintf(&text, "%d,%d,%d,%c,%d,%d,%d,%d\n", subject, session, sample, 'a'+i, press, press+hold, subject, 1000*session+sample)
				}
			}
		}
	}
	return text.String()
}

// runRecorder runs the recorder plugin, with these parameters, on the typists.
func runRecorder(t *testing.T, parameters string, typists []typist, args ...string) *scorecards.Scorecard {
	t.Helper()
	u := newUser(t)
	run := []string{"run", "--no-audit", "--data", u.write("holds.csv", typistsCSV(typists...)), "--method", goPlugin(t, "recorder") + parameters}
	return u.scorecard(0, append(run, args...)...)
}

func wantFigures(t *testing.T, what string, got []scorecards.Figure, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(f scorecards.Figure, x float64) bool { return math.Abs(f.Float()-x) < 1e-9 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// Each fold has a rising typist, who enrolls at a mean of 100 ms, and a steady typist at 160 ms. The distances are
//
//	                       session 3   session 4
//	rising on rising         0  20      30  43
//	steady on steady         0  35      10  20
//	steady on rising        60  25      70  40
//	rising on steady        60  40      30  17
//
// Accepting up to 25 and up to 30 are a draw, so the threshold is -27.5.
var (
	rising = typist{100, [][]int{{70, 90}, {120, 120}, {100, 120}, {130, 143}}}
	steady = typist{175, [][]int{{150, 150}, {170, 170}, {160, 125}, {170, 140}}}
)

func TestProtocolsByHand(t *testing.T) {
	t.Parallel()
	card := runRecorder(t, "", []typist{rising, rising, steady, steady}, "--text", "free", "--protocol", "all,sizes=2,4,5,rejections=2")
	// The threshold, then EER, FAR and FRR in eighths.
	want := map[string][4]float64{
		"same-keyboard ": {-27.5, 2.5, 2, 3}, "attempt-count ": {-27.5, 2.5, 2, 3}, "continuous ": {-27.5, 2.5, 2, 3},
		// Two attempts enroll at 80 and 150.
		"enrollment-size 2": {-35, 3, 3, 3}, "enrollment-size 4": {-27.5, 2.5, 2, 3},
		"aging 1": {-27.5, 2, 2, 2}, "aging 2": {-27.5, 3, 2, 4},
		// Session 4 meets means of 115 and 162.5. The impostor's 125 lifts the first to 116.25, which lets 143 in.
		"relearning genuine": {-27.5, 2, 3, 2}, "relearning poisoned": {-27.5, 2, 3, 1},
		// Medium scales by 100/175 or its inverse, and high shifts by 55, between the medians 105 and 160.
		"imitation low": {-27.5, 2.5, 2, 3}, "imitation medium": {-27.5, 11. / 3, 4, 3}, "imitation high": {-27.5, 5, 6, 3},
	}
	results := card.Select(func(r *scorecards.Result) bool { return r.Status == scorecards.OK })
	if len(results) != len(want) || !card.Custom {
		t.Fatalf("%d results, custom: %v", len(results), card.Custom)
	}
	for _, r := range results {
		name := r.Protocol + " " + r.Variant
		w := want[name]
		wantFigures(t, name, []scorecards.Figure{r.Folds[0].Threshold, r.EER, r.FAR, r.FRR}, w[0], w[1]/8, w[2]/8, w[3]/8)
	}
	two := resultOf(t, card, "recorder", "attempt-count").Attempts[1]
	wantFigures(t, "two attempts", []scorecards.Figure{two.FAR, two.FRR, two.FARFormula, two.FRRFormula}, 2./4, 1./4, 7./16, 9./64)
	// Impostors are locked after 6 and 12 keystrokes, and one owner of two once, in 12 keystrokes each.
	locks := resultOf(t, card, "recorder", "continuous").More
	wantFigures(t, "lockouts", []scorecards.Figure{locks["impostor_keystrokes_to_lock"], locks["impostors_never_locked"], locks["owner_locks_per_10000"]}, 9, 0, 10_000./24)
}

func TestRefusalsCountAsRejections(t *testing.T) {
	t.Parallel()
	card := runRecorder(t, "", []typist{
		{100, [][]int{{100, 100}, {100, 901, 902, 903}}}, // NaN, +Inf and -Inf
		{100, [][]int{{100, 100}, {100, 100}}},
		{100, [][]int{{901, 200}, {200, 200}}}, // the method refuses to enroll
		{100, [][]int{{200}, {200, 200}}},      // too few attempts to try
	}, "--protocol", "same-keyboard")
	r := resultOf(t, card, "recorder", "same-keyboard")
	// With so many rejections, FAR comes nearest to FRR where every score is accepted.
	if want := (metrics.Counts{TrueAccepts: 3, FalseRejects: 7, FalseAccepts: 4, TrueRejects: 6}); r.Counts == nil || *r.Counts != want {
		t.Errorf("got %+v, want %+v", r.Counts, want)
	}
	// The subjects' own EERs are 3/4, 0, and 1/2 for each failed enrollment.
	wantFigures(t, "FER, FTA, FNMR and mean EER", []scorecards.Figure{r.FER, r.FTA, r.FNMR, r.SubjectEERMean}, 2./4, 3./6, 0, 7./16)
	mustContain(t, strings.Join(r.Warnings, "\n"), "most genuine trials have no score")
}

func TestLoginsAreUndefinedWhereAFoldOffersNoThreshold(t *testing.T) {
	t.Parallel()
	unenrolled := typist{100, [][]int{{200}, {200, 200}}}
	r := resultOf(t, runRecorder(t, "", []typist{rising, unenrolled, steady, unenrolled}), "recorder", "attempt-count")
	if !r.EER.Defined() || r.FAR.Defined() || len(r.Attempts) != 5 || r.Attempts[4] != (scorecards.Login{K: 5}) {
		t.Errorf("got the EER %v, FAR %v and logins %+v", r.EER, r.FAR, r.Attempts)
	}
}

func TestBackwardScoresAreNotFlipped(t *testing.T) {
	t.Parallel()
	swapped := []typist{{100, [][]int{{100, 100}, {200}}}, {100, [][]int{{200, 200}, {100}}}}
	r := resultOf(t, runRecorder(t, "", []typist{swapped[0], swapped[0], swapped[1], swapped[1]}), "recorder", "same-keyboard")
	wantFigures(t, "EER", []scorecards.Figure{r.EER}, 1)
	mustContain(t, strings.Join(r.Warnings, "\n"), "look like distances")

	r = resultOf(t, runRecorder(t, "", []typist{swapped[0], swapped[0], swapped[1], swapped[1]}, "--method", "manhattan"), "manhattan", "same-keyboard")
	if r.EER.Float() != 1 || slices.Contains(r.Warnings, scorecards.BackwardsWarning) {
		t.Errorf("a built-in method, whose direction is known, has the EER %v and the warnings %q", r.EER, r.Warnings)
	}
}

func TestOneStayingSubjectDoesNotSpeakForAll(t *testing.T) {
	t.Parallel()
	typists := similarTypists(24, 4, 3)
	typists[0] = similarTypists(1, 8, 3)[0]
	card := runRecorder(t, "", typists, "--protocol", "all")
	sessions := card.Select(func(r *scorecards.Result) bool { return r.Protocol == "aging" })
	if len(sessions) != 4 || sessions[1].EERInterval == nil || sessions[2].EERInterval != nil || card.Assessments[0].Permanence.Last.Session != "2" {
		t.Errorf("%d sessions, and permanence is judged on %+v", len(sessions), card.Assessments[0].Permanence)
	}
}

func TestEveryVariationRunsOnRealTyping(t *testing.T) {
	t.Parallel()
	published, err := os.ReadFile(shared(t, "data/monaco/free_text.csv"))
	if err != nil {
		t.Fatal(err)
	}
	// The figures below count the session that is a copy. A microsecond more in each hold keeps it from being dropped.
	u := newUser(t)
	data := u.write("free_text.csv", regexp.MustCompile(`(?m)^27,4,[^\r\n]*`).ReplaceAllString(string(published), "${0}.001"))
	card := u.scorecard(0, "run", "--data", data, "--method", "distance-vector", "--protocol", "all")
	// From a separate implementation in NumPy.
	for name, want := range map[string][]float64{
		"enrollment-size 5": {0.3788, 0.3787, 0.3764}, "enrollment-size 20": {0.3515, 0.3571, 0.3485},
		"aging 1": {0.3382, 0.3549, 0.3218}, "aging 3": {0.3600, 0.3473, 0.3655},
		"relearning genuine": {0.3430, 0.2950, 0.3945}, "relearning poisoned": {0.3577, 0.2668, 0.4491},
		"imitation medium": {0.4424, 0.5549, 0.3327}, "imitation high": {0.4491, 0.5616, 0.3327},
	} {
		found := card.Select(func(r *scorecards.Result) bool { return r.Protocol+" "+r.Variant == name })
		if len(found) != 1 {
			t.Fatalf("%d results for %s", len(found), name)
		}
		if got := []float64{found[0].EER.Float(), found[0].FAR.Float(), found[0].FRR.Float()}; !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.0005 }) {
			t.Errorf("%s: EER, FAR and FRR are %v, want %v", name, got, want)
		}
	}
	locks := resultOf(t, card, "distance-vector", "continuous").More
	wantFigures(t, "lockouts", []scorecards.Figure{locks["impostor_keystrokes_to_lock"], locks["impostors_never_locked"], locks["owner_locks_per_10000"]}, 150, 0.195473251, 8.848484848)
}
