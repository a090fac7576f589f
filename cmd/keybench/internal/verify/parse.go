package verify

import (
	"bytes"
	"encoding/json"
	"fmt"
)

func parse(text []byte) (any, error) {
	// This also bounds the nesting, and refuses anything after the value.
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return parseValue(decoder)
}

// parseValue refuses a repeated field, of which a person would read the first and a program the last.
func parseValue(decoder *json.Decoder) (any, error) {
	opening, err := decoder.Token()
	if _, nested := opening.(json.Delim); err != nil || !nested {
		return opening, err
	}
	list, object := []any{}, map[string]any{}
	for decoder.More() {
		value, err := parseValue(decoder)
		if name, _ := value.(string); err == nil && opening == json.Delim('{') {
			if _, repeated := object[name]; repeated {
				return nil, fmt.Errorf("it has the field %q twice in one place", name)
			}
			object[name], err = parseValue(decoder)
		}
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	if _, err = decoder.Token(); opening == json.Delim('{') {
		return object, err
	}
	return list, err
}
