package check

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// An EER this near to one half is no better than chance, on so few typists.
const chanceMargin = 0.1

// wholeRun makes the checks that need a scorecard.
func (m *methodChecker) wholeRun(ctx context.Context, repeatable bool) {
	var result *scorecards.Result
	ran := m.try(ctx, "score direction", "mend the error above, which another subject or background met", func(ctx context.Context) (_ string, err error) {
		if result, err = m.run(ctx); err != nil {
			return "", err
		}
		return m.direction(result.SubjectEERMean.Float())
	})
	if !ran && result == nil {
		return
	}
	m.try(ctx, "audit", "", func(context.Context) (string, error) {
		switch {
		case result.Audit == scorecards.AuditFailed:
			// A reason ends with its advice.
			what, fix, _ := strings.Cut(result.AuditReason, "; ")
			return "", flaw{what, cmp.Or(fix, "score must take a batch of any size, and enroll must work for any subject first")}
		case result.Audit == scorecards.AuditNotRun || !repeatable:
			return "", skip("it needs repeatable scores")
		}
		return "a score depends on no other attempt, subject or fold", nil
	})
}

func (m *methodChecker) run(ctx context.Context) (*scorecards.Result, error) {
	settings := m.settings
	settings.Methods, settings.Protocols, settings.Seed = []params.Spec{m.spec}, []params.Spec{{Name: protocols.Default}}, seed
	settings.NoAudit, settings.AuditBuiltins = false, true
	var failure *launch.Failure
	card, err := harness.Benchmark(ctx, settings, harness.Options{
		Catalog: m.catalog, Data: m.data, Snapshots: []*snapshot.Snapshot{m.snapshot}, Out: filepath.Join(m.scratch, "run"),
		OnFailure: func(_ string, f *launch.Failure) { failure = f },
	})
	if err != nil {
		return nil, err
	}
	for _, result := range card.Results {
		if result.Status == scorecards.OK {
			return &result, nil
		}
	}
	return nil, cmp.Or(failure, &launch.Failure{Reason: card.Results[0].Reason})
}

func (m *methodChecker) direction(eer float64) (string, error) {
	measured := fmt.Sprintf("mean subject EER %.1f %%", 100*eer)
	switch {
	case m.traits.Control:
		return "", skip("a control need not tell typists apart")
	case math.IsNaN(eer):
		return "", skip("the data has no EER")
	case eer > 0.5+chanceMargin:
		return "", flaw{"impostors score higher than the subject: " + measured, "a higher score must mean more like the subject, so negate a distance"}
	case eer > 0.5-chanceMargin:
		return "", flaw{"the scores do not tell typists apart: " + measured, "see that a score depends on both the template and the attempt"}
	}
	return "the subject scores higher: " + measured, nil
}

// The size of a template's calls in same-keyboard on the CMU data.
const (
	cmuEnrollment = 200
	cmuProbes     = 5100
)

func (m *methodChecker) speed(context.Context) (string, error) {
	perProbe := m.scoreTime / time.Duration(len(m.probes))
	enroll, score := m.enrollTime*cmuEnrollment/time.Duration(len(m.enrollment)), perProbe*cmuProbes
	measured := fmt.Sprintf("%v to enroll %d attempts, %v to score one", roughly(m.enrollTime), len(m.enrollment), roughly(perProbe))
	if limit := m.settings.Timeout; limit > 0 && max(enroll, score) > limit {
		return "", flaw{
			fmt.Sprintf("%s: at the CMU data's size one call would take about %v, and the limit is %v", measured, roughly(max(enroll, score)), limit),
			"score a batch with array operations, move shared work into train, or raise --timeout",
		}
	}
	return measured, nil
}

// roughly keeps two digits.
func roughly(d time.Duration) time.Duration {
	return d.Round(time.Duration(math.Pow10(int(math.Log10(float64(max(d, 10)))) - 1)))
}
