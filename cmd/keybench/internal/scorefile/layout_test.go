package scorefile

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// twoKinds gives scores with four decimals, as a file holds them.
func twoKinds(seed uint64) (genuine, impostor []float64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	draw := func(count int, mean float64) (scores []float64) {
		for range count {
			scores = append(scores, math.Round(1e4*(mean+rng.NormFloat64()))/1e4)
		}
		return scores
	}
	return draw(30, 2), draw(150, 0)
}

// spell fills in a row for each score: S is the score, C that with a decimal comma, E with an exponent, N the row's
// number, U the claimed subject's and O another's.
func spell(row string, scores []float64, from int) string {
	var text strings.Builder
	for i, x := range scores {
		score := strconv.FormatFloat(x, 'f', 4, 64)
		text.WriteString(strings.NewReplacer(
			"{S}", score, "{C}", strings.Replace(score, ".", ",", 1), "{E}", fmt.Sprintf("%.18e", x),
			"{N}", strconv.Itoa(from+i), "{U}", strconv.Itoa(1+i%6), "{O}", strconv.Itoa(1+(i+2)%6),
		).Replace(row) + "\n")
	}
	return text.String()
}

func mustHold(t *testing.T, layout string, read *Trials, err error, genuine, impostor []float64) {
	t.Helper()
	if err != nil {
		t.Errorf("%q: %v", layout, err)
		return
	}
	got := map[bool][]float64{}
	for stream, scores := range read.All() {
		got[stream.Genuine()] = append(got[stream.Genuine()], scores...)
	}
	for kind, want := range map[bool][]float64{true: genuine, false: impostor} {
		if !slices.Equal(slices.Sorted(slices.Values(got[kind])), slices.Sorted(slices.Values(want))) {
			t.Errorf("%q: genuine is %v for %d scores, not the %d written: %.60s", layout, kind, len(got[kind]), len(want), fmt.Sprint(got[kind]))
		}
	}
}

func TestEveryLayoutGivesTheSameTrials(t *testing.T) {
	t.Parallel()
	genuine, impostor := twoKinds(1)
	const bob = "bio_ref_subject_id,probe_subject_id,probe_key,"
	for _, c := range []struct{ above, genuine, impostor, below string }{
		{"", "1 {S}", "-1 {S}", ""},
		{"# made in 2 runs, 5 each\n#label score\n", "+1 {S}", "-1 {S}", "#1 9.5\n# 2 more\n"},
		{"# score label\n", "{E} 1.000000000000000000e+00", "{E} 0.000000000000000000e+00", ""},
		{"", "{S} target", "{S} nontarget", "9.5 spoof\n"},
		{"", "{C} Genuine", "{C} Impostor", ""},
		{"", "TRUE;{C}", "FALSE;{C}", ""},
		{"", "{S}|True", "{S}|False", ""},
		{"", "1 e{U} p{N} {S}", "0 e{U} p{N} {S}", ""},
		{"", "1 {U} {N} {S}", "0 {U} {N} {S}", ""},
		{"", "e{U}\tp{N}\t{S}\t1", "e{U}\tp{N}\t{S}\t0", ""},
		{"", "s{U} s{U} {S} 1", "s{U} s{O} {S} 0", ""},
		{"", "{U} {N} {S} target", "{U} {N} {S} non-target", ""},
		{"", "e{U} p{N} tgt {S}", "e{U} p{N} imp {S}", ""},
		{"", "e{U} p{N} 1 {S}", "e{U} p{N} 0 {S}", ""},
		{"Scores,,\n", "{N},{S},1", "{N},{S},0", ""},
		{",0,1\n", "{N},1,{S}", "{N},0,{S}", ""},
		{"0,1\n", "1,{S}", "0,{S}", ""},
		{"Scores of run 3\n\n,Score,fold,accepted,Label\n", "{N},{S},{U},1,1.0", "{N},{S},{U},1,0.0", ",Score,fold,accepted,Label\n"},
		{"Label,Similarity Score\n", "WAHR,{S}", "FALSCH,{S}", ""},
		{"predicted,actual,score,method\n", "impostor,1,{S},svm", "genuine,0,{S},svm", ""},
		{"label,ground_truth,score\n", "0,T,{S}", "1,F,{S}", ""},
		{"is_impostor,similarity\n", "0,{S}", "1,{S}", ""},
		{"\"\",\"truth\",\"p\"\n", "\"{N}\",TRUE,{S}", "\"{N}\",FALSE,{S}", ""},
		{"user,kind,score\n", "{U},genuine,{S}", "{U},imposter,{S}", "user,kind,score\n"},
		{"", "s{U} s{U} p{N} {C}", "s{U} s{O} p{N} {C}", "s1 attack p 9,5\ns1 attack/replay p 9,5\n"},
		{"", "#{U} #{U} p{N} {S}", "#{U} #{O} p{N} {S}", ""},
		{"", "{U} m {U} {N} {S}", "{U} m {O} {N} {S}", ""},
		{",0,1,2,3\n", "{N},s{U},s{U},p,{S}", "{N},s{U},s{O},p,{S}", ""},
		{"claimed real probe score\n", "{U} {U} {N} {S}", "{U} {O} {N} {S}", ""},
		{"bio_ref_reference_id,probe_reference_id,score\n", "{U},{U},{S}", "{U},{O},{S}", ""},
		{bob + "probe_attack_type,score\n", "{U},{U},{N},,{S}", "{U},{O},{N},None,{S}", "1,1,x,replay,-9\n1,2,x,print,9\n"},
		{bob + "Attack Type,score\n", "{U},{U},{N},0.0,{S}", "{U},{O},{N},0.0,{S}", "1,1,x,2.0,-9\n1,Attack,x,,9\n"},
		{"label,probe_attack_type,score\n", "1,,{S}", "0,,{S}", "1,replay,-9\n,print,9\n"},
	} {
		content := c.above + spell(c.genuine, genuine, 0) + spell(c.impostor, impostor, len(genuine)) + c.below
		read, err := Read(saved(t, []byte(content)))
		mustHold(t, c.above+c.genuine, read, err, genuine, impostor)
	}
}

