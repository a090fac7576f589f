package scorecards

import (
	"bytes"
	"cmp"
	"encoding/json"
)

// resultFields is a Result without its methods.
type resultFields Result

// MarshalJSON writes the metrics in [Figures.More] after the other fields.
func (r Result) MarshalJSON() ([]byte, error) {
	more := map[string]any{}
	for _, m := range Metrics {
		if value, has := r.More[m.Name]; has && m.group == "" {
			more[m.Name] = value
		} else if has {
			if more[m.group] == nil {
				more[m.group] = map[string]Figure{}
			}
			more[m.group].(map[string]Figure)[cmp.Or(m.key, m.Name)] = value
		}
	}
	fields, err := IndentedJSON(resultFields(r))
	if err != nil || len(more) == 0 {
		return fields, err
	}
	rest, err := json.Marshal(more)
	return append(append(bytes.TrimSuffix(fields, []byte("}\n")), ','), rest[1:]...), err
}

// UnmarshalJSON reverses MarshalJSON.
func (r *Result) UnmarshalJSON(text []byte) error {
	var top map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal(text, (*resultFields)(r)), json.Unmarshal(text, &top)); err != nil {
		return err
	}
	for _, m := range Metrics {
		members := top
		if m.group != "" {
			if members = nil; top[m.group] != nil {
				if err := json.Unmarshal(top[m.group], &members); err != nil {
					return err
				}
			}
		}
		if member := members[cmp.Or(m.key, m.Name)]; member != nil && m.field == nil {
			var value Figure
			if err := json.Unmarshal(member, &value); err != nil {
				return err
			}
			m.Set(&r.Figures, value.Float())
		}
	}
	return nil
}
