package harness

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/params"
)

// Settings are what a user asks of a run. The run folder keeps them for --resume. Each has one entry in [Settings.Flags].
type Settings struct {
	Data string `json:"data,omitempty"`
	// Source may have no name if there is Data: then it is the one that recognizes the data.
	Source params.Spec `json:"source"`
	// Password chooses among several, counting from the commonest.
	Password int `json:"password,omitempty"`
	// Subjects is a file that lists the only ones to keep.
	Subjects string           `json:"subjects,omitempty"`
	Attempts datasets.Options `json:"attempts"`
	// TrainData is the dataset that every background comes from.
	TrainData string `json:"train_data,omitempty"`
	// Methods may have the parameter "as", which labels their results.
	Methods []params.Spec `json:"methods"`
	// Protocols are the default ones if there are none.
	Protocols []params.Spec `json:"protocols,omitempty"`
	Seed      uint64        `json:"seed"`
	NoAudit   bool          `json:"no_audit,omitempty"`
	// Models is an earlier run, whose models are used in place of training.
	Models string `json:"models,omitempty"`
	// Debug runs one process at a time, on this one's standard input and error, with no timeout and no audit.
	Debug bool `json:"debug,omitempty"`
	// AuditBuiltins audits those too, and not only external methods.
	AuditBuiltins bool `json:"audit_builtins,omitempty"`

	// PluginFolders are those that the catalog was given with [Catalog.WithFolders].
	PluginFolders []string `json:"plugin_folders,omitempty"`
	// Timeout bounds every call to a plugin but training. 0 is no limit.
	Timeout time.Duration `json:"timeout"`
	// TrainTimeout bounds each call that trains. 0 is no limit.
	TrainTimeout time.Duration `json:"train_timeout,omitempty"`
	// NoSandbox runs external plugins unconfined.
	NoSandbox bool `json:"no_sandbox,omitempty"`
	// AllowRead are absolute paths that confined plugins may also read.
	AllowRead []string `json:"allow_read,omitempty"`
	// Sandbox confines external plugins, with this cap on their memory and with or without the GPUs.
	Sandbox       bool  `json:"sandbox,omitempty"`
	SandboxMemory int64 `json:"sandbox_memory,omitempty"`
	SandboxGPUs   bool  `json:"sandbox_gpus,omitempty"`
	// Env extends the environment variables that plugins get.
	Env []string `json:"env,omitempty"`
}

// DefaultSettings are those of a user who gives no flag, but for the data and the methods.
func DefaultSettings() Settings {
	return Settings{Timeout: 10 * time.Minute, TrainTimeout: 12 * time.Hour, SandboxMemory: 8 << 30}
}

// Withheld stands in a run folder for a source parameter that spells typed text.
const Withheld = "<typed text>"

// StoredSettings reads those of an earlier run.
func StoredSettings(folder *Folder) (Settings, error) {
	var s Settings
	if len(folder.Manifest.Settings) == 0 {
		return s, fmt.Errorf("%s holds scores from elsewhere, so there is nothing to resume", folder.Dir)
	}
	return s, json.Unmarshal(folder.Manifest.Settings, &s)
}

// withoutSecrets drops what a run folder must not hold: typed text, and the values of variables.
func (s Settings) withoutSecrets(attempts *datasets.Attempts) Settings {
	s.Source.Given = maps.Clone(s.Source.Given)
	for name, value := range s.Source.Given {
		if attempts.Quoted(value) {
			s.Source.Given[name] = Withheld
		}
	}
	s.Env = slices.Clone(s.Env)
	for i, entry := range s.Env {
		s.Env[i] = strings.SplitAfter(entry, "=")[0] // "NAME=" tells --resume to ask for the value
	}
	return s
}
