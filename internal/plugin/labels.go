package plugin

import (
	"maps"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/plugins/wire"
)

// takeLabelOptions parts what was given to --source into the options that every source has and the
// source's own parameters. An external source that declares one of those names keeps it for itself.
func takeLabelOptions(given map[string]string, declared []*wire.Parameter, external bool) (options datasets.LabelOptions, own map[string]string, _ error) {
	own = maps.Clone(given)
	for name, value := range given {
		isDeclared := slices.ContainsFunc(declared, func(p *wire.Parameter) bool { return p.Name == name })
		if isDeclared && external {
			continue
		}
		isOption, err := options.Set(name, value)
		if err != nil {
			return options, nil, err
		}
		if isOption && !isDeclared {
			delete(own, name)
		}
	}
	return options, own, nil
}
