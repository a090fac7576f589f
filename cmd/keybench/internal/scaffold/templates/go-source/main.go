// A keybench source. "keybench check" tests it, and "keybench run --source" reads data with it.
// It reads the layout of sample.csv: a row an entry, with a list of times in a cell. Change it to read yours.
package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/keybench/keybench/plugins/sdk"
)

func main() {
	sdk.Serve(sdk.Source{
		Name: "PLUGIN_NAME", Version: "0.1",
		Summary: "A row an entry, with each key's hold and the flight before it in milliseconds.",
		Read:    read,
	})
}

func read(request sdk.Request, out sdk.Output) error {
	file, err := os.Open(request.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it is only read
	rows := csv.NewReader(file)
	if header, _ := rows.Read(); strings.Join(header, ",") != "user,day,text,holds,flights" {
		return fmt.Errorf("%s:1: expected the columns user, day, text, holds and flights", request.Path)
	}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", request.Path, err)
		}
		line, _ := rows.FieldPos(0)
		typed, ok := keystrokes(strings.Split(row[2], ""), strings.Fields(row[3]), strings.Fields(row[4]))
		if !ok {
			// Name the file, line and cause, and never quote what was typed.
			return fmt.Errorf("%s:%d: expected holds and flights with a time for each key", request.Path, line)
		}
		if err := out.Write(sdk.Recording{Subject: row[0], Session: row[1], Sample: strconv.Itoa(line), Keystrokes: typed}); err != nil {
			return err
		}
	}
}

// keystrokes adds up times that count from one key to the next, since keybench takes microseconds on a clock.
func keystrokes(keys, holds, flights []string) (typed []sdk.Keystroke, ok bool) {
	if len(holds) != len(keys) || len(flights) != len(keys) {
		return nil, false
	}
	var release int64
	for i, key := range keys {
		hold, holdErr := strconv.ParseFloat(holds[i], 64)
		flight, flightErr := strconv.ParseFloat(flights[i], 64)
		if holdErr != nil || flightErr != nil {
			return nil, false
		}
		press := release + int64(math.Round(1000*flight))
		release = press + int64(math.Round(1000*hold))
		typed = append(typed, sdk.Keystroke{Key: key, Press: press, Release: release})
	}
	return typed, true
}
