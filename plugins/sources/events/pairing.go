package events

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/keybench/keybench/datasets/keys"
)

// In microseconds.
const (
	// longestRepeatDelay is the longest that a system waits before it repeats a held key.
	longestRepeatDelay = 2_000_000
	// shortestRepeatDelay is the shortest.
	shortestRepeatDelay = 250_000
)

// maxHeld is more keys than anyone holds. Past it, the oldest has lost its up event.
const maxHeld = 64

type event struct {
	stroke
	physical  string
	direction direction
	// repeat is set where the logger itself says so.
	repeat bool
}

// stroke is a keystroke. An event has its time in press.
type stroke struct {
	key            *key
	press, release int64
	// number orders strokes with the same press.
	number   int
	channels []float64
}

type heldKey struct {
	stroke
	physical string
	// lastDown is the time of the latest down event, and lastNumber the count of presses by then.
	lastDown   int64
	lastNumber int
	// shiftMoved says that Shift went down or up while this key was held.
	shiftMoved bool
}

// tally counts what pairing met.
type tally struct{ repeats, loggedTwice, orphanUps, lostUps, unreleased, renamed int }

// pairer turns one recording's events, in time order, into keystrokes.
type pairer struct {
	held    []heldKey
	presses int
	// releasedFirst are the first few keys that came up before they went down, and reversed counts the first presses of those.
	releasedFirst []string
	reversed      int
}

// firstPresses is how many of a recording's show whether its downs and ups are swapped.
const firstPresses = 8

// isSwapped reports that the keys came up before they went down, as only the odd one does that was held when the log began.
func (p *pairer) isSwapped() bool {
	const fewestKeys = 3 // one stray up matches every press where keys are masked
	return len(p.releasedFirst) >= fewestKeys && p.reversed >= firstPresses/2 && 4*p.reversed >= 3*min(p.presses, firstPresses)
}

func (p *pairer) add(e event, done []stroke, count *tally) []stroke {
	if e.key.name == keys.Shift {
		for i := range p.held {
			p.held[i].shiftMoved = true
		}
	}
	if e.direction == down {
		p.press(e, count)
		return done
	}
	i := p.find(e)
	if i < 0 {
		if count.orphanUps++; len(p.releasedFirst) < 2*firstPresses && !slices.Contains(p.releasedFirst, e.physical) {
			p.releasedFirst = append(p.releasedFirst, e.physical)
		}
		return done
	}
	s := p.held[i].stroke
	if s.release = e.press; s.key != e.key {
		count.renamed++
	}
	p.held = slices.Delete(p.held, i, i+1)
	return append(done, s)
}

func (p *pairer) press(e event, count *tally) {
	i := slices.IndexFunc(p.held, func(h heldKey) bool { return h.physical == e.physical })
	switch {
	case i >= 0 && (e.repeat || p.isRepeat(p.held[i], e.press)):
		p.held[i].lastDown, p.held[i].lastNumber = e.press, p.presses
		count.repeats++
		return
	case e.repeat:
		count.repeats++
		return
	case i >= 0 || len(p.held) == maxHeld:
		i = max(i, 0)
		p.held = slices.Delete(p.held, i, i+1)
		count.lostUps++
	}
	if p.presses++; p.presses <= firstPresses && slices.Contains(p.releasedFirst, e.physical) {
		p.reversed++
	}
	e.number = p.presses
	p.held = append(p.held, heldKey{stroke: e.stroke, physical: e.physical, lastDown: e.press, lastNumber: p.presses})
}

// isRepeat tells a held key from one whose up event was lost. A key stops repeating once typing moves on.
func (p *pairer) isRepeat(h heldKey, now int64) bool {
	gap := now - h.lastDown
	movedOn := p.presses-h.lastNumber >= 2 && gap > shortestRepeatDelay && !keys.IsModifier(h.key.name)
	return gap <= longestRepeatDelay && !movedOn
}

// find returns the held key that an up event releases, or -1.
func (p *pairer) find(e event) int {
	if i := slices.IndexFunc(p.held, func(h heldKey) bool { return h.physical == e.physical }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(p.held, func(h heldKey) bool { return h.key.name == e.key.name }); i >= 0 {
		return i
	}
	// Other layouts than the US one pair other symbols on a key, such as 7 and /.
	found := -1
	for i, h := range p.held {
		if h.shiftMoved && isSymbol(h.key.name) && isSymbol(e.key.name) && e.press-h.lastDown <= longestRepeatDelay {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

func isSymbol(name string) bool {
	c, _ := utf8.DecodeRuneInString(name)
	return keys.Prints(name) && (c >= utf8.RuneSelf || !unicode.IsLetter(c))
}

func byTime(a, b event) int { return cmp.Compare(a.press, b.press) }

func byPress(a, b stroke) int {
	if a.press != b.press {
		return cmp.Compare(a.press, b.press)
	}
	return a.number - b.number
}

// ready sorts finished strokes and counts those that no held key precedes at the same instant,
// which it puts first. keybench orders such ties as it receives them.
func (p *pairer) ready(done []stroke) int {
	slices.SortFunc(done, byPress)
	tied := slices.IndexFunc(done, func(s stroke) bool {
		return slices.ContainsFunc(p.held, func(h heldKey) bool { return h.press == s.press })
	})
	if tied < 0 {
		return len(done)
	}
	return tied
}
