package events

import (
	"slices"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

type direction uint8

const (
	neither direction = iota
	down
	up
)

// directions reads the event column.
type directions struct {
	column int
	// down and up are the user's values, in lower case.
	down, up string
	// keydownSeen means a browser's log, where keypress is a third event. In X11's it is the press.
	keydownSeen bool
	known       map[string]direction
}

func newDirections(header table.Header, column int, f Format) directions {
	d := directions{column: column, down: strings.ToLower(f.Down), up: strings.ToLower(f.Up), known: map[string]direction{}}
	if column >= 0 && d.down == "" && d.up == "" {
		switch name := table.Fold(header[column]); {
		case name == "direction" && header.Index("EID") >= 0: // BB-MAS
			d.down = "0"
		case slices.Contains([]string{"isdown", "ispressed", "pressed", "down"}, name):
			d.down = "1"
		}
	}
	d.down, d.up = asDigit(d.down), asDigit(d.up)
	if opposite := map[string]string{"0": "1", "1": "0"}; d.up == "" {
		d.up = opposite[d.down]
	} else if d.down == "" {
		d.down = opposite[d.up]
	}
	return d
}

func asDigit(value string) string {
	switch value {
	case "true", "1.0":
		return "1"
	case "false", "0.0":
		return "0"
	}
	return value
}

func (d *directions) read(rows *table.Reader) direction {
	cell := rows.Cell(d.column)
	found, ok := d.known[string(cell)]
	if !ok {
		if found = d.identify(rows, asDigit(strings.ToLower(string(cell)))); len(d.known) < 1000 {
			d.known[string(cell)] = found
		}
	}
	return found
}

func (d *directions) identify(rows *table.Reader, value string) direction {
	switch value {
	case "":
		rows.Fail(d.column, "is empty")
		return neither
	case d.down:
		return down
	case d.up:
		return up
	case "0", "1":
		rows.Fail(d.column, "holds 0 and 1, or true and false, and loggers differ on which is the press: add down=0 or down=1")
	}
	word := table.Fold(value)
	d.keydownSeen = d.keydownSeen || word == "keydown"
	if word == "keypress" && d.keydownSeen {
		return neither
	}
	for _, prefix := range []string{"on", "wm", "sys", "key", "action"} {
		word = strings.TrimPrefix(word, prefix)
	}
	switch word {
	case "down", "press", "pressed", "d", "p", "kd":
		return down
	case "up", "release", "released", "u", "r", "ku":
		return up
	}
	return neither
}
