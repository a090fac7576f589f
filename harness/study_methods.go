package harness

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
)

// MaxSweep is the most settings in one sweep.
const MaxSweep = 1000

// entry is one method on the board.
type entry struct {
	label string
	// asked is as the user gave it, and request repeats it from any folder.
	asked   params.Spec
	request plugin.Request
	// settings has one, unless it is a sweep.
	settings []*setting
	// automatic marks a control that nobody asked for.
	automatic bool
}

// setting is a method with one value for each parameter.
type setting struct {
	entry  *entry
	plugin *studyPlugin
	// swept spells the values that differ between a sweep's settings.
	swept string
	spec  params.Spec
	// values are those of all parameters, each in one spelling.
	values map[string]string
}

// sweepValue is what lies between bars. A value spells a bar of its own as \|.
var sweepValue = regexp.MustCompile(`(\\\||[^|])*`)

// expandSweep multiplies out the values of a spec. The last parameter by name varies fastest.
func expandSweep(spec params.Spec) ([]*setting, error) {
	settings := []*setting{{spec: params.Spec{Name: spec.Name, Given: map[string]string{}}}}
	for _, name := range slices.Sorted(maps.Keys(spec.Given)) {
		values := sweepValue.FindAllString(spec.Given[name], -1)
		if name == plugin.LabelParam || name == plugin.PythonParam {
			values = []string{spec.Given[name]}
		}
		if len(settings)*len(values) > MaxSweep {
			return nil, fmt.Errorf("the sweep has over the limit of %d settings", MaxSweep)
		}
		var longer []*setting
		for _, s := range settings {
			for _, value := range values {
				next := &setting{swept: s.swept, spec: params.Spec{Name: spec.Name, Given: maps.Clone(s.spec.Given)}}
				if next.spec.Given[name] = strings.ReplaceAll(value, `\|`, "|"); len(values) > 1 {
					next.swept = strings.TrimPrefix(s.swept+","+name+"="+strings.TrimSpace(next.spec.Given[name]), ",")
				}
				longer = append(longer, next)
			}
		}
		settings = longer
	}
	return settings, nil
}

func (o *OpenStudy) findMethods(context.Context) error {
	for i, spec := range slices.Concat(o.study.Settings.Methods, o.study.Controls) {
		request, err := o.options.Catalog.Request(Method, spec)
		if err != nil {
			return err
		}
		e := &entry{asked: spec, request: request, automatic: i >= len(o.study.Settings.Methods)}
		if e.automatic && slices.ContainsFunc(o.entries, func(other *entry) bool { return other.request.Program.Equal(request.Program) }) {
			continue
		}
		if e.settings, err = expandSweep(request.Spec); err != nil {
			return fmt.Errorf("method %s: %w", spec.Name, err)
		}
		if why := protocols.Named(o.folder.Protocol.Name).AcrossFolds; why != "" && len(e.settings) > 1 {
			return fmt.Errorf("method %s: a sweep cannot be ranked on %s, since %s", spec.Name, o.folder.Protocol.Name, why)
		}
		for _, s := range e.settings {
			s.entry, s.plugin = e, o.pluginOf(request)
		}
		o.entries = append(o.entries, e)
	}
	return nil
}

// checkMethods settles the labels and the parameters.
func (o *OpenStudy) checkMethods(context.Context) error {
	var labels []string
	for _, scores := range o.study.Scores {
		labels = append(labels, scores.Label)
	}
	for _, e := range o.entries {
		p := e.settings[0].plugin
		if e.label = cmp.Or(e.request.Label, p.name()); slices.Contains(labels, e.label) && e.automatic {
			e.label += " (built-in)"
		} else if slices.Contains(labels, e.label) {
			return sameLabel(e.label, e.asked)
		}
		labels = append(labels, e.label)
		if p.failed != nil && o.options.OnFailure != nil {
			o.options.OnFailure(e.label, p.failed.Failure)
		}
		for _, s := range e.settings {
			if err := s.resolve(); err != nil {
				return fmt.Errorf("method %s: %w", e.asked.Name, err)
			}
		}
	}
	return nil
}

// resolve spells the spec in one way for each set of values, and without a label, so that a run is joined however it is asked for.
func (s *setting) resolve() error {
	request, swept := s.entry.request, s.spec.Given
	if s.spec.Given = map[string]string{}; request.Program.Python != "" {
		s.spec.Given[plugin.PythonParam] = request.Program.Python
	}
	if s.plugin.failed != nil {
		return nil // so all its settings share one run
	}
	request.Given = maps.Clone(request.Given)
	for name := range request.Given {
		request.Given[name] = swept[name]
	}
	values, _, err := request.Resolve(s.plugin.description)
	if err != nil {
		return err
	}
	s.values = values.Texts()
	defaults, _, err := s.plugin.request.Resolve(s.plugin.description)
	for name, value := range values {
		if value != defaults[name] {
			s.spec.Given[name] = s.values[name]
		}
	}
	return err
}