func TestEveryListGivesTheSameScores(t *testing.T) {
	t.Parallel()
	genuine, impostor := twoKinds(2)
	for _, c := range []struct{ above, row string }{
		{"", "{S}"}, {"", "{E}"}, {"0\n", "{S}"}, {",0\n", "{N},{S}"}, {"score\n", "{C}"}, {"# 30 scores\n", "{S}"},
		{"\"\",\"x\"\n", "\"{N}\",{S}"}, {"similarity\n", "{S}"}, {"value\n", "{S}"}, {"0,1,2\n", "s{U},p{N},{S}"},
		{",0,\n", "{N},{S},"}, {"Scores,\n,0.0\n", "{N},{S}"}, {"0,\n", "{S},"},
		{"score,trial\n", "{S},{N}"}, {"", "{U} {O} {S}"}, {"", "s{U};{C};"}, {"", "{S} p{N}.png"}, {"", "{S} 1"}, {"", "{S},1"},
	} {
		read, err := ReadPair(saved(t, []byte(c.above+spell(c.row, genuine, 0))), saved(t, []byte(c.above+spell(c.row, impostor, 0))))
		mustHold(t, c.above+c.row, read, err, genuine, impostor)
	}
	for _, separator := range []string{",", " ", "\t", ";"} {
		oneRow := func(scores []float64) string {
			return saved(t, []byte(strings.ReplaceAll(spell("{S}", scores, 0), "\n", separator)))
		}
		read, err := ReadPair(oneRow(genuine), oneRow(impostor))
		mustHold(t, "a row with "+separator, read, err, genuine, impostor)
	}
	read, err := ReadPair(saved(t, []byte("Jo Ann Lee 5\nBo 7\n")), saved(t, []byte("0\n3\n0\n")))
	mustHold(t, "names with spaces", read, err, []float64{5, 7}, []float64{0, 3, 0})
}

