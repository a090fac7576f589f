package slurm

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Config says what to ask of the cluster. What is left empty is the cluster's default.
type Config struct {
	// Partition, Time and Memory are for each task, as sbatch's --partition, --time and --mem take them.
	Partition string `yaml:"partition"`
	Time      string `yaml:"time"`
	Memory    string `yaml:"memory"`
	// GPUs for each task is a number, or a type and a number as in "a100:1".
	GPUs string `yaml:"gpus"`
	// CPUs is the number of cores for each task.
	CPUs int `yaml:"cpus"`
	// Tasks is the most tasks in one array.
	Tasks int `yaml:"tasks"`
	// Retries is how often work that was lost is submitted again.
	Retries int `yaml:"retries"`
	// Flags go to sbatch as they are.
	Flags []string `yaml:"flags"`
	// Scratch is a folder on the shared file system for the prepared data. Empty means beside the run folder.
	Scratch string `yaml:"scratch"`
}

// DefaultConfig is the configuration of a user who has given none.
func DefaultConfig() Config { return Config{CPUs: 1, Tasks: 16, Retries: 2} }

// Check says what is wrong with the configuration, if anything.
func (c Config) Check() error {
	for _, number := range []struct {
		key                string
		value, least, most int
	}{{"cpus", c.CPUs, 1, 4096}, {"tasks", c.Tasks, 1, 10000}, {"retries", c.Retries, 0, 100}} {
		if number.value < number.least || number.value > number.most {
			return fmt.Errorf("slurm.%s is %d, and must be from %d to %d", number.key, number.value, number.least, number.most)
		}
	}
	_, flags := c.splitFlags()
	for _, flag := range flags {
		switch name, _, _ := strings.Cut(flag, "="); {
		case !strings.HasPrefix(name, "--") || strings.Contains(name, " ") || name == "--":
			return fmt.Errorf("slurm.flags: write %q as a long flag, such as --account=lab or --exclusive", flag)
		case slices.ContainsFunc(reserved, func(own string) bool { return strings.HasPrefix(own, name) }): // sbatch takes abbreviations
			return fmt.Errorf("slurm.flags: %s cannot be given, since keybench needs its own setting to follow the tasks", name)
		}
	}
	return nil
}

var reserved = strings.Fields("--array --job-name --output --error --chdir --clusters --wrap --wait --test-only --requeue")

// requests are the flags that only say where, when and at whose cost a task runs.
var requests = strings.Fields(`--account --begin --cluster-constraint --comment --constraint --cpus-per-gpu --deadline --dependency
	--exclude --exclusive --gpus --gpus-per-node --gpus-per-task --gres --hint --licenses --mail-type --mem --mem-per-cpu --mem-per-gpu
	--nice --nodelist --oversubscribe --partition --prefer --qos --reservation --time --time-min --tmp --wckey`)

// Loosening lists the other flags. Some, such as --export and --container, can have a node run a program unconfined.
func (c Config) Loosening() []string {
	_, flags := c.splitFlags()
	return slices.DeleteFunc(flags, func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return slices.Contains(requests, name)
	})
}

var clustersFlag = regexp.MustCompile(`^(?:--clusters?[= ]|-M ?)(\S+)$`)

// splitFlags takes out those that name clusters, however they are spelled.
func (c Config) splitFlags() (clusters string, others []string) {
	for i := 0; i < len(c.Flags); i++ {
		flag := c.Flags[i]
		if slices.Contains([]string{"-M", "--cluster", "--clusters"}, flag) && i+1 < len(c.Flags) {
			i++
			flag += " " + c.Flags[i]
		}
		if match := clustersFlag.FindStringSubmatch(flag); match != nil {
			clusters = match[1]
		} else {
			others = append(others, flag)
		}
	}
	return clusters, others
}

// clusters are those that sbatch would be asked for, with commas between.
func (c Config) clusters() string {
	named, _ := c.splitFlags()
	return cmp.Or(named, os.Getenv("SBATCH_CLUSTERS"), os.Getenv("SLURM_CLUSTERS"))
}

func (c Config) sbatchFlags() []string {
	flags := []string{"--nodes=1", "--ntasks=1", "--cpus-per-task=" + strconv.Itoa(c.CPUs)}
	for _, option := range [][2]string{{"--partition=", c.Partition}, {"--time=", c.Time}, {"--mem=", c.Memory}} {
		if option[1] != "" {
			flags = append(flags, option[0]+option[1])
		}
	}
	if c.wantsGPUs() {
		flags = append(flags, "--gres=gpu:"+c.GPUs)
	}
	_, others := c.splitFlags()
	return append(flags, others...)
}

func (c Config) wantsGPUs() bool { return c.GPUs != "" && c.GPUs != "0" }
