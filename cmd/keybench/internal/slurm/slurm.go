// Package slurm does a run's or a study's tasks as job arrays on a Slurm cluster with a shared file system.
// Each task of an array is one shard. What is done is read from the run folder, never from Slurm.
package slurm

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/keybench/keybench/harness"
)

// Options say how a run is submitted and followed.
type Options struct {
	Config Config
	// Command is run on a node with two more arguments, which it must hand to [Work].
	Command []string
	// Jobs is how many plugin processes work at once in a task. 0 is one for each of its cores.
	Jobs int
	// Say is told of each submission and loss, and what the tasks printed. Status is told how the array stands.
	Say    func(message string)
	Status func(ended, total int, detail string)
}

// workload is a run or a study.
type workload interface {
	// Pending lists the tasks that can start now.
	Pending(context.Context) ([]harness.Task, error)
	// MarkUnfinished goes before each submission.
	MarkUnfinished() error
	// prepare encodes the header, and what follows it in the prepared file.
	prepare(*gob.Encoder, header) error
}

// driver follows one run or study from the login node.
type driver struct {
	Options
	run    workload
	record *record
	logs   string
	// shards is the same in every round, so that a lost task is submitted again under its own number.
	shards   int
	prepared bool
	// submissions counts how often each of the run's tasks has been sent to the cluster.
	submissions map[string]int
	// lastArray is the latest array's tasks as they ended, as far as Slurm remembers them.
	lastArray []task
	relayed   map[string]bool
}

// ErrLeft says that the array and the prepared data were left to a later --resume.
var ErrLeft = errors.New("the array was left running")

// Run works on an open run until no task is pending. If an array of the run is still in the queue,
// it waits for that one first. When the context ends it cancels the array.
func Run(ctx context.Context, run *harness.Run, options Options) error {
	return drive(ctx, oneRun{run}, run.Folder.Dir, options)
}

// Study is Run for a study, of whose datasets each task reads those that it needs.
func Study(ctx context.Context, study *harness.OpenStudy, options Options) error {
	return drive(ctx, wholeStudy{study}, study.Dir(), options)
}

func drive(ctx context.Context, run workload, dir string, options Options) (err error) {
	d := &driver{Options: options, run: run, submissions: map[string]int{}, relayed: map[string]bool{}}
	if d.record, err = takeOver(dir, options.Config); err != nil {
		return err
	}
	d.logs = filepath.Join(d.record.dir, "logs", "slurm")
	err = d.rounds(ctx)
	if errors.Is(err, ErrLeft) {
		return err
	} else if err != nil {
		if cancelErr := d.record.cancel(); cancelErr != nil {
			return errors.Join(err, cancelErr, d.left())
		}
	}
	return errors.Join(err, d.record.remove())
}

func (d *driver) left() error {
	flags := "--name=" + d.record.Name
	if d.record.Cluster != "" {
		flags += " --clusters=" + d.record.Cluster
	}
	return fmt.Errorf("%w: follow it again with --resume, or end it with scancel %s", ErrLeft, flags)
}

// rounds submits arrays until nothing is pending. Audits and relearning wait for scores, so even a run
// that loses nothing can take two.
func (d *driver) rounds(ctx context.Context) error {
	if err := os.MkdirAll(d.logs, 0o700); err != nil {
		return err
	}
	if d.record.resumed {
		if err := d.follow(ctx, ""); err != nil {
			return err
		}
	}
	for {
		pending, err := d.pending(ctx)
		if err != nil || len(pending) == 0 {
			return err
		}
		id, err := d.submit(pending)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return err
		}
		if err := d.follow(ctx, id); err != nil {
			return err
		}
	}
}

// pending allows for NFS, where a node's files can take a minute to show on another machine.
func (d *driver) pending(ctx context.Context) ([]harness.Task, error) {
	for deadline := time.Now().Add(70 * time.Second); ; {
		pending, err := d.run.Pending(ctx)
		late := slices.ContainsFunc(pending, func(t harness.Task) bool {
			return d.submissions[t.Name] > 0 && d.endOf(d.indexOf(t)) == "COMPLETED"
		})
		if err != nil || !late || time.Now().After(deadline) {
			return pending, err
		}
		if err := sleep(ctx, 2*time.Second); err != nil {
			return nil, err
		}
	}
}

// indexOf gives the task's place in an array, which counts from 0 where shards count from 1.
func (d *driver) indexOf(t harness.Task) int { return t.ShardOf(d.shards) - 1 }

func (d *driver) endOf(index int) string {
	for _, t := range d.lastArray {
		if t.index == fmt.Sprint(index) {
			return t.state
		}
	}
	return "no longer known"
}

func (d *driver) submit(pending []harness.Task) (id string, err error) {
	if err := d.prepare(); err != nil {
		return "", err
	}
	var indexes, lost []int
	tries := 0
	for _, t := range pending {
		if indexes = append(indexes, d.indexOf(t)); d.submissions[t.Name] > 0 {
			lost = append(lost, d.indexOf(t))
		}
		tries = max(tries, d.submissions[t.Name])
		d.submissions[t.Name]++
	}
	if len(lost) > 0 {
		if err := d.mayResubmit(distinct(lost), tries); err != nil {
			return "", err
		}
	}
	if err := d.run.MarkUnfinished(); err != nil {
		return "", err
	}
	indexes = distinct(indexes)
	if id, err = d.record.submit(indexes, d.shards, d.logs, append(slices.Clone(d.Command), d.record.Prepared)); err == nil {
		d.Say(fmt.Sprintf("submitted Slurm array %s_[%s]", id, ranges(indexes)))
	}
	return id, err
}

func (d *driver) prepare() error {
	if d.prepared {
		return nil
	}
	d.shards = d.Config.Tasks
	for cluster := range strings.SplitSeq(d.Config.clusters(), ",") { // scontrol takes only one
		if cluster == "all" {
			cluster = ""
		}
		settings, err := call(cluster, "", "scontrol", "show", "config")
		if err != nil {
			return err
		}
		d.shards = arrayLimit(settings, d.shards)
	}
	if d.shards == 0 {
		return errors.New("this cluster has job arrays switched off (MaxArraySize is 0): submit --shard I/N as plain jobs")
	}
	d.prepared = true
	return writePrepared(d.record.Prepared, d.run, header{Dir: d.record.dir, Jobs: d.Jobs, GPUs: d.Config.wantsGPUs()})
}

func (d *driver) mayResubmit(lost []int, tries int) error {
	var ends []string
	for _, index := range lost {
		ends = append(ends, fmt.Sprintf("%d (%s)", index, d.endOf(index)))
	}
	loss := "Slurm tasks ended with work undone: " + strings.Join(ends, ", ")
	switch {
	case len(d.lastArray) > 1 && !slices.ContainsFunc(d.lastArray, func(t task) bool { return t.state != "CANCELLED" }):
		return errors.New("someone cancelled the whole Slurm array")
	case tries > d.Config.Retries:
		return fmt.Errorf("%s, and slurm.retries (%d) is used up. For TIMEOUT raise slurm.time, for OUT_OF_MEMORY slurm.memory; "+
			"otherwise see %s, and check that the nodes see it, keybench and the plugins at the same paths", loss, d.Config.Retries, d.logs)
	}
	d.Say(loss + "; submitting them again")
	return nil
}

func distinct(numbers []int) []int {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
