package scorecards

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/keybench/keybench/internal/ordered"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

// trialsInMemory bounds how many trials are ranked at once. A larger set is ranked alone.
const trialsInMemory = 32 << 20

// Compute derives the scorecard from the evidence.
func Compute(ctx context.Context, evidence Evidence) (*Scorecard, error) {
	outline := evidence.Outline()
	c := &computation{evidence: evidence, outline: outline, bases: map[methodSet]base{}, random: map[int]bool{}, drew: map[int]bool{}}
	card := &Scorecard{
		Schema: Schema, Keybench: outline.Keybench, Dataset: outline.Dataset, Seed: outline.Seed, CustomSettings: outline.CustomSettings,
		Custom:    IsCustom(outline.CustomSettings, outline.Protocols),
		Protocols: outline.Protocols,
		Results:   make([]Result, len(outline.Results)*len(outline.Entrants)),
	}
	// Sets on which thresholds are chosen go first, since the others need them.
	var bases, others workList
	for m, entrant := range outline.Entrants {
		card.Methods = append(card.Methods, entrant.Method)
		audit, err := evidence.Audit(m)
		if err != nil {
			return nil, err
		}
		for i, planned := range outline.Results {
			result := &card.Results[i*len(outline.Entrants)+m]
			*result = Result{Method: entrant.Label, Case: CaseOf(planned), Warnings: []string{}, Audit: audit.Status, AuditReason: audit.Reason}
			result.Figures = undefinedFigures()
			if result.Status, result.Reason = entrant.StatusOf(planned); result.Status != OK {
				continue
			}
			if own := c.key(m, planned, planned.Set); planned.Thresholds == "" || planned.Thresholds == planned.Set {
				bases.Add(own, row{planned, result})
			} else {
				bases.Add(c.key(m, planned, planned.Thresholds))
				others.Add(own, row{planned, result})
			}
		}
	}
	for _, work := range []workList{bases, others} {
		if err := c.do(ctx, work); err != nil {
			return nil, err
		}
	}
	for i := range card.Results {
		if r, method := &card.Results[i], i%len(outline.Entrants); r.Status == OK {
			r.Deterministic, r.NoDraws = !c.random[method], c.random[method] && !c.drew[method]
		}
	}
	if outline.Schema == 1 {
		card.toSchema1()
	}
	card.Ranking, card.Assessments = card.Rank(), card.assess()
	return card, nil
}

type methodSet struct {
	method, models int
	set            string
}

func (c *computation) key(method int, planned protocols.Planned, set string) methodSet {
	return methodSet{method, c.outline.Entrants[method].Models(planned), set}
}

// row is a result to fill in.
type row struct {
	planned protocols.Planned
	result  *Result
}

// workList groups rows by the scores they need, so that those are loaded and sorted once.
type workList = ordered.Groups[methodSet, row]

// base is what a set passes on to the results that use its thresholds.
type base struct {
	thresholds trials.Thresholds
	failure    string
}

type computation struct {
	evidence Evidence
	outline  *Outline
	mutex    sync.Mutex
	bases    map[methodSet]base
	// random and drew are for each method as a whole, since one process may score several sets.
	random, drew map[int]bool
}

func (c *computation) do(ctx context.Context, work workList) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	memory := semaphore.NewWeighted(trialsInMemory)
	for _, key := range work.Keys {
		group.Go(func() error {
			weight := int64(min(c.outline.Trials[key.set], trialsInMemory))
			if err := memory.Acquire(ctx, weight); err != nil {
				return err
			}
			defer memory.Release(weight)
			return c.fill(key, work.Values[key])
		})
	}
	return group.Wait()
}

func (c *computation) base(method int, planned protocols.Planned) base {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if planned.Thresholds == "" {
		return base{thresholds: givenThresholds(planned)}
	}
	return c.bases[c.key(method, planned, planned.Thresholds)]
}

func (c *computation) fill(key methodSet, rows []row) error {
	outcome := &Outcome{}
	if len(rows) > 0 {
		outcome.Failure = c.base(key.method, rows[0].planned).failure
	}
	if outcome.Failure == "" {
		var err error
		if outcome, err = c.evidence.Outcome(key.method, key.set); err != nil {
			return err
		}
	}
	measure := func(scored *trials.Scored) *measurement {
		return &measurement{Sorted: metrics.Sort(scored, key.models), outline: c.outline, method: c.outline.Entrants[key.method].Method, listedIn: map[string]string{}}
	}
	own := base{failure: outcome.Failure}
	var whole *measurement
	if own.failure == "" {
		whole = measure(outcome.Scored)
		own.thresholds = whole.Thresholds(metrics.Curve.Threshold)
	}
	c.mutex.Lock()
	c.bases[key], c.random[key.method] = own, c.random[key.method] || !outcome.Deterministic
	c.drew[key.method] = c.drew[key.method] || !outcome.Deterministic && !outcome.NoDraws
	c.mutex.Unlock()

	for _, r := range rows {
		if own.failure != "" {
			r.result.Status, r.result.Reason = Failed, own.failure
			continue
		}
		m := whole
		scored, err := selectTrials(c.evidence, r.planned, outcome.Scored)
		if err != nil {
			return err
		} else if scored != outcome.Scored {
			m = measure(scored)
		}
		if err := m.fill(r, c.base(key.method, r.planned).thresholds, c.evidence); err != nil {
			return err
		}
		if protocols.Named(r.planned.Protocol).Layout.Full() {
			for i, importance := range outcome.Importances {
				r.result.Importances = append(r.result.Importances, Importance{c.outline.Dataset.Features[i], importance})
			}
		}
	}
	return nil
}
