// Package worker drives one process of a method through the jobs of one background.
package worker

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"time"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/models"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Method is what all processes of one method in one run share.
type Method struct {
	*plugin.Plugin
	// Number is the method's place in Folder's outline.
	Number   int
	Folder   *runfolder.Folder
	Attempts *datasets.Attempts
	Plan     *protocols.Plan

	Launch       launch.Options
	TrainTimeout time.Duration
	// OnTraining, if set, is told of each training and of the process's log.
	OnTraining func(log string) (end func())

	// trainingOnMuch is held by a training on a large background.
	trainingOnMuch sync.Mutex
	// digests has a func() string for each *protocols.Background.
	digests    sync.Map
	mutex      sync.Mutex
	thresholds map[string]trials.Thresholds
}

// Trains reports whether a process must train, or load a model, before it can work on this background.
func (m *Method) Trains(background *protocols.Background) bool {
	return m.Description.GetMethod().GetBackground() != wire.Background_BACKGROUND_UNUSED && len(background.Attempts) > 0
}

// TrainsEmbedding reports whether the method learns an embedding from this background, as a network does.
func (m *Method) TrainsEmbedding(background *protocols.Background) bool {
	return m.Description.GetMethod().GetEmbeds() && m.Trains(background)
}

// Slot is a process's share of the machine.
type Slot interface {
	Threads() int
	// Train calls train.
	Train(train func() error) error
}

// TrainingError is a failure that every job on the background would meet again, perhaps hours later.
type TrainingError struct{ error }

func (e TrainingError) Unwrap() error { return e.error }

// Start gives a process that is set up and trained. Its log has this name, which no other shard may use.
func (m *Method) Start(ctx context.Context, background *protocols.Background, log string, slot Slot) (_ *Worker, err error) {
	if m.Failure != nil {
		return nil, m.Failure
	}
	options, start := m.Launch, time.Now()
	options.Threads = slot.Threads()
	if options.Log, err = m.Folder.LogPath(m.Number, log); err != nil {
		return nil, err
	}
	process, err := m.Snapshot.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	w := &Worker{method: m, data: background.Data, packer: NewPacker(m.Attempts, process.Description.GetMethod())}
	if w.process, err = client.NewMethod(process, options.Timeout, m.TrainTimeout); err == nil {
		err = w.setUp(ctx, background, slot, options.Log, start)
	}
	if err != nil {
		process.Close()
		return nil, err
	}
	return w, nil
}

func (w *Worker) setUp(ctx context.Context, background *protocols.Background, slot Slot, log string, start time.Time) error {
	m := w.method
	configured, err := w.process.Configure(ctx, Setup(m.Attempts, m.Values, m.seed()))
	w.startUp = time.Since(start)
	switch refusal, refused := errors.AsType[*launch.Refusal](err); {
	case refused:
		return w.process.FailRefusal("setup", refusal.Message)
	case configured.GetDeclined() != "":
		return w.process.FailRefusal("setup", configured.Declined)
	case err != nil || !m.Trains(background):
		return err
	}
	train := func() error {
		if isLarge(background, w.process.Traits) {
			m.trainingOnMuch.Lock()
			defer m.trainingOnMuch.Unlock()
			debug.FreeOSMemory() // what reading the data left
		}
		if m.OnTraining != nil {
			defer m.OnTraining(log)()
		}
		defer w.addCost(&w.cost.Trainings, &w.cost.TrainSeconds, 1, time.Now())
		return Train(ctx, w.process, background, m.seed())
	}
	inSlot := slot.Train
	if m.Launch.Terminal { // which only one process can have
		inSlot = func(train func() error) error { return train() }
	}
	err = inSlot(func() error {
		if !configured.Saves {
			defer timeInto(&w.startUp, start)
			return train()
		}
		path, err := m.ModelPath(background)
		if err == nil {
			w.Loaded, err = models.LoadOrTrain(ctx, w.process, path, train)
		}
		return err
	})
	if err != nil {
		return TrainingError{err}
	}
	return nil
}

// ModelPath is the folder of the method's model from a background.
func (m *Method) ModelPath(background *protocols.Background) (string, error) {
	digest, _ := m.digests.LoadOrStore(background, sync.OnceValue(func() string { return BackgroundDigest(background, m.Description.GetMethod()) }))
	return m.Folder.ModelPath(m.Number, background.Name, digest.(func() string)())
}

func (m *Method) seed() uint64 { return m.Folder.Outline().Seed }

// storedThresholds chooses the thresholds on a finished result, once for all workers.
func (m *Method) storedThresholds(planned protocols.Planned) (_ trials.Thresholds, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.thresholds == nil {
		m.thresholds = map[string]trials.Thresholds{}
	}
	if m.thresholds[planned.Set] == nil {
		m.thresholds[planned.Set], err = scorecards.ThresholdsOf(m.Folder, m.Number, planned, metrics.Curve.Threshold)
	}
	return m.thresholds[planned.Set], err
}
