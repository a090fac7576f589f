package abm

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/suggest"
)

const maxKeyboards = 16

type keyboard struct {
	name string
	// holdMs and flightMs are the paper's H and B.
	holdMs, flightMs float64
	errorFactor      float64
}

// averageKeyboard lies between the two built-in ones. The population's times are those on it.
var averageKeyboard = keyboard{holdMs: 55, flightMs: 110, errorFactor: 1}

var builtinKeyboards = []keyboard{
	{name: "laptop", holdMs: 50, flightMs: 120, errorFactor: 1.15},
	{name: "mechanical", holdMs: 60, flightMs: 100, errorFactor: 1},
}

// parseKeyboards reads names between commas, or a JSON list of names and definitions.
func parseKeyboards(text string) ([]keyboard, error) {
	var boards []keyboard
	add := func(board keyboard, err error) error {
		switch {
		case err != nil:
			return err
		case slices.ContainsFunc(boards, func(b keyboard) bool { return b.name == board.name }):
			return fmt.Errorf("%q is listed twice", board.name)
		case len(boards) == maxKeyboards:
			return fmt.Errorf("at most %d can be listed", maxKeyboards)
		}
		boards = append(boards, board)
		return nil
	}
	if !strings.ContainsAny(text, "[{") {
		for name := range strings.SplitSeq(text, ",") {
			if err := add(builtinKeyboard(strings.TrimSpace(name))); err != nil {
				return nil, err
			}
		}
		return boards, nil
	}
	items, err := splitList(text)
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		if err := add(readKeyboard(item)); err != nil {
			return nil, fmt.Errorf("keyboard %d: %w", i+1, err)
		}
	}
	return boards, nil
}

func builtinKeyboard(name string) (keyboard, error) {
	var names []string
	for _, board := range builtinKeyboards {
		if board.name == name {
			return board, nil
		}
		names = append(names, board.name)
	}
	return keyboard{}, suggest.Unknown("keyboard", name, names)
}

func readKeyboard(item json.RawMessage) (keyboard, error) {
	var name string
	if json.Unmarshal(item, &name) == nil {
		return builtinKeyboard(name)
	}
	board := averageKeyboard
	fields := map[string]field{
		"name":         textField(&board.name),
		"hold_ms":      numberField(&board.holdMs, 10, 500),
		"flight_ms":    numberField(&board.flightMs, 10, 1000),
		"error_factor": numberField(&board.errorFactor, 0, 2),
	}
	if err := readFields(item, fields); err != nil {
		return board, err
	}
	if board.name == "" {
		return board, errors.New("needs a name")
	}
	if builtin, err := builtinKeyboard(board.name); err == nil {
		// A built-in name supplies the fields that were left out.
		board = builtin
		err = readFields(item, fields)
		return board, err
	}
	return board, nil
}
