package check

import (
	"context"
	"time"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/worker"
	"github.com/keybench/keybench/plugins/wire"
)

func (m *methodChecker) stop() {
	m.first.Close()
	if m.process != nil {
		m.process.Close()
		m.process = nil
	}
}

// restart returns the reason if the method declines the data.
func (m *methodChecker) restart(ctx context.Context) (declined string, err error) {
	m.stop()
	process, err := m.snapshot.Start(ctx, m.launchOptions())
	if err != nil {
		return "", err
	}
	if m.process, err = client.NewMethod(process, m.settings.Timeout, m.settings.TrainTimeout); err != nil {
		return "", err
	}
	reply, err := m.process.Configure(ctx, worker.Setup(m.attempts, m.values, seed))
	m.saves = reply.GetSaves() && m.trains()
	return reply.GetDeclined(), err
}

func (m *methodChecker) trains() bool {
	return m.traits.Background != wire.Background_BACKGROUND_UNUSED
}

// ready leaves a process that is set up and trained, and keeps one that is so already.
func (m *methodChecker) ready(ctx context.Context) (err error) {
	if m.process == nil {
		if _, err := m.restart(ctx); err != nil {
			return err
		}
	}
	if m.trained != m.process && m.trains() {
		err = worker.Train(ctx, m.process, m.background, seed)
	}
	m.trained = m.process
	return err
}

func (m *methodChecker) pack(attempts []int32) *wire.Attempts {
	return worker.NewPacker(m.attempts, m.traits).Pack(len(attempts), func(i int) datasets.Keystrokes { return m.attempts.Keystrokes(attempts[i]) })
}

// enrollAndScore returns no scores if the enrollment is refused. A process that fails is stopped, as it may be dead.
func (m *methodChecker) enrollAndScore(ctx context.Context, enrollment []int32, batches ...[]int32) (scores []float64, err error) {
	defer func() {
		if err != nil {
			m.stop()
		}
	}()
	if err := m.ready(ctx); err != nil {
		return nil, err
	}
	start := time.Now()
	if enrolled, _, err := m.process.Enroll(ctx, m.pack(enrollment), seed); !enrolled {
		return nil, err
	}
	enrolledAt := time.Now()
	for _, batch := range batches {
		if scores, err = m.process.Score(ctx, m.pack(batch)); err != nil {
			return nil, err
		}
	}
	if m.scores == nil {
		m.enrollTime, m.scoreTime = enrolledAt.Sub(start), time.Since(enrolledAt)
	}
	return scores, nil
}
