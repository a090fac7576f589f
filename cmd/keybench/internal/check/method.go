package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/audit"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/models"
	"github.com/keybench/keybench/internal/worker"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
)

const (
	probeCount = 160
	seed       = 1
)

// methodChecker tries one template of a dataset. Its processes come one at a time, as a method may demand.
type methodChecker struct {
	*checker
	traits   *wire.MethodTraits
	data     *harness.Data
	attempts *datasets.Attempts

	background         *protocols.Background
	enrollment, probes []int32

	process *client.Method
	// trained is the latest process to have been trained.
	trained *client.Method
	saves   bool
	saveErr error
	// scores are those of the first process, which took these times.
	scores                []float64
	enrollTime, scoreTime time.Duration
}

func (c *checker) method(ctx context.Context) {
	m := &methodChecker{checker: c, traits: c.first.Description.GetMethod()}
	defer m.stop()
	const mendError = "mend the error above"
	if !c.try(ctx, "parameters", declarationsFix, c.declarations) ||
		!c.try(ctx, "setup", mendError+"; to turn a dataset down, decline it", m.chooseData) {
		return
	}
	c.try(ctx, "choices", "accept every declared choice, or refuse it as a wrong parameter (InputError in Python)", m.choices)
	if !c.try(ctx, "scoring", "enroll must return a template, and score one number for each attempt", m.scoring) {
		return
	}
	c.try(ctx, "empty input", "score any number of attempts, and refuse an enrollment that is too small (CannotEnroll, sdk.ErrCannotEnroll)", m.emptyInput)
	c.try(ctx, "constant input", constantFix, m.constantInput)
	repeatable := c.try(ctx, "repeatability", mendError+", which only a second process met", m.repeatability)
	c.try(ctx, "save and load", loadFix, m.saveAndLoad)
	m.stop()
	m.wholeRun(ctx, repeatable)
	c.try(ctx, "speed", "", m.speed)
}

func (m *methodChecker) choices(ctx context.Context) (string, error) {
	tried := 0
	for _, p := range m.first.Description.Parameters {
		for _, choice := range alternatives(p) {
			values := maps.Clone(m.values)
			values[p.Name] = choice
			_, err := m.process.Configure(ctx, worker.Setup(m.attempts, values, seed))
			if failure, ok := errors.AsType[*launch.Failure](err); ok {
				return "", &launch.Failure{Reason: fmt.Sprintf("with %s=%s, %s", p.Name, choice, failure.Reason), Output: failure.Output}
			}
			tried++
		}
	}
	if tried == 0 {
		return "", skip("no parameter has choices")
	}
	m.stop() // it is set up with the last choice
	return fmt.Sprintf("%d tried", tried), ctx.Err()
}

func countScored(scores []float64) int {
	return len(slices.DeleteFunc(slices.Clone(scores), math.IsNaN))
}

func (m *methodChecker) scoring(ctx context.Context) (_ string, err error) {
	if err := m.ready(ctx); err != nil {
		return "", err
	}
	if m.saves { // before any enrollment, as in a run
		m.saveErr = m.save(ctx)
	}
	switch m.scores, err = m.enrollAndScore(ctx, m.enrollment, m.probes); {
	case err != nil:
		return "", err
	case m.scores == nil:
		return "", flaw{fmt.Sprintf("it refused to enroll %d attempts", len(m.enrollment)), "accept fewer, or check it on more with --data"}
	case countScored(m.scores) == 0:
		return "", flaw{"every score is NaN or infinite", "look for a division by zero: a feature can be the same in all of a subject's attempts"}
	}
	return fmt.Sprintf("%d of %d attempts scored", countScored(m.scores), len(m.scores)), nil
}

func (m *methodChecker) emptyInput(ctx context.Context) (string, error) {
	least, words := 2, "two attempts"
	if m.traits.EnrollsOnOne {
		least, words = 1, "one attempt"
	}
	scores, err := m.enrollAndScore(ctx, m.enrollment[:least], nil, m.probes[:1])
	if scores == nil {
		return "it refuses to enroll " + words, err
	}
	return "it enrolls " + words + ", and scores none and one", err
}

const constantFix = "treat a spread under 1e-9 as 1, or refuse such an enrollment (CannotEnroll, sdk.ErrCannotEnroll)"

func (m *methodChecker) constantInput(ctx context.Context) (string, error) {
	// A power of two, so that the mean is exact and the spread is exactly 0.
	scores, err := m.enrollAndScore(ctx, slices.Repeat(m.enrollment[:1], 16), m.probes[:min(len(m.probes), 8)])
	if scores == nil {
		return "it refuses to enroll identical attempts", err
	} else if countScored(scores) == 0 {
		return "", flaw{"after enrolling identical attempts, every score is NaN or infinite", constantFix}
	}
	return "it enrolls identical attempts", nil
}

// repeats reports whether the present process gives the first one's scores.
func (m *methodChecker) repeats(ctx context.Context) (bool, error) {
	scores, err := m.enrollAndScore(ctx, m.enrollment, m.probes)
	return slices.EqualFunc(m.scores, scores, audit.Agreement(m.scores)), err
}

func (m *methodChecker) repeatability(ctx context.Context) (string, error) {
	m.stop()
	if same, err := m.repeats(ctx); err != nil || same {
		return "a second process gives the same scores", err
	}
	return "", flaw{
		"a second process gave other scores for the same calls",
		"put a network in evaluation mode, draw random numbers only from the SDK's generators (in Python self.rng, self.seed and attempts.rngs), and use no clock",
	}
}

const loadFix = "save must write all that train learned into the folder that it is given, and load must restore all of it, with a network in evaluation mode"

func (m *methodChecker) savedModel() string { return filepath.Join(m.scratch, "model") }

func (m *methodChecker) save(ctx context.Context) error {
	err := models.Save(ctx, m.process, m.savedModel())
	if err != nil {
		m.stop()
	}
	return err
}

func (m *methodChecker) saveAndLoad(ctx context.Context) (string, error) {
	switch {
	case !m.trains():
		return "", skip("it does not train")
	case m.saveErr != nil:
		return "", m.saveErr
	case !m.saves:
		return "", skip("it has neither, so every process trains anew")
	}
	if _, err := m.restart(ctx); err != nil {
		return "", err
	}
	if err := models.Load(ctx, m.process, m.savedModel()); err != nil {
		return "", err
	}
	m.trained = m.process
	if same, err := m.repeats(ctx); err != nil || same {
		return "a loaded model gives the same scores", err
	}
	return "", flaw{"a loaded model gave other scores than the trained one", loadFix}
}
