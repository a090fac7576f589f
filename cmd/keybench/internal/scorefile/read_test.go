package scorefile

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/keybench/keybench/protocols/trials"
)

func saved(t testing.TB, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scores")
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// mustExportAndReadBack wants every trial in its place again, and every subject in its fold.
func mustExportAndReadBack(t *testing.T, read *Trials) {
	t.Helper()
	if read.Len() != len(read.Scores) || slices.ContainsFunc(read.Scores, func(x float64) bool { return math.IsInf(x, 0) }) {
		t.Fatalf("%d trials with the scores %v", read.Len(), read.Scores)
	}
	var exported bytes.Buffer
	if err := (&Export{scored: &read.Scored, subjects: read.Subjects}).Write(&exported); err != nil {
		t.Fatal(err)
	}
	back, err := Read(saved(t, exported.Bytes()))
	if err != nil {
		t.Fatalf("%v in\n%s", err, &exported)
	}
	sameScore := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
	sameStream := func(a, b trials.Stream) bool {
		return a.Claimed == b.Claimed && a.Typist == b.Typist && a.Count == b.Count
	}
	if !slices.EqualFunc(read.Scores, back.Scores, sameScore) || !slices.EqualFunc(read.Streams, back.Streams, sameStream) || read.Anonymous != back.Anonymous {
		t.Fatalf("%+v came back as %+v", read, back)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("score;probe_key;probe_subject_id;bio_ref_subject_id\n0,5;p;'=a;b\n-;q;b;b\n"))
	f.Add([]byte("bio_ref_subject_id,probe_subject_id,score,keybench_enrolled,keybench_threshold,keybench_ref_number,keybench_probe_number\na,b,nan,0,2,1,5\n"))
	f.Add([]byte("a a p2 1\na a p10 nan\nb a p2 -3e2\n"))
	f.Add([]byte("a m a p 0.5\r\n"))
	f.Add([]byte("# label score\n1 0,5\n-1 #N/A\n"))
	f.Add([]byte(",0,1,2\n0,e,2.5,target\n1,e,0.5,spoof\n2,f,-1.0,nontarget\n"))
	f.Add([]byte("Title\nis_impostor;llr;keybench_marks\nTRUE;1;unranked: a / b\nFALSE;2;\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if read, err := Read(saved(t, content)); err == nil {
			mustExportAndReadBack(t, read)
		}
	})
}

func FuzzReadPair(f *testing.F) {
	f.Add([]byte("a b 0.5\n-\n"), []byte("id,score\nx,1\n"))
	f.Add([]byte("0\n0.5\n"), []byte(",0\n0,1.5\n"))
	f.Add([]byte("0.5,1.5,2,\n"), []byte("a b 1\nc d e 2\n"))
	f.Fuzz(func(t *testing.T, genuine, impostor []byte) {
		if read, err := ReadPair(saved(t, genuine), saved(t, impostor)); err == nil {
			mustExportAndReadBack(t, read)
		}
	})
}

// Stored baselines hold these, so they must never change.
func TestFingerprintsStayTheSame(t *testing.T) {
	read, err := Read(saved(t, []byte("a a p2 1\na a p10 nan\nb a p2 -3\n")))
	if err != nil {
		t.Fatal(err)
	}
	got := []string{read.Fingerprint, anonymous([]float64{1}, []float64{2, 3}).Fingerprint}
	if want := []string{
		"d5282267df7e91fdad49266134b79472b355ca2c473d231cb3777a4095799944",
		"c5cc85e8ed69434266bc38c2a2e057bd9074429f8c05c634cd1cab09627db730",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesAreNumberedAsTheyAppear(t *testing.T) {
	var n names
	want, rng := map[string]int32{}, rand.New(rand.NewPCG(1, 0))
	for range 50_000 {
		name := fmt.Sprint(rng.IntN(20_000))
		if _, seen := want[name]; !seen {
			want[name] = int32(len(want))
		}
		if got := n.number([]byte(name)); got != want[name] || n.at(got) != name {
			t.Fatalf("%s got %d, want %d", name, got, want[name])
		}
	}
}

func BenchmarkFiveMillionTrials(b *testing.B) {
	for _, shape := range []struct{ subjects, typists, probes int }{{1000, 50, 100}, {2237, 2237, 1}} {
		b.Run(fmt.Sprintf("%d-pairs", shape.subjects*shape.typists), func(b *testing.B) {
			content, rng := []byte("bio_ref_subject_id,probe_subject_id,probe_key,score\n"), rand.New(rand.NewPCG(1, 0))
			for i := range shape.subjects * shape.typists * shape.probes {
				claimed, step, score := i/shape.probes/shape.typists, i/shape.probes%shape.typists, rng.NormFloat64()
				if step == 0 {
					score += 2.5
				}
				content = fmt.Appendf(content, "s%d,s%d,p%d,%v\n", claimed, (claimed+step)%shape.subjects, i%shape.probes, score)
			}
			path := saved(b, content)
			for b.Loop() {
				read, err := Read(path)
				if err == nil {
					_, _, err = Store(b.Context(), read, Settings{Label: Name, Out: b.TempDir()})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
