package protocols

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keybench/keybench/datasets"
	_ "github.com/keybench/keybench/internal/testseed"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// typed makes recordings from words such as "a/desk=.x|..": subject a on the keyboard desk has two
// sessions, with a dot for the password and an x for a typo.
func typed(layout string) (recordings []datasets.Recording) {
	for word := range strings.FieldsSeq(layout) {
		labels, sessions, _ := strings.Cut(word, "=")
		subject, keyboard, _ := strings.Cut(labels, "/")
		for session, marks := range strings.Split(sessions, "|") {
			for sample, mark := range marks {
				r := datasets.Recording{Subject: subject, Keyboard: keyboard, Session: strconv.Itoa(session), Sample: strconv.Itoa(sample)}
				for i := range uint16(map[rune]int{'.': 3, 'x': 1, 'L': 12}[mark]) {
					r.Keys, r.Press, r.Release = append(r.Keys, i%3), append(r.Press, int64(i)*200_000), append(r.Release, int64(i)*200_000+80_000+int64(len(recordings))) // no two alike
				}
				if r.Len() >= 8 {
					r.Release[0] += int64(len(recordings)) // or it would be dropped as a repeat
				}
				recordings = append(recordings, r)
			}
		}
	}
	return recordings
}

func attemptsOf(t rapid.TB, recordings []datasets.Recording, options datasets.Options) *datasets.Attempts {
	t.Helper()
	var b datasets.Builder
	wantEqual(t, b.Add([]string{"a", "b", "c"}, recordings), nil)
	d, err := b.Build(0)
	if err != nil {
		t.Fatal(err)
	}
	attempts, err := datasets.NewAttempts(d, options)
	if err != nil {
		t.Fatal(err)
	}
	return attempts
}

func choose(asked ...string) ([]Choice, error) {
	var specs []params.Spec
	for _, text := range asked {
		spec, _ := params.ParseSpec(text)
		specs = append(specs, spec)
	}
	return Choose(specs)
}

