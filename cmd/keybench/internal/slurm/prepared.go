package slurm

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
)

// header starts the prepared file, and a run's recordings follow one by one. A task takes its settings from that
// file, so editing the config, or a run's data, while an array waits in the queue changes nothing.
type header struct {
	Dir  string
	Jobs int
	GPUs bool

	Settings harness.Settings
	Data     harness.Data
	// Recordings counts those of each of the datasets.
	Recordings []int

	// Study is set in place of the three above.
	Study  *harness.Study
	Hidden []string
}

// datasets points to a run's tested one, and to its training data if there is any.
func (h *header) datasets() []**datasets.Dataset {
	if h.Study != nil {
		return nil
	} else if h.Data.Training == nil {
		return []**datasets.Dataset{&h.Data.Dataset}
	}
	return []**datasets.Dataset{&h.Data.Dataset, &h.Data.Training}
}

type oneRun struct{ *harness.Run }

func (r oneRun) Pending(context.Context) ([]harness.Task, error) {
	return r.Run.Pending(harness.Shard{})
}

func (r oneRun) MarkUnfinished() error { return r.Folder.RemoveScorecard() }

func (r oneRun) prepare(encoder *gob.Encoder, head header) (err error) {
	if head.Settings, err = r.Settings(); err != nil {
		return err
	}
	head.Data = *r.Data
	var lists [][]datasets.Recording
	for _, d := range head.datasets() {
		lists, head.Recordings = append(lists, (*d).Recordings), append(head.Recordings, len((*d).Recordings))
		*d = new(**d)
		(*d).Recordings = nil
	}
	err = encoder.Encode(head)
	for _, recordings := range lists {
		for i := 0; i < len(recordings) && err == nil; i++ {
			err = encoder.Encode(&recordings[i])
		}
	}
	return err
}

type wholeStudy struct{ *harness.OpenStudy }

// MarkUnfinished leaves that to the tasks.
func (wholeStudy) MarkUnfinished() error { return nil }

func (s wholeStudy) prepare(encoder *gob.Encoder, head header) error {
	study, hidden := s.Handover()
	head.Study, head.Hidden = &study, hidden
	return encoder.Encode(head)
}

func writePrepared(path string, run workload, head header) error {
	_ = os.Remove(path) // an earlier login's; if it cannot go, making the new one fails
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("preparing the data (slurm.scratch names another folder): %w", err)
	}
	buffer := bufio.NewWriterSize(file, 1<<20)
	if err = run.prepare(gob.NewEncoder(buffer), head); err == nil {
		err = buffer.Flush()
	}
	return errors.Join(err, file.Close())
}

func readPrepared(path string) (*header, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var head header
	decoder := gob.NewDecoder(bufio.NewReaderSize(file, 1<<20))
	if err := decoder.Decode(&head); err != nil {
		return nil, err
	}
	for n, d := range head.datasets() {
		(*d).Recordings = make([]datasets.Recording, head.Recordings[n])
		for i := range (*d).Recordings {
			if err := decoder.Decode(&(*d).Recordings[i]); err != nil {
				return nil, err
			}
		}
	}
	return &head, nil
}

// Work is what a task of an array does on its node. The options need only a catalog of the built-ins and OnFailure.
// In a run, it does not try again what a plugin has failed at.
func Work(ctx context.Context, preparedFile, shardText string, options harness.Options) error {
	shard, err := harness.ParseShard(shardText)
	if err != nil {
		return err
	}
	head, err := readPrepared(preparedFile)
	if err != nil {
		return fmt.Errorf("reading the prepared data, which must be on a file system that the nodes share (slurm.scratch): %w", err)
	}
	// Not every cluster confines a task to the cores that it was granted.
	if cores, err := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")); err == nil {
		runtime.GOMAXPROCS(min(cores, runtime.GOMAXPROCS(0)))
	}
	options.Out, options.Join, options.Jobs, options.Data = head.Dir, true, head.Jobs, &head.Data
	if options.Hidden = append(head.Hidden, preparedFile); head.Study != nil {
		return workOnStudy(ctx, head, shard, options)
	}
	head.Settings.SandboxGPUs = head.Settings.SandboxGPUs || head.GPUs
	run, err := harness.Prepare(ctx, head.Settings, options)
	if err != nil {
		return err
	}
	defer run.Close()
	if err := run.Open(); err != nil {
		return err
	}
	return run.Work(ctx, shard)
}

func workOnStudy(ctx context.Context, head *header, shard harness.Shard, options harness.Options) error {
	head.Study.Settings.SandboxGPUs = head.Study.Settings.SandboxGPUs || head.GPUs
	study, err := head.Study.Open(ctx, harness.StudyOptions{Options: options, Shared: true})
	if err != nil {
		return err
	}
	defer study.Close()
	return study.Work(ctx, shard)
}