func TestAQuotedEmptyCellIsAFailedTrial(t *testing.T) {
	t.Parallel()
	for _, header := range []string{"", "score\r\n", "0\n", "value\n"} {
		list := saved(t, []byte(header+"\"\"\n0.5\n\n\"\"\r\n0.25\n\"\"\n"))
		if read, err := ReadPair(list, list); err != nil || fmt.Sprint(read.Scores[:len(read.Scores)/2]) != "[NaN 0.5 NaN 0.25 NaN]" {
			t.Errorf("under %q: %+v, %v", header, read, err)
		}
	}
}

func TestTwoModelsKeepTheFingerprintAndTheirHalves(t *testing.T) {
	t.Parallel()
	read := func(column, cell string) *Trials {
		rows := "claimed,real,score,keybench_ref_number,keybench_probe_number" + column + "\n"
		for _, row := range []string{"a,a,1,0,0", "a,b,2,0,4", "b,b,3,4,4", "c,c,4,7,7", "c,d,5,7,9"} {
			rows += row + cell + "\n"
		}
		trials, err := Read(saved(t, []byte(rows)))
		if err != nil {
			t.Fatal(err)
		}
		return trials
	}
	one, two := read("", ""), read(",keybench_models", ",2")
	if last := two.Streams[4]; one.Fingerprint != two.Fingerprint || strings.Join(two.Subjects, ",") != "a,,,,b,,,c,,d" || last.Claimed != 7 || last.Typist != 9 {
		t.Errorf("%+v\n%+v", one, two)
	}
}

// Sorted labels look like one subject's id until the other kind comes.
func TestLabelsAreFoundPastTheSurveysUsualEnd(t *testing.T) {
	t.Parallel()
	read, err := Read(saved(t, []byte(strings.Repeat("1 1 7 0.5\n1 2 7 0.5\n", surveyRows)+"0 3 7 0.25\n")))
	mustHold(t, "sorted labels", read, err, slices.Repeat([]float64{0.5}, 2*surveyRows), []float64{0.25})
}

func TestDoubtfulFilesAreRefused(t *testing.T) {
	t.Parallel()
	scores, _ := twoKinds(3)
	both := func(genuine, impostor string) string { return spell(genuine, scores, 0) + spell(impostor, scores, 7) }
	for content, want := range map[string]string{
		both("1 1 p {S}", "0 1 p {S}"):                                 "may hold labels or the ids of two subjects",
		both("1 {S} {S}", "0 {S} {S}"):                                 "could each be the scores",
		both("1 {S} 1", "0 {S} 0"):                                     "could each be the labels",
		both("1 {S} {U}", "0 {S} {U}"):                                 "counts as in a histogram",
		both("1 {S}", "2 {S}"):                                         "no column tells genuine trials from impostors",
		both("1 {S}", "0 {S}") + "-1 0.5\n":                            "both 0 and -1",
		strings.Repeat("1 0.5\n0 0.2\n", surveyRows) + "-1 0.5\n":      "both 0 and -1",
		both("1 {S}", "0 {S}") + "l 0.5\n":                             ":61: column 1 is not a label",
		both("1 {S}", "0 {S}") + "0.5\n":                               ":61: the row has 1 cells",
		both("1 e{U} p{N}", "0 e{U} p{N}"):                             "no column holds scores",
		both("1 {U} {N}", "0 {U} {N}"):                                 "may hold scores, ids or counts",
		both("s{U} s{U} {N} 1", "s{U} s{O} {N} 0"):                     "may hold labels or scores",
		both("s{U} s{U} {S} 1", "s{U} s{O} {S} 2"):                     "looks like the scores",
		both("{U} {N} 1 {S}", "{U} {U} 0 {S}"):                         "may hold labels or the numbers of two probes",
		both("e{U} s{U} p {S}", "e{U} s{O} p {S}"):                     "no trial is genuine",
		both("s{U} s{U} p {S}", "s{O} s{O} p {S}"):                     "there is no impostor trial",
		both("s{U} s{U} p {S}", "s{U} attack p {S}"):                   "only attacks",
		"accepted,score\n" + both("1,{S}", "0,{S}"):                    "no column tells genuine trials from impostors",
		"result,score\n" + both("match,{S}", "nonmatch,{S}"):           "no column tells genuine trials from impostors",
		"method,label,score\n" + both("a,1,{S}", "b,0,{S}"):            `:32: column "method" names a second method`,
		"system,claimed,real,score\n" + both("a,1,1,{S}", "b,1,2,{S}"): `:32: column "system" names a second method`,
		"genuine,impostor\n" + both("{S},{S}", "{S},{S}"):              "--genuine and --impostor",
		"label,score,count\n" + both("1,{S},{U}", "0,{S},{U}"):         "holds counts",
		"label,score\n" + both("0,{S}", "0,{S}"):                       "marks no trial as genuine",
		"0,1\n" + both("1,{N}", "0,{N}"):                               "a header as pandas writes one",
		"target,\n" + both("target,{S}", "nontarget,{S}"):              "neither a header nor a trial",
		"claimed,real,score\n" + both("1,1.0,{S}", "1,2.0,{S}"):        `"1" and "1.0" differ only`,
		both("s{U} s{U} p {S}", "s{U} S{U} p {S}"):                     `"S1" and "s1" differ only`,
	} {
		if _, err := Read(saved(t, []byte(content))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", content, err, want)
		}
	}
}

