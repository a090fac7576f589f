package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/standings"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/metrics"
)

// boardOf takes lines such as "a 10 - x": the method a has an EER of 10 % on the first dataset, does not apply to the second and fails on the third.
// An EER with "p" is pretrained, and one with "!" has a narrow interval.
func boardOf(lines ...string) *compare.Board {
	var datasets []compare.StudyDataset
	for _, line := range lines {
		fields := strings.Fields(line)
		for i, field := range fields[1:] {
			if i == len(datasets) {
				datasets = append(datasets, compare.StudyDataset{Name: fmt.Sprint("d", i+1), Outline: &scorecards.Outline{}})
			}
			result := scorecards.Result{Case: scorecards.Case{Protocol: protocols.Default}, Status: map[string]scorecards.Status{"-": scorecards.NotApplicable, "x": scorecards.Failed}[field]}
			var percent float64
			if _, err := fmt.Sscan(strings.TrimRight(field, "p!"), &percent); err == nil {
				result.Status, result.EER = scorecards.OK, scorecards.Of(percent/100)
			}
			method := scorecards.Method{Label: fields[0], Control: fields[0] == "clock", Pretrained: strings.HasSuffix(field, "p")}
			sample := &compare.Sample{Method: method, Results: []scorecards.Result{result}, EER: result.EER}
			for draw := 0; strings.HasSuffix(field, "!") && draw < metrics.Resamples; draw++ {
				sample.Draws, sample.Subjects, sample.RarerTrials = append(sample.Draws, percent*float64(99+draw%3)/10000), 50, 10000
			}
			datasets[i].Samples = append(datasets[i].Samples, sample)
		}
	}
	return compare.NewBoard(protocols.Identity{Name: protocols.Default}, datasets)
}

func TestBoardRanks(t *testing.T) {
	for want, lines := range map[string][]string{
		"1 b 1.33, 2 a 1.67":                 {"a 1 20 30", "b 40 19 29"},
		"1 a 1.5, 1 b 1.5, 3 c 3":            {"a 5 5", "b 5 5", "c 6 6"},
		"1 b 1.5, 2 a 2, 3 c 2.5":            {"a 1 x", "b 2 2", "c 3 49"},
		"1 b 1.5, 2 picky 1, 3 c 2.5":        {"picky 1 -", "b 2 2", "c 3 3"},
		"1 b 1.67, 2 twin 1.83, 3 picky 1.5": {"picky 1 - -", "twin 1 9 9", "b 2 1 1"},
		"1 b 1.5, 2 seen 1, 0 clock NaN":     {"clock 1 1", "seen 1p 2", "b 3 3"},
		"1 a 1, 2 b 2, 3 broken 2":           {"broken x x", "a - 1", "b - 2"},
		"1 a 1, 2 frail 1.5, 3 b 3":          {"frail x 2", "a - 1", "b - 3"},
		"1 a 1.5, 2 b 2, 3 c 2.5":            {"a 1 1 1 x", "b 2 2 3 1", "c 3 3 2 2"},
		"1 all 2.5, 2 a 1, 3 frail 2, 4 b 3": {"frail x 2", "a - 1", "b - 3", "all 1 4"},
		"1 x 1.5, 1 y 1.5":                   {"x x", "y x"},
		"1 a 1, 0 nowhere NaN":               {"nowhere - -", "a 1 1"},
	} {
		var got []string
		for _, m := range boardOf(lines...).Methods {
			got = append(got, fmt.Sprintf("%d %s %.3g", m.Rank, m.Method, m.MeanRank.Float()))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, want %s", lines, got, want)
		}
	}
}

// The first dataset suits only some methods. On the second, frail is just behind its twin.
func TestFailingNeverRanksAheadOfABetterMethodThatDoesNotApply(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		eer := 1 + random.IntN(40)
		lines := []string{fmt.Sprintf("frail x %d.5", eer), fmt.Sprintf("twin - %d.2", eer)}
		for i := range random.IntN(7) {
			lines = append(lines, fmt.Sprintf("m%d %s %d", i, []string{"-", "-", "x", "10", "20"}[random.IntN(5)], 1+random.IntN(40)))
		}
		ranks := map[string]int{}
		for _, m := range boardOf(lines...).Methods {
			ranks[m.Method] = m.Rank
		}
		if ranks["frail"] <= ranks["twin"] {
			t.Fatalf("%q: %v", lines, ranks)
		}
	}
}

func TestBoardSaysWhenAControlBeatsAMethod(t *testing.T) {
	findings := boardOf("a 10 30", "b 12 35", "clock 50 32").Findings
	if want := "On d2, the control clock measures no typing and beats b."; findings[len(findings)-1] != want || strings.Count(fmt.Sprint(findings), "control") != 1 {
		t.Error(findings)
	}
}

