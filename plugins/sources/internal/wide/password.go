package wide

import (
	"slices"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
)

// password holds, for each key in the order typed, its name and columns.
type password struct {
	keys []string
	// toNext has one column fewer than holds.
	holds, toNext []int
	channels      map[string][]int
}

// findPassword never splits a name, since a key may hold the separator ("Shift.r") or be it.
func (f Format) findPassword(rows *table.Reader) (p password, _ error) {
	_, p.keys = starting(rows.Header(), f.Hold)
	_, pairs := starting(rows.Header(), f.PressToPress)
	if len(pairs) != len(p.keys)-1 {
		return p, rows.Errorf("%d columns start with %q, so %d should start with %q, not %d", len(p.keys), f.Hold, len(p.keys)-1, f.PressToPress, len(pairs))
	}
	if !slices.Equal(pairs, pairsOf(p.keys)) {
		p.keys = chain(p.keys, pairs)
	}
	p.holds, p.toNext = columnsOf(rows.Header(), f.Hold, p.keys), columnsOf(rows.Header(), f.PressToPress, pairsOf(p.keys))
	if p.keys == nil {
		return p, rows.Errorf("the columns that start with %q do not join the keys in one order: keep the columns in the order typed", f.PressToPress)
	}
	p.channels = map[string][]int{}
	for prefix, channel := range f.Channels {
		if present, _ := starting(rows.Header(), prefix); len(present) == 0 {
			continue
		}
		if p.channels[channel] = columnsOf(rows.Header(), prefix, p.keys); p.channels[channel] == nil {
			return p, rows.Errorf("the columns of a channel do not name the same keys as the holds")
		}
	}
	return p, nil
}

func pairsOf(keys []string) (pairs []string) {
	for i := 1; i < len(keys); i++ {
		pairs = append(pairs, keys[i-1]+"."+keys[i])
	}
	return pairs
}

// chain orders keys as their pairs join them, for a table whose columns were moved. It returns nil
// if they form no chain, or if a key comes twice, since its columns could then be either way round.
func chain(keys, pairs []string) []string {
	if len(slices.Compact(slices.Sorted(slices.Values(keys)))) < len(keys) {
		return nil
	}
	joined := map[string]bool{}
	for _, pair := range pairs {
		joined[pair] = true
	}
	next := slices.IndexFunc(keys, func(key string) bool {
		return !slices.ContainsFunc(keys, func(before string) bool { return joined[before+"."+key] })
	})
	var ordered []string
	for left := slices.Clone(keys); len(left) > 0; {
		if next < 0 {
			return nil
		}
		last := left[next]
		ordered, left = append(ordered, last), slices.Delete(left, next, next+1)
		next = slices.IndexFunc(left, func(key string) bool { return joined[last+"."+key] })
	}
	return ordered
}

// columnsOf returns the column named by prefix and each rest, or nil if one is absent. Columns with
// one name are taken from left to right.
func columnsOf(h table.Header, prefix string, rests []string) (found []int) {
	columns, names := starting(h, prefix)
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
		entry.Keystrokes[i] = sdk.Keystroke{Key: key, Press: press, Release: press + rows.Time(p.holds[i], unit)}
		if i < len(p.toNext) {
			press += rows.Time(p.toNext[i], unit)
		}
	}
	for channel, columns := range p.channels {
		values := entry.Channels[channel]
		for i, column := range columns {
			// A touch screen reports 32-bit floats, which a workbook and its CSV round to different digits.
			values[i] = float64(float32(rows.Float(column)))
		}
	}
}
