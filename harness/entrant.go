package harness

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/launch"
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
	e.Trains = e.traits.Background != wire.Background_BACKGROUND_UNUSED
	e.assets = OwnFiles(e.program, e.interviewed.Description)
	e.modified = e.modificationTimes()
	return nil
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

func (e *entrant) dismiss() {
	if e.interviewed != nil {
		e.interviewed.Close()
		e.interviewed = nil
	}
}