func TestAMethodThatFailedEverywhereIsLastBeyondDoubt(t *testing.T) {
	board := boardOf("broken x x", "a 1 1", "b 2 2")
	if got := fmt.Sprint(*board.Methods[0].RankRange, *board.Methods[2].RankRange, board.Findings[0]); got != "[1 2] [3 3]Overall, the study cannot separate a from b." {
		t.Error(got)
	}
}

func TestAPairIsSeparatedThoughTheBetterMethodRanksLower(t *testing.T) {
	board := boardOf("picky 5! -", "a 20! 20!", "b 30! 30!", "c 31! 31!", "d 32! 32!", "e 33! 33!", "f 34! 34!")
	if p := board.Pairs[0]; board.Methods[0].Method != "a" || p.Method != "picky" || p.Versus != "a" || !p.Separated || p.Interval[0] < 0.1 {
		t.Errorf("%+v", p)
	}
	if p := boardOf("a 20! 20! 20!", "frail 5! x x").Pairs[0]; p.Method != "a" || p.Separated {
		t.Errorf("a method leads by failing: %+v", p)
	}
	doc, _ := standings.Board{Board: board}.Document()
	var out strings.Builder
	if err := doc.Write(&out, document.Markdown); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"a ranks first, but its mean EER is higher", "| 1 | a | - | + |", "| 2 | picky |  | + |"} {
		if !strings.Contains(out.String(), want) || strings.Contains(out.String(), "Overall") {
			t.Errorf("want %q, and no overall lead, in\n%s", want, &out)
		}
	}
}

func reseeded(p population, data, seed uint64) *study {
	s := p.study(data)
	s.outline.Seed = seed
	return s
}

func TestRunsThatDifferOnlyInSeedAreOneMethod(t *testing.T) {
	p := small
	p.seedSD = 0.5
	one, two := finish(t, "one", reseeded(p, 1, 1)), finish(t, "two", reseeded(p, 1, 2))
	c := compared(t, one, two)
	eer := func(run compare.Run) float64 {
		places := run.Card.Ranking.Methods
		return places[slices.IndexFunc(places, func(p scorecards.Place) bool { return p.Method == c.Methods[0].Method })].EER.Float()
	}
	if len(c.Methods) != 2 || len(c.Methods[0].Seeds) != 2 || fmt.Sprintf("%.9f", c.Methods[0].EER.Float()) != fmt.Sprintf("%.9f", (eer(one)+eer(two))/2) {
		t.Errorf("%+v", c.Methods)
	}
	if notes := fmt.Sprint(compared(t, one).Notes); !strings.Contains(notes, "only one seed") || strings.Contains(fmt.Sprint(c.Notes), "only one seed") {
		t.Error(notes, c.Notes)
	}
}

// simulateBoards returns the share of studies that separate any pair overall.
func (p population) simulateBoards(t *testing.T, studies, datasets, seeds int) (separated float64) {
	for number := range studies {
		var columns []compare.StudyDataset
		for dataset := range datasets {
			var column compare.StudyDataset
			for seed := range seeds {
				s := reseeded(p, uint64(number*datasets+dataset), uint64(seed))
				run := finish(t, "run", s)
				for method := range p.methods {
					if seed > 0 && method < p.fixed {
						continue
					}
					sample, err := run.Sample(t.Context(), method, protocols.Default, 0, nil)
					if err != nil {
						t.Fatal(err)
					}
					column.Outline, column.Samples = &s.outline, append(column.Samples, sample)
				}
			}
			columns = append(columns, column)
		}
		if slices.ContainsFunc(compare.NewBoard(columns[0].Outline.Protocols[0], columns).Pairs, func(p compare.BoardPair) bool { return p.Separated }) {
			separated++
		}
	}
	return separated / float64(studies)
}

// A seedSD of 0.12 moves the EER of these 30 subjects about as much as choosing other subjects moves a method's lead.
func TestSimulationWithSeeds(t *testing.T) {
	type scenario struct {
		seedSD                          float64
		methods, fixed, datasets, seeds int
	}
	scenarios, n := []scenario{{0.12, 2, 0, 1, 3}, {0.12, 2, 0, 1, 2}, {0.2, 2, 1, 1, 3}, {0.4, 2, 0, 1, 3}, {0.12, 3, 0, 2, 3}}, *studies
	if n == 0 {
		scenarios, n = scenarios[3:4], 100
	}
	for _, s := range scenarios {
		p := population{subjects: 30, methods: s.methods, keyboards: 1, attempts: 4, gap: 2.4, seedSD: s.seedSD, fixed: s.fixed}
		separated := p.simulateBoards(t, n, s.datasets, s.seeds)
		if t.Logf("%+v: separated %.1f%%", s, 100*separated); separated > 0.07 {
			t.Error("want at most 7% separated")
		}
	}
}