func planOn(t rapid.TB, attempts *datasets.Attempts, asked ...string) *Plan {
	t.Helper()
	chosen, err := choose(asked...)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := NewPlan(attempts, chosen)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func planOf(t rapid.TB, layout string, asked ...string) *Plan {
	t.Helper()
	return planOn(t, attemptsOf(t, typed(layout), datasets.Options{}), asked...)
}

func wantEqual(t rapid.TB, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func (p *Plan) typingOf(attempt int32) datasets.Typing {
	return p.Attempts.Typings[slices.IndexFunc(p.Attempts.Typings, func(t datasets.Typing) bool { return attempt < t.To })]
}

// spell gives "a12 b1" for subject a's first two attempts on a keyboard and subject b's first.
func (p *Plan) spell(attempts []int32) (text string) {
	for i, attempt := range attempts {
		typing := p.typingOf(attempt)
		if i == 0 || typing != p.typingOf(attempts[i-1]) {
			text += " " + p.Attempts.Subjects[typing.Subject] + strings.ToUpper(p.Attempts.Keyboards[typing.Keyboard])
		}
		text += fmt.Sprint(attempt - typing.From + 1)
	}
	return strings.TrimSpace(text)
}

func probesOf(streams []trials.Stream) (probes []int32) {
	for _, stream := range streams {
		for i := range stream.Count {
			probes = append(probes, stream.Probe+i)
		}
	}
	return probes
}

// trials has a line for each claimed subject of a result: enrollment, probes, background.
func (p *Plan) trials(result int) (text string) {
	for _, job := range p.Jobs {
		for _, set := range job.Enrollment.Sets {
			for _, template := range job.Templates {
				if set.Name == p.Results[result].Set && slices.Contains(set.Claimed, template.Subject) {
					text += fmt.Sprintf("\n%s; %s; %s.", p.spell(template.Attempts), p.spell(probesOf(set.Against(template.Subject))), p.spell(job.Background.Attempts))
				}
			}
		}
	}
	return text
}

func (p *Plan) variants() (variants []string) {
	for _, r := range p.Results {
		variants = append(variants, r.Variant+r.NotApplicable)
	}
	return variants
}

func TestHalvesFoldsImpostorsAndBackgrounds(t *testing.T) {
	plan := planOf(t, "a=..|.|.x b=x.... c=x|..|.|. d=.x|... e=... f=.|.", "same-keyboard,impostors=1")
	wantEqual(t, plan.trials(0), `
a123; a45 c45; b23 d1 f1.
c23; c45 e3; b23 d1 f1.
e12; e3 a45; b23 d1 f1.
b23; b45 d345; a123 c23 e12.
d1; d345 f2; a123 c23 e12.
f1; f2 b45; a123 c23 e12.`)
	wantEqual(t, plan.Results[0].Warnings, "[2 of 6 subjects have one session, and same-session figures are optimistic]")
	wantEqual(t, plan.Protocols[0].Custom, "map[impostors:1]")
	e := plan.Jobs[0].Enrollment
	wantEqual(t, []bool{e.Template(1).Enrollable(), e.Template(3).Enrollable()}, "[true false]")
}

func TestCrossKeyboardClaimsThoseWhoTypedOnBoth(t *testing.T) {
	// Subject b is in fold B on both keyboards, though the first on q.
	plan := planOf(t, "a/p=..|. b/p=..|. b/q=...|. c/p=..|. c/q=..|.. d/p=..|. e/q=..|.", "same-keyboard", "cross-keyboard")
	wantEqual(t, plan.trials(2), `
cP12; cQ34 eQ3; bP12 dP12.
bP12; bQ4; aP12 cP12.`)
	wantEqual(t, plan.trials(3), `
cQ12; cP3 aP3; bQ123.
bQ123; bP3 dP3; cQ12 eQ12.`)
	wantEqual(t, []string{plan.Results[2].Thresholds, plan.Results[3].Thresholds}, []string{plan.Results[0].Set, plan.Results[1].Set})
}

func TestCrossKeyboardGivesTheProbeKeyboardsSize(t *testing.T) {
	layout := "a/p=..|. a/q=LL|L b/p=..|. b/q=LL|L c/p=. d/p=."
	r := planOn(t, attemptsOf(t, typed(layout), datasets.Options{Text: datasets.Free}), "cross-keyboard").Results[1]
	wantEqual(t, []any{r.EnrollKeyboard, r.EnrollKeystrokes, r.ProbeKeyboard, r.ProbeKeystrokes}, "[q 24 p 3]")
}

func TestCMU2009(t *testing.T) {
	plan := planOf(t, "a=..|.... b=x.... c=..... d=.....", "cmu-2009,enroll=3,genuine=2,impostor=2")
	wantEqual(t, plan.trials(0), `
a123; a45 b12 c12 d12; .
c123; c45 a12 b12 d12; .
b23; b45 a12 c12 d12; .
d123; d45 a12 b12 c12; .`)
	wantEqual(t, plan.Results[0].Background, false)
}

func TestEnrollmentSizeChangesOnlyTheEnrollment(t *testing.T) {
	plan := planOf(t, "a=x....|. b=..|. c=...|. d=.....|.", "enrollment-size,sizes=3,2,4")
	wantEqual(t, plan.variants(), "[2 3 4the median enrollment has 3.5 attempts, fewer than 4]")
	wantEqual(t, plan.trials(1), `
a234; a6 c4; b12 d12345.
c123; c4 a6; b12 d12345.
b12; b3 d6; a2345 c123.
d123; d6 b3; a2345 c123.`)
	wantEqual(t, plan.Results[1].Thresholds, plan.Results[1].Set)
}

func TestAgingCountsEachTypistsOwnProbeSessions(t *testing.T) {
	plan := planOf(t, "a=.|.|.|..|x b=.... c=.|.|.|.. d=.|.", "aging")
	wantEqual(t, plan.variants(), "[1 2]")
	wantEqual(t, plan.Results[1].Warnings[1], "only 2 of 4 subjects reach the last probe session, so the sessions differ in who typed, too")
	scored := &trials.Scored{Set: plan.Sets[0].Set, Scores: make([]float64, plan.Sets[0].Len())}
	for i, want := range []string{"a45 c33 a45 b34 d22 b34", "a6 c4545 a6"} {
		wantEqual(t, plan.spell(probesOf(scored.InSession(plan.Probes, int32(i+1)).Streams)), want)
	}
}

func TestRenewalKeepsTheSizeAndDropsTheOldest(t *testing.T) {
	session := &trials.Scored{Scores: []float64{1, 0, math.NaN(), 2, 1, 1}}
	session.Streams = []trials.Stream{{Probe: 10, Count: 4}, {Typist: 2, Probe: 20, Count: 1}, {Typist: 4, Probe: 30, Count: 1}}
	wantEqual(t, relearner{}.renew([]int32{1, 2, 3, 4}, 2, session, 1), "[3 4 10 13]")
	wantEqual(t, relearner{poisoned: true}.renew([]int32{1, 2, 3, 4}, 2, session, 1), "[4 10 13 20]")
	wantEqual(t, relearner{poisoned: true}.renew([]int32{1, 2}, 2, session, 1), "[13 20]")
	wantEqual(t, relearner{poisoned: true}.renew([]int32{1, 2}, 2, session, 3), "[1 2]")
}

func TestImitationByHand(t *testing.T) {
	keystrokes := func(keys []uint16, pressAndRelease ...int64) (k datasets.Keystrokes) {
		for pair := range slices.Chunk(pressAndRelease, 2) {
			k.Keys, k.Press, k.Release = keys, append(k.Press, 1000*pair[0]), append(k.Release, 1000*pair[1])
		}
		return k
	}
	abc, aba := []uint16{0, 1, 2}, []uint16{0, 1, 0}
	for _, c := range []struct {
		subjectsKeys []uint16
		effort       string
		want         datasets.Keystrokes
	}{
		// Holds: the subject's median is 60 and the impostor's 120. Press-to-press: 300 and 150.
		{abc, Medium, keystrokes(abc, 0, 20, 220, 285, 600, 700)},
		// By position, holds shift by -50, -60 and -100, and press-to-press times by 100 and 200.
		{abc, High, keystrokes(abc, 0, 1, 210, 280, 600, 700)},
		// By key, a shifts by -35, b by -60 and ab by 100. The subject never typed c or bc.
		{aba, High, keystrokes(abc, 0, 5, 210, 280, 590, 690)},
	} {
		attempts := attemptsOf(t, []datasets.Recording{
			{Subject: "1", Keystrokes: keystrokes(slices.Clone(c.subjectsKeys), 0, 50, 200, 260, 600, 680)},
			{Subject: "2", Keystrokes: keystrokes(slices.Clone(abc), 0, 100, 100, 220, 300, 480)},
		}, datasets.Options{})
		probe := keystrokes(abc, 0, 40, 110, 240, 300, 500)
		at := newPlaces(attempts)
		wantEqual(t, newTimings(attempts, at, []int32{1}).imitate(newTimings(attempts, at, []int32{0}), c.effort, probe), c.want)
		wantEqual(t, newTimings(attempts, at, nil).imitate(newTimings(attempts, at, []int32{0}), c.effort, probe), keystrokes(abc, 0, 40, 110, 240, 300, 500))
	}
}

func TestSlidingWindowsCountAKeystrokeOnceAndNeverStraddle(t *testing.T) {
	// Twelve keystrokes give windows from keystroke 0, 2, 4, 6, 8 and 10, of up to four.
	plan := planOn(t, attemptsOf(t, typed("a=L b=L c=L d=L|L"), datasets.Options{Text: datasets.Free, Cut: "800ms/400ms"}), "continuous")
	wantEqual(t, strings.Fields(plan.trials(0))[:3], "[a123; a56 c56;]")
	wantEqual(t, plan.Probes[4:6], []trials.Probe{{Session: 1, Keystrokes: 4}, {Session: 1}})
}

func TestWhatDoesNotFitGivesItsReason(t *testing.T) {
	for protocol, reason := range map[string]string{
		CrossKeyboard: "the data has one keyboard", CMU2009: "it needs 400 attempts from every subject", Continuous: "it needs free text",
		EnrollmentSize: "the median enrollment has 1 attempts, fewer than 5", TypeNet: "it needs 4 subjects with 15 usable attempts, and there are 0",
		Aging: "no subject has two probe sessions, which takes four sessions", Relearning: "no subject has two probe sessions, which takes four sessions",
	} {
		wantEqual(t, planOf(t, "a=..|.|. b=.. c=.. d=..", protocol).variants(), []string{reason})
	}
	wantEqual(t, planOf(t, "a/p=. b/p=. c/q=. d/q=.", "cmu-2009", "cross-keyboard").variants()[:2], "[it needs one keyboard no subject typed on both keyboards]")

	manyKeyboards := "b=. c=. d=."
	for i := range MaxKeyboards {
		manyKeyboards += fmt.Sprintf(" a/%d=.", i)
	}
	for layout, want := range map[string]string{
		"a=. b=. c=.": "two folds need at least 4 subjects, and the data has 3",
		manyKeyboards: "the data has 101 keyboards, and the limit is 100: is the right column read as the keyboard?",
	} {
		_, err := NewPlan(attemptsOf(t, typed(layout), datasets.Options{}), nil)
		wantEqual(t, err, want)
	}
}

func TestChoose(t *testing.T) {
	chosen, err := choose("aging,impostors=50", "all,impostors=20,rejections=2")
	if err != nil {
		t.Fatal(err)
	}
	custom := map[string]string{}
	for _, c := range chosen {
		custom[c.Name] = fmt.Sprint(c.Custom)
	}
	wantEqual(t, []any{len(chosen) == len(All()), custom[Aging], custom[CMU2009], custom[Continuous]}, "[true map[] map[] map[impostors:20 rejections:2]]")
	for asked, cause := range map[string]string{
		"ageing": `did you mean "aging"`, "aging aging": "twice", "aging,impostors=0": "at least 1", "all,rejection=2": `did you mean "rejections"`,
	} {
		if _, err := choose(strings.Fields(asked)...); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", asked, err, cause)
		}
	}
}

func TestMoreThanTheDataHasIsNeverAskedForSilently(t *testing.T) {
	layout := "a=..|. b=..|. c=..|. d=..|."
	wantEqual(t, planOf(t, layout, "same-keyboard,impostors=9").Results[0].Warnings, "[impostors=9 was asked for, but the data allows only 1]")
	wantEqual(t, planOf(t, layout, "same-keyboard").Results[0].Warnings, "[]")
}

var failed = math.NaN()

func tried(s *trials.Scored, claimed, typist, probe int32, scores ...float64) *trials.Scored {
	s.Streams = append(s.Streams, trials.Stream{Claimed: claimed, Typist: typist, Probe: probe, Count: int32(len(scores))})
	s.Scores = append(s.Scores, scores...)
	return s
}

func TestLockouts(t *testing.T) {
	s := tried(&trials.Scored{}, 0, 0, 0, 0, 0, 1, 0, failed, 0, 0, 0, 0, 0) // locked at the 6th and the 9th
	tried(s, 0, 2, 0, 0, 0, 0, 0, 0, 0)                                      // first at the 3rd
	tried(s, 0, 4, 0, 0, 0, 1, 0, 0, 0)                                      // at the 6th
	tried(s, 0, 6, 0, 0, 0, 1, 0, 0)                                         // never
	tried(s, 0, 8, 0, 0)                                                     // never: counts do not carry over
	probes := slices.Repeat([]trials.Probe{{Keystrokes: 50}}, 10)
	wantEqual(t, lockouts(Outcome{s, probes, trials.Thresholds{1, 1}}, 3), "[225 0.5 40]")
	wantEqual(t, lockouts(Outcome{s, probes, trials.Thresholds{-1, -1}}, 3), "[NaN 1 0]")
}

func TestTypeNetTestsTheLastHalfOnTheirFirstUsableAttempts(t *testing.T) {
	full := strings.Repeat(".", 15)
	plan := planOf(t, fmt.Sprintf("a=%s b=%[1]s c=%[1]s d=...........x.....|. e=.. f=%[1]s", full), "typenet", "identification")
	wantEqual(t, plan.variants(), "[1 2 5 7 10 1 5]")
	const all = "123456789101112131415"
	background := fmt.Sprintf("a%s b%[1]s c%[1]s e12.", all)
	wantEqual(t, plan.trials(1), "\nd12; d1113141516 f15; "+background+"\nf12; f1112131415 d16; "+background)
	wantEqual(t, plan.trials(5), "\nd12345678910; d1113141516 f1112131415; "+background+"\nf12345678910; f1112131415 d1113141516; "+background)
	wantEqual(t, []bool{plan.Results[0].OneAttempt, plan.Results[1].OneAttempt, plan.Results[1].OneBackground}, "[true false true]")
}

func TestTypeNetCutsEveryAttempt(t *testing.T) {
	long := strings.Repeat("L", 14) + "."
	attempts := attemptsOf(t, typed(fmt.Sprintf("a=%s b=%[1]s c=%[1]s d=%[1]s", long)), datasets.Options{Text: datasets.Free})
	cut := planOn(t, attempts, "typenet,length=5").Jobs[0].Background.Data
	wantEqual(t, []int{cut.Keystrokes(0).Len(), cut.Keystrokes(14).Len(), attempts.Keystrokes(0).Len()}, "[5 3 12]")
}

func TestRanksCountTiesAgainstTheProbeAndFailuresAsMisses(t *testing.T) {
	s := tried(tried(&trials.Scored{}, 0, 0, 0, 5, 5), 0, 0, 3, failed, 1)
	tried(tried(s, 1, 0, 0, 4, 5), 1, 0, 3, 0, failed)
	wantEqual(t, hitRates(s), "[0.5 0.75 0.75 0.75]")
	wantEqual(t, meanOfEachPair(tried(tried(s, 1, 1, 5, 1, 2), 1, 1, 8, 6)).Scores, "[NaN NaN 3]")
}
