package harness

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols"
)

// FlagGroup says which commands have a flag.
type FlagGroup int

// A command with one group has all before it too. RunsOnce is for a single run, and not for a study.
const (
	StartsPlugins FlagGroup = iota
	ReadsData
	RunsMethods
	RunsOnce
)

// Flag is how users give one of the settings. From it follow the flag and its help, the variable, the
// config file's key, the override on --resume, and its place in the command that repeats a run.
type Flag struct {
	Name  string
	Group FlagGroup
	// Field points to the setting.
	Field any
	// Help names the value in backquotes. A PATH, FILE or DIR is stored whole, so that a run resumes from any folder.
	Help string
	// Loosens says that the present value takes protection away, so that only the user may ask for it.
	Loosens bool
}

// Flags declares every setting, in the order of the printed command.
func (s *Settings) Flags() []Flag {
	moreMemory := s.SandboxMemory == 0 || s.SandboxMemory > DefaultSettings().SandboxMemory
	return []Flag{
		{"data", ReadsData, &s.Data, "the `PATH` of a file or folder of typing (default: generated typists)", false},
		{"source", ReadsData, &s.Source, "the reader or generator, as `NAME[,key=value...]` (default: the one that recognizes the data)", false},
		{"password", ReadsData, &s.Password, "which of several passwords to keep; 1 is the commonest", false},
		{"subjects", ReadsData, &s.Subjects, "a `FILE` that lists the only subjects to keep", false},
		{"text", ReadsData, &s.Attempts.Text, "the `KIND` of text, fixed or free (default: from the data)", false},
		{"cut", ReadsData, &s.Attempts.Cut, "the `SIZE` of free text's attempts: keystrokes such as 50, a sliding window such as 5s/1s, or whole (default: from the data)", false},
		{"features", ReadsData, &s.Attempts.Features, "the features, as a comma-separated `LIST` of: " + strings.Join(datasets.FeatureGroups, ", "), false},
		{"dither", ReadsData, &s.Attempts.Dither, "add uniform noise of this `WIDTH`, such as 16ms, to every time", false},

		{"method", RunsMethods, &s.Methods, "a method, as `NAME|PATH[,key=value...]`; repeatable", false},
		{"protocol", RunsMethods, &s.Protocols, "a protocol or all, as `NAME[,key=value...]`; repeatable (default: " + strings.Join(protocols.Defaults, ", ") + ")", false},
		{"train-data", RunsMethods, &s.TrainData, "the `PATH` of other typing that methods train on (default: other subjects of --data)", false},
		{"seed", RunsMethods, &s.Seed, "seeds the methods and the intervals, but not generated data", false},
		{"no-audit", RunsMethods, &s.NoAudit, "do not audit external methods; their results are marked", s.NoAudit},

		{"models", RunsOnce, &s.Models, "the `DIR` of an earlier run, whose models are used in place of training; results are marked", false},
		{"debug", RunsOnce, &s.Debug, "run one process at a time on this terminal, with no timeouts, so that breakpoint() works; results are unranked", s.Debug},

		{"plugins", StartsPlugins, &s.PluginFolders, "a `DIR` whose plugins are found by name; repeatable", false},
		{"timeout", StartsPlugins, &s.Timeout, "the limit on each call to a plugin, except training; 0 is none", false},
		{"train-timeout", StartsPlugins, &s.TrainTimeout, "the limit on each call that trains; 0 is none", false},
		{"env", StartsPlugins, &s.Env, "a `VARIABLE` that plugins also get: NAME, PREFIX_* or NAME=value; repeatable", len(s.Env) > 0},
		{"allow-read", StartsPlugins, &s.AllowRead, "a `PATH` that confined plugins may also read; repeatable", len(s.AllowRead) > 0},
		{"no-sandbox", StartsPlugins, &s.NoSandbox, "run external plugins unconfined; their results are marked", s.NoSandbox},
		{"sandbox", StartsPlugins, &s.Sandbox, "confine external plugins more strictly: with bubblewrap, a cap on memory and no GPU (Linux)", false},
		{"sandbox-memory", StartsPlugins, (*gibibytes)(&s.SandboxMemory), "the memory of a process under --sandbox, in `GiB`; 0 is no limit", s.Sandbox && moreMemory},
		{"sandbox-gpus", StartsPlugins, &s.SandboxGPUs, "let plugins use the GPUs under --sandbox", s.Sandbox && s.SandboxGPUs},
	}
}

func (f Flag) value() reflect.Value { return reflect.ValueOf(f.Field).Elem() }

// CopyFrom gives the setting the value that it has in other settings.
func (f Flag) CopyFrom(other Flag) { f.value().Set(other.value()) }

// changedFlags are those that differ from their default.
func (s Settings) changedFlags() (changed []Flag) {
	defaults := new(DefaultSettings()).Flags()
	for i, flag := range s.Flags() {
		if !reflect.DeepEqual(flag.Field, defaults[i].Field) {
			changed = append(changed, flag)
		}
	}
	return changed
}

// without zeroes some settings.
func (s Settings) without(drop func(Flag) bool) Settings {
	for _, flag := range s.Flags() {
		if drop(flag) {
			flag.value().SetZero()
		}
	}
	return s
}

// Words spells the flag with its values, as on a command line. A variable is only named, since its value may be secret.
func (f Flag) Words() (words []string) {
	field := f.value()
	switch field.Kind() {
	case reflect.Bool:
		return []string{"--" + f.Name}
	case reflect.Slice:
		for _, item := range field.Seq2() {
			text := fmt.Sprint(item)
			if f.Name == "env" {
				text, _, _ = strings.Cut(text, "=")
			}
			words = append(words, "--"+f.Name, text)
		}
		return words
	}
	return []string{"--" + f.Name, fmt.Sprint(field)}
}

// command is the words after "keybench" that repeat the run.
func (s Settings) command() []string {
	words := []string{"run"}
	for _, flag := range s.changedFlags() {
		words = append(words, flag.Words()...)
	}
	return words
}

var namesFile = regexp.MustCompile("`(PATH|FILE|DIR)`")

func (s *Settings) makePathsAbsolute() {
	for _, flag := range s.Flags() {
		if !namesFile.MatchString(flag.Help) {
			continue
		}
		switch field := flag.Field.(type) {
		case *string:
			*field = absolute(*field)
		case *[]string:
			var paths []string
			for _, path := range *field {
				paths = append(paths, absolute(path))
			}
			*field = paths
		}
	}
}

// gibibytes is a number of bytes that users spell in GiB.
type gibibytes int64

func (g gibibytes) String() string { return strconv.FormatFloat(float64(g)/(1<<30), 'f', -1, 64) }
func (gibibytes) Type() string     { return "float64" }

func (g *gibibytes) Set(text string) error {
	size, err := strconv.ParseFloat(text, 64)
	if err == nil && !(size >= 0 && size < 1<<20) {
		return errors.New("it cannot be negative, or a million or more")
	}
	*g = gibibytes(size * (1 << 30))
	return err
}
