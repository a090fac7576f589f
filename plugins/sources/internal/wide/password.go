package wide

import (
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
)

// password holds, for each key in the order typed, its name and columns.
type password struct {
	keys []string
	// toNext and flights have one column fewer than holds. flights is nil where there are none to check.
	holds, toNext, flights []int
	channels               map[string][]int
}

// findPassword never splits a name, since a key may hold the separator ("Shift.r") or be it.
func (f Format) findPassword(rows *table.Reader) (p password, _ error) {
	h := rows.Header()
	_, p.keys = starting(h, f.Hold)
	_, pairs := starting(h, f.PressToPress)
	if len(pairs) != len(p.keys)-1 {
		return p, rows.Errorf("%d columns start with %q, so %d should start with %q, not %d", len(p.keys), f.Hold, len(p.keys)-1, f.PressToPress, len(pairs))
	}
	moved := !slices.Equal(pairs, pairsOf(p.keys))
	if moved {
		p.keys = chain(p.keys, pairs)
	}
	reversed := len(p.keys) > 2 && slices.Equal(pairsOf(p.keys), backward(pairs))
	columns := func(prefix string, rests []string) []int { return columnsOf(h, prefix, rests, reversed && moved) }
	p.holds, p.toNext = columns(f.Hold, p.keys), columns(f.PressToPress, pairsOf(p.keys))
	if f.Flight != "" {
		p.flights = columns(f.Flight, pairsOf(p.keys))
	}
	// Only the flights can tell which hold is which, where a key comes twice.
	if p.keys == nil || moved && (hasTwice(pairs) || hasTwice(p.keys) && p.flights == nil) {
		return p, rows.Errorf("the columns that start with %q do not join the keys in one order: keep the columns in the order typed", f.PressToPress)
	}
	p.channels = map[string][]int{}
	for prefix, channel := range f.Channels {
		if present, _ := starting(h, prefix); len(present) == 0 {
			continue
		}
		if p.channels[channel] = columns(prefix, p.keys); p.channels[channel] == nil {
			return p, rows.Errorf("the columns of a channel do not name the same keys as the holds")
		}
	}
	return p, nil
}

func backward(names []string) []string {
	names = slices.Clone(names)
	slices.Reverse(names)
	return names
}

func hasTwice(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}

func pairsOf(keys []string) (pairs []string) {
	for i := 1; i < len(keys); i++ {
		pairs = append(pairs, keys[i-1]+"."+keys[i])
	}
	return pairs
}

// chain orders keys as their pairs join them, for a table whose columns were moved. It returns nil
// unless there is exactly one such order.
func chain(keys, pairs []string) []string {
	keysLeft, pairsLeft := counts(keys), counts(pairs)
	distinct := slices.Compact(slices.Sorted(slices.Values(keys)))
	var found [][]string
	steps := 1 << 22 // the search can take exponential time
	var extend func(path []string)
	extend = func(path []string) {
		if len(path) == len(keys) {
			found = append(found, slices.Clone(path))
		}
		for _, key := range distinct {
			if steps--; steps < 0 || len(found) > 1 {
				return
			}
			pair := ""
			if len(path) > 0 {
				pair = path[len(path)-1] + "." + key
			}
			if keysLeft[key] > 0 && (pair == "" || pairsLeft[pair] > 0) {
				keysLeft[key]--
				pairsLeft[pair]--
				extend(append(path, key))
				keysLeft[key]++
				pairsLeft[pair]++
			}
		}
	}
	if extend(nil); len(found) != 1 || steps < 0 {
		return nil
	}
	return found[0]
}

func counts(names []string) map[string]int {
	count := map[string]int{}
	for _, name := range names {
		count[name]++
	}
	return count
}

// columnsOf returns the column named by prefix and each rest, or nil if one is absent. Columns with
// one name are taken from left to right, unless the table is reversed.
func columnsOf(h table.Header, prefix string, rests []string, reversed bool) (found []int) {
	columns, names := starting(h, prefix)
	if reversed {
		slices.Reverse(columns)
		slices.Reverse(names)
	}
	for _, rest := range rests {
		i := slices.Index(names, rest)
		if i < 0 {
			return nil
		}
		found = append(found, columns[i])
		columns, names = slices.Delete(columns, i, i+1), slices.Delete(names, i, i+1)
	}
	return found
}

func (p password) fill(entry *sdk.Recording, rows *table.Reader, unit table.Unit) {
	var press int64
	for i, key := range p.keys {
		hold, toNext := rows.Time(p.holds[i], unit), int64(0)
		if i < len(p.toNext) {
			toNext = rows.Time(p.toNext[i], unit)
		}
		if i < len(p.flights) && len(rows.Cell(p.flights[i])) > 0 {
			if flight := rows.Time(p.flights[i], unit); !agree(hold, flight, toNext) {
				hold = p.otherHold(i, rows, unit, flight, toNext)
			}
		}
		entry.Keystrokes[i] = sdk.Keystroke{Key: key, Press: press, Release: press + hold}
		press += toNext
	}
	for channel, columns := range p.channels {
		values := entry.Channels[channel]
		for i, column := range columns {
			// A touch screen reports 32-bit floats, which a workbook and its CSV round to different digits.
			values[i] = float64(float32(rows.Float(column)))
		}
	}
}

// agree allows for times that were each rounded to a millisecond, or to a hundredth of a second.
func agree(hold, flight, toNext int64) bool {
	const millisecond, hundredth = 1000, 10_000
	off := max(hold+flight-toNext, toNext-hold-flight)
	return off <= 2*millisecond || off == hundredth && hold%hundredth == 0 && flight%hundredth == 0
}

// otherHold is for a hold that disagrees with its flight. Where the key comes again, the two columns
// may have changed places, so it changes them back; otherwise the row fails.
func (p password) otherHold(i int, rows *table.Reader, unit table.Unit, flight, toNext int64) int64 {
	for j := i + 1; j < len(p.keys); j++ {
		if hold := rows.Time(p.holds[j], unit); p.keys[j] == p.keys[i] && agree(hold, flight, toNext) {
			p.holds[i], p.holds[j] = p.holds[j], p.holds[i]
			return hold
		}
	}
	rows.Fail(p.toNext[i], fmt.Sprintf("is not the sum of columns %d and %d, as DD = H + UD must be: one of the three is wrong. "+
		"If you know that it is UD, add flights=ignore to the source", p.holds[i]+1, p.flights[i]+1))
	return 0
}
