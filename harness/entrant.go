package harness

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness/client"
	"github.com/keybench/keybench/harness/launch"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

// labelParam is the parameter that renames a method's results. No plugin gets it.
const labelParam = "as"

// entrant is a method in a run.
type entrant struct {
	scorecards.Entrant
	spec    params.Spec
	program launch.Program
	// request identifies the method without its help.
	request string
	// assets are the paths that the plugin says it is made of.
	assets []string
	// modified is when the entry file and the assets had last been written, as they were hashed.
	modified string
	traits   *wire.MethodTraits
	values   params.Values
	// startFailure is set where the plugin failed before any job.
	startFailure *launch.Failure
	// interviewed is the process that describes the method and sees whether it fits the data.
	interviewed *client.Method
	spares      chan *client.Method
	// startUp is how long the interviewed process took to start.
	startUp time.Duration
}

func newEntrant(catalog Catalog, spec params.Spec, settings Settings) (*entrant, error) {
	program, err := catalog.Find(Method, spec.Name)
	if err != nil {
		return nil, err
	}
	e := &entrant{spec: spec, program: program, traits: &wire.MethodTraits{}, spares: make(chan *client.Method, trials.Folds)}
	e.Name, e.Parameters, e.External = PluginName(spec.Name), map[string]any{}, program.External
	e.Audited = !settings.NoAudit && (program.External || settings.AuditBuiltins)
	if program.External {
		e.Name = PluginName(program.Path)
		if e.Hash, e.Files, err = hashFiles(program.Path, nil); err != nil {
			return nil, err
		}
	}
	if label, given := spec.Given[labelParam]; given && (label == "" || strings.ContainsFunc(label, unicode.IsControl)) {
		return nil, fmt.Errorf("method %s: %s=%q is no label", spec.Name, labelParam, label)
	}
	e.request = fmt.Sprintf("%016x", deriveSeed(0, params.Spec{Name: e.Name, Given: spec.Given}.String(), e.Hash, fmt.Sprint(e.Audited)))
	return e, nil
}

// interview starts the plugin and checks the parameters.
func (e *entrant) interview(ctx context.Context, options launch.Options) (err error) {
	defer timeInto(&e.startUp, time.Now())
	if e.interviewed, err = client.StartMethod(ctx, e.program, options); err != nil {
		return e.blame(err)
	}
	given := maps.Clone(e.spec.Given)
	delete(given, labelParam)
	plugin, values, err := Identify(e.interviewed.Process, e.program, given)
	if err != nil {
		return e.blame(err)
	}
	e.Plugin, e.values, e.traits = plugin, values, e.interviewed.Traits
	e.Channels, e.Control = e.traits.Channels, e.traits.Control
	e.NeedsBackground = e.traits.Background == wire.Background_BACKGROUND_REQUIRED
	e.assets = OwnFiles(e.program, e.interviewed.Description)
	e.modified = e.modificationTimes()
	return nil
}

func (e *entrant) modificationTimes() (times string) {
	for _, path := range append([]string{e.program.Path}, e.assets...) {
		if info, err := os.Stat(path); err == nil {
			times += info.ModTime().String()
		}
	}
	return times
}

// checkUnedited fails a process that has other code than the scorecard records, as when the author works on during a long run.
func (e *entrant) checkUnedited(process *launch.Process) error {
	if !e.External || e.modificationTimes() == e.modified {
		return nil
	}
	if hash, _, err := hashFiles(e.program.Path, process.Description.Files); err == nil && hash == e.Hash {
		return nil
	}
	return process.Fail("start-up: its files changed during the run; restore them and resume, or start a new run")
}

// OwnFiles are those that a plugin declares within its folder. The sandbox shows no others:
// not what a link leads to outside, not a dot-file such as .ssh, and not the whole folder, which may be home.
func OwnFiles(program launch.Program, description *wire.Description) (paths []string) {
	for _, path := range description.Files {
		target, err := filepath.EvalSymlinks(path)
		if name, own := nameInFolderOf(program.Path, target); err == nil && own && !strings.HasPrefix(name, ".") {
			paths = append(paths, path)
		}
	}
	return paths
}

// blame keeps a plugin's fault for its own results. Any other error stops the run.
func (e *entrant) blame(err error) error {
	if failure, ok := errors.AsType[*launch.Failure](err); ok {
		e.startFailure = failure
		return nil
	}
	return fmt.Errorf("method %s: %w", e.spec.Name, err)
}

// meet tells the interviewed plugin the shape of the data, and settles whether the method applies.
func (e *entrant) meet(ctx context.Context, data *Data, attempts *datasets.Attempts, seed uint64) error {
	if e.Label = e.spec.Given[labelParam]; e.Label == "" {
		e.Label = e.Name
	}
	e.Pretrained = slices.Contains(e.traits.PretrainedOn, data.Source.Name) || slices.Contains(e.traits.PretrainedOn, data.Fingerprint)
	if e.NotApplicable = UnmetNeed(e.traits, attempts); e.NotApplicable != "" || e.startFailure != nil {
		return nil
	}
	reply, err := e.interviewed.Configure(ctx, Setup(attempts, e.values, seed))
	if refusal, ok := errors.AsType[*launch.Refusal](err); ok {
		refusal.Message = WithoutTypedText(attempts, refusal.Message)
	}
	if err != nil {
		return e.blame(err)
	}
	if reply.Declined != "" {
		e.NotApplicable = WithoutTypedText(attempts, e.interviewed.Fail(reply.Declined).Reason)
	}
	return nil
}

// UnmetNeed says why a method does not apply to the attempts, if that shows without asking it.
func UnmetNeed(traits *wire.MethodTraits, attempts *datasets.Attempts) string {
	if text := traits.Text; text != wire.Text_TEXT_ANY && text != wireText(attempts) {
		return "it is not made for " + attempts.Text + " text"
	}
	for _, channel := range traits.Channels {
		if !slices.Contains(attempts.Channels, channel) {
			return "it needs the channel " + channel
		}
	}
	return ""
}

func (e *entrant) dismiss() {
	if e.interviewed != nil {
		e.interviewed.Close()
		e.interviewed = nil
	}
}

func wireText(attempts *datasets.Attempts) wire.Text {
	if attempts.Text == datasets.Fixed {
		return wire.Text_TEXT_FIXED
	}
	return wire.Text_TEXT_FREE
}

// Setup is what a method is told before it sees any typing.
func Setup(attempts *datasets.Attempts, values params.Values, seed uint64) *wire.Setup {
	return &wire.Setup{
		Parameters: values.Texts(), Seed: seed, Text: wireText(attempts),
		FeatureNames: attempts.Features.Names, KeyNames: attempts.KeyNames, Channels: attempts.Channels,
	}
}

// NewPacker packs a dataset's attempts for a method.
func NewPacker(attempts *datasets.Attempts, traits *wire.MethodTraits) *client.Packer {
	return &client.Packer{
		Features: &attempts.Features, FeaturesOnly: traits.FeaturesOnly,
		Channels: slices.Concat(attempts.Channels, attempts.PartialChannels),
	}
}