func TestDoubtfulListsAreRefused(t *testing.T) {
	t.Parallel()
	scores, _ := twoKinds(4)
	whole := saved(t, []byte("9\n12\n7\n11\n"))
	for content, want := range map[string]string{
		"1\n4\n19\n44\n61\n50\n27\n11\n3\n1\n0\n0\n":   "a histogram's counts",
		"900\n410\n220\n90\n41\n15\n4\n1\n0\n":         "a histogram's counts",
		"0 1\n1 4\n2 19\n3 44\n4 7\n":                  "may hold scores, counts or labels",
		"0 140\n1 10\n":                                "may hold scores, counts or labels",
		"0.1 5\n0.2 9\n0.3 2\n":                        "like counts, labels or ids",
		"5 0.1\n9 0.2\n12 0.3\n2 0.4\n":                "a histogram's bins",
		",0\n" + spell("{N},", scores, 0):              "the column of scores is empty",
		spell("{N},\u2212{S}", scores, 0):              "the last column does not hold scores",
		"score,count\n0.1,5\n":                         "holds counts",
		"3 9 4 7 5\n":                                  "may hold scores, counts or labels",
		spell("{S} {S} {S}", scores, 0):                "could each be the scores",
		spell("{S} 1\n{S} 0", scores, 0):               "like counts, labels or ids",
		spell("1 {S}\n0 {S}", scores, 0):               "labels of both kinds",
		spell("{S} target", scores, 0):                 "labels trials as another kind",
		"0\n" + spell("{S}", scores, 0):                "a header as pandas writes one",
		"30\n" + spell("{S}", scores, 0):               "the number of scores that follow",
		"score\n0.5\n#DIV/0!\n":                        `:3: column "score" is not a number`,
		"Run 3\n" + spell("{S}", scores, 0):            ":2: the row has 1 cells",
		spell("p{N} {S}", scores, 0) + "EER: 0.1\n":    ":31: this row is a total or another figure",
		"0.5x\n" + spell("{S}", scores, 0):             "neither a header nor a trial",
		spell("p{N},{S}", scores, 0) + "Average,2.1\n": ":31: this row is a total",
	} {
		if _, err := ReadPair(whole, saved(t, []byte(content))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", content, err, want)
		}
	}
}

// Whole scores must not pass for counts, in any order.
func TestWholeScoresAreNoHistogram(t *testing.T) {
	t.Parallel()
	for seed := range uint64(50) {
		genuine, impostor := twoKinds(seed)
		for _, scores := range [][]float64{genuine, impostor} {
			for i, x := range scores {
				scores[i] = math.Round(max(0, 10*x+30))
			}
		}
		descending := slices.Sorted(slices.Values(impostor))
		slices.Reverse(descending)
		if mayBeHistogram(impostor, genuine) || mayBeHistogram(descending, genuine) {
			t.Errorf("seed %d: taken for a histogram", seed)
		}
	}
}
