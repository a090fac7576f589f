package slurm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// call runs one of Slurm's commands to its end even if the user interrupts, so that its effect is known.
// No cluster means the login node's own.
func call(cluster, stdin, name string, args ...string) (string, error) {
	if cluster != "" {
		args = append([]string{"--clusters=" + cluster}, args...)
	}
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	defer stop()
	cmd := exec.CommandContext(ctx, name, args...)
	// A user's defaults could hide our tasks from squeue and scancel, or make sbatch block.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc([]string{"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SLURM_CLUSTERS="}, func(prefix string) bool {
			return strings.HasPrefix(variable, prefix)
		})
	})
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &complaint
	output, err := cmd.Output()
	if said := strings.TrimSpace(complaint.String()); err != nil && said != "" {
		return "", fmt.Errorf("%s failed: %s", name, said)
	} else if err != nil {
		return "", fmt.Errorf("%s failed: %w", name, err)
	}
	return string(output), nil
}

// Available says which of Slurm's commands is missing, if any.
func Available() error {
	for _, name := range []string{"sbatch", "squeue", "scancel", "scontrol"} {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("--on slurm needs %s, which is not on the PATH: run this on a cluster's login node", name)
		}
	}
	return nil
}

// arrayLimit is the most tasks that the cluster takes in an array that counts from 0.
func arrayLimit(scontrolConfig string, wanted int) int {
	limits := regexp.MustCompile(`(?m)(?:^MaxArraySize\s*=\s*|^SchedulerParameters.*\bmax_array_tasks=)(\d+)`)
	for _, match := range limits.FindAllStringSubmatch(scontrolConfig, -1) {
		if limit, err := strconv.Atoi(match[1]); err == nil {
			wanted = min(wanted, limit)
		}
	}
	return wanted
}

// A task is one line of squeue.
type task struct {
	array, index, state, reason string
}

// endStates are those that a job never leaves. Any other, known to us or not, means that it may still run.
var endStates = []string{
	"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT",
}

func (t task) active() bool { return !slices.Contains(endStates, t.state) }

// queue lists the user's tasks with the run's name. Slurm forgets ended ones after some minutes. Asking by
// name then gives an empty list, where asking by id gives an error that looks like any other.
func (r *record) queue() ([]task, error) {
	output, err := call(r.Cluster, "", "squeue", "--user="+strconv.Itoa(os.Getuid()), "--name="+r.Name,
		"--all", "--states=all", "--array", "--noheader", "--format=task|%F|%K|%T|%r")
	return parseQueue(output), err
}

func parseQueue(output string) []task {
	var tasks []task
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(strings.TrimSpace(line), "|", 5); len(fields) == 5 && fields[0] == "task" {
			tasks = append(tasks, task{fields[1], fields[2], fields[3], fields[4]})
		}
	}
	return tasks
}

func (r *record) cancel() error {
	_, err := call(r.Cluster, "", "scancel", "--user="+strconv.Itoa(os.Getuid()), "--name="+r.Name)
	return err
}

// batchScript is the same for every run: paths and settings are its arguments, never its text.
// It opens the log itself, because sbatch reads % and \ in an output path as patterns.
const batchScript = `#!/bin/sh
logs=$1 folder=$2 shards=$3
shift 3
exec >>"$logs/${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID.log" 2>&1
cd "$folder" || exit
exec "$@" "$((SLURM_ARRAY_TASK_ID + 1))/$shards"
`

// submit starts an array with these indexes, each one less than its shard's number, and records its cluster.
func (r *record) submit(indexes []int, shards int, logs string, command []string) (id string, err error) {
	folder, err := os.Getwd()
	if err != nil {
		return "", err
	}
	// Until sbatch answers, the array may be on any of the clusters that were asked for.
	if err := r.moveTo(r.Config.clusters()); err != nil {
		return "", err
	}
	// Slurm's own requeueing has no bound and not every cluster allows it, so lost work is submitted anew.
	output, err := call(r.Cluster, batchScript, "sbatch", slices.Concat([]string{"--export=ALL"}, r.Config.sbatchFlags(), []string{
		"--parsable", "--no-requeue", "--job-name=" + r.Name, "--array=" + ranges(indexes),
		"--chdir=/", "--output=/dev/null", "--error=/dev/null",
		"/dev/stdin", logs, folder, strconv.Itoa(shards),
	}, command)...)
	if err != nil {
		return "", err
	}
	output = strings.TrimSpace(output)
	id, cluster, _ := strings.Cut(output[strings.LastIndexByte(output, '\n')+1:], ";")
	return id, r.moveTo(cmp.Or(cluster, r.Cluster))
}

// ranges spells rising numbers as in "0-2,5".
func ranges(numbers []int) string {
	var parts []string
	for from := 0; from < len(numbers); {
		to := from
		for to+1 < len(numbers) && numbers[to+1] == numbers[to]+1 {
			to++
		}
		part := strconv.Itoa(numbers[from])
		if to > from {
			part += "-" + strconv.Itoa(numbers[to])
		}
		parts, from = append(parts, part), to+1
	}
	return strings.Join(parts, ",")
}
