package dillon

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/keybench/keybench/datasets"
)

// Relation says what two sessions have in common.
type Relation string

// The relations. The first two are on one keyboard.
const (
	SameTypist           Relation = "same typist, same keyboard"
	OtherTypist          Relation = "other typist, same keyboard"
	SameTypistElsewhere  Relation = "same typist, other keyboard"
	OtherTypistElsewhere Relation = "other typist, other keyboard"
)

var relations = []Relation{SameTypist, OtherTypist, SameTypistElsewhere, OtherTypistElsewhere}

func relate(a, b Session) Relation {
	switch {
	case a.Keyboard == b.Keyboard && a.Subject == b.Subject:
		return SameTypist
	case a.Keyboard == b.Keyboard:
		return OtherTypist
	case a.Subject == b.Subject:
		return SameTypistElsewhere
	}
	return OtherTypistElsewhere
}

// A design is one way to run the experiment.
type design int

const (
	// asPublished splits overlapping windows at random, and scales each session by itself.
	asPublished design = iota
	// undistorted keeps training and test apart in time, and scales by the training session.
	undistorted
	designs
)

func (d design) String() string { return [designs]string{"as published", "undistorted"}[d] }

// Trial is the experiment on one dataset.
type Trial struct {
	Source      string          `json:"source"`
	Fingerprint string          `json:"fingerprint"`
	Notes       []datasets.Note `json:"notes,omitempty"`
	Sessions    []Session       `json:"sessions"`
	Pairs       []Pair          `json:"pairs"`
}

// Pair compares two sessions.
type Pair struct {
	// First and Second index the sessions, and First is the lower.
	First       int        `json:"first"`
	Second      int        `json:"second"`
	Relation    Relation   `json:"relation"`
	AsPublished Comparison `json:"as_published"`
	Undistorted Comparison `json:"undistorted"`
}

func (p *Pair) under(d design) *Comparison {
	return [designs]*Comparison{&p.AsPublished, &p.Undistorted}[d]
}

// Comparison is what the three tests say of a pair. KS and Importances have a value for each feature.
type Comparison struct {
	KS []KS `json:"ks"`
	// Inliers counts the second session's windows inside the first's boundary, then the reverse.
	Inliers [2]int `json:"inliers"`
	// Accuracy is the forest's at telling the two sessions' test windows apart.
	Accuracy    float64   `json:"accuracy"`
	Importances []float64 `json:"importances"`
}

// pair returns that of two different sessions, in either order.
func (t *Trial) pair(a, b int) *Pair {
	first, second := min(a, b), max(a, b)
	return &t.Pairs[second*(second-1)/2+first]
}

// direction indexes a pair's inliers.
func direction(trained, tested int) int {
	if trained > tested {
		return 1
	}
	return 0
}

func (t *Trial) inlierShares(p *Pair, d design) []float64 {
	inliers := p.under(d).Inliers
	return []float64{
		float64(inliers[0]) / float64(t.Sessions[p.Second].Windows),
		float64(inliers[1]) / float64(t.Sessions[p.First].Windows),
	}
}

func (t *Trial) run(ctx context.Context, m methods, seed uint64, jobs int) error {
	for second := range t.Sessions {
		for first := range second {
			t.Pairs = append(t.Pairs, Pair{First: first, Second: second, Relation: relate(t.Sessions[first], t.Sessions[second])})
		}
	}
	// The tasks write to different fields, and draw from seeds of their own.
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for d := range designs {
		splits := make([]split, len(t.Sessions))
		for i, s := range t.Sessions {
			splits[i] = d.split(s.rows, rand.New(rand.NewPCG(seed, uint64(i))))
		}
		for second := len(t.Sessions) - 1; second > 0; second-- {
			group.Go(func() error { return t.growForests(ctx, m, d, splits, second, seed) })
		}
		group.Go(func() error { return t.countInliers(ctx, m, d) })
		group.Go(func() error { t.testDistributions(d); return nil })
	}
	return group.Wait()
}

func (t *Trial) testDistributions(d design) {
	stride := 1
	if d == undistorted {
		stride += overlapping // the test assumes independent samples
	}
	features := make([][][]float64, len(t.Sessions))
	for i, s := range t.Sessions {
		features[i] = sortedFeatures(s.rows, stride)
	}
	for i := range t.Pairs {
		p := &t.Pairs[i]
		for j := range featureNames {
			p.under(d).KS = append(p.under(d).KS, testKS(features[p.First][j], features[p.Second][j]))
		}
	}
}

// points gives one session's windows as they are shown to a one-class SVM that another has trained.
func (d design) points(sessions []Session, trained, shown int) rows {
	if d == asPublished {
		trained = shown
	}
	return sessions[trained].plane.project(sessions[shown].rows)
}

func (t *Trial) countInliers(ctx context.Context, m methods, d design) error {
	svm, err := m.oneClassSVM(ctx)
	if err != nil {
		return err
	}
	defer svm.close()
	for trained := range t.Sessions {
		if _, err := svm.enroll(ctx, d.points(t.Sessions, trained, trained), 0); err != nil {
			return fmt.Errorf("%v: %w", t.Sessions[trained], err)
		}
		for tested := range t.Sessions {
			if tested == trained {
				continue
			}
			scores, err := svm.score(ctx, d.points(t.Sessions, trained, tested))
			if err != nil {
				return err
			}
			t.pair(trained, tested).under(d).Inliers[direction(trained, tested)] = countAbove(scores, 0)
		}
	}
	return nil
}

func countAbove(values []float64, bar float64) (count int) {
	for _, x := range values {
		if x > bar {
			count++
		}
	}
	return count
}

type split struct{ train, test rows }

// split keeps 30 % of a session for testing. Splitting each session is splitting a pair by class.
func (d design) split(r rows, random *rand.Rand) split {
	train := int(math.Round(0.7 * float64(len(r))))
	if d == undistorted {
		return split{r[:train], r[train+overlapping:]}
	}
	shuffled := make(rows, len(r))
	for i, from := range random.Perm(len(r)) {
		shuffled[i] = r[from]
	}
	return split{shuffled[:train], shuffled[train:]}
}

// growForests sets each earlier session against the second, which is the plugin's background.
func (t *Trial) growForests(ctx context.Context, m methods, d design, splits []split, second int, seed uint64) error {
	forest, err := m.forest(ctx, splits[second].train)
	if err != nil {
		return err
	}
	defer forest.close()
	for first := range second {
		result := t.pair(first, second).under(d)
		own, other := splits[first].test, splits[second].test
		treeSeed := rand.NewPCG(seed, uint64(second)<<32|uint64(first)).Uint64()
		if result.Importances, err = forest.enroll(ctx, splits[first].train, treeSeed); err != nil {
			return fmt.Errorf("%v: %w", t.Sessions[first], err)
		}
		scores, err := forest.score(ctx, slices.Concat(own, other))
		if err != nil {
			return err
		}
		right := countAbove(scores[:len(own)], 0.5) + len(other) - countAbove(scores[len(own):], 0.5)
		result.Accuracy = float64(right) / float64(len(scores))
	}
	return nil
}
