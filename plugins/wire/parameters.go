package wire

import (
	"fmt"

	"github.com/keybench/keybench/plugins/params"
)

// EncodeParams puts declarations in their wire form.
func EncodeParams(declared []params.Param) []*Parameter {
	encoded := make([]*Parameter, len(declared))
	for i, p := range declared {
		encoded[i] = &Parameter{
			Name: p.Name, Type: string(p.Type), Default: fmt.Sprint(p.Default),
			Help: p.Help, Choices: p.Choices, Min: p.Min, Max: p.Max,
		}
	}
	return encoded
}

// DecodeParams reverses EncodeParams. It fails where a default breaks its own declaration.
func DecodeParams(encoded []*Parameter) ([]params.Param, error) {
	declared := make([]params.Param, len(encoded))
	for i, e := range encoded {
		p := params.Param{Name: e.Name, Type: params.Type(e.Type), Help: e.Help, Choices: e.Choices, Min: e.Min, Max: e.Max}
		var err error
		if p.Default, err = p.Parse(e.Default); err != nil {
			return nil, fmt.Errorf("the default of %w", err)
		}
		declared[i] = p
	}
	return declared, nil
}
