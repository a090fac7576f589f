package abm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/keybench/keybench/datasets/keys"
)

// A slot indexes the tables of habits. The letters come first; all other characters share the last ten.
type slot uint8

const (
	letters       = 26
	spaceSlot     = letters
	backspaceSlot = letters + 1
	shiftSlot     = letters + 2
	symbolSlot    = letters + 3
	slots         = symbolSlot + 10
)

type key struct {
	name string
	slot slot
}

var (
	space     = key{"space", spaceSlot}
	backspace = key{keys.Backspace, backspaceSlot}
	shift     = key{"shift", shiftSlot}
)

const alphabet = "abcdefghijklmnopqrstuvwxyz"

func letter(s slot) key { return key{alphabet[s : s+1], s} }

func keyOf(r rune) key {
	switch {
	case r == ' ':
		return space
	case 'a' <= r && r <= 'z':
		return letter(slot(r - 'a'))
	}
	return key{string(r), symbolSlot + slot(r%10)}
}

const maxPassword = 256

// spellPassword gives the keys that type text, with shift before each capital.
func spellPassword(text string) ([]key, error) {
	if n := utf8.RuneCountInString(text); n < 2 || n > maxPassword {
		return nil, fmt.Errorf("must have 2 to %d characters, not %d", maxPassword, n)
	}
	var script []key
	for _, r := range text {
		if !unicode.IsPrint(r) {
			return nil, fmt.Errorf("holds a character that no key prints, after %d keys", len(script))
		}
		if unicode.IsUpper(r) {
			script = append(script, shift)
		}
		script = append(script, keyOf(unicode.ToLower(r)))
	}
	return script, nil
}

type hand int

const (
	neitherHand hand = iota
	leftHand
	rightHand
)

func (s slot) hand() hand {
	switch {
	case s >= letters:
		return neitherHand
	case strings.Contains("yuiophjklnm", letter(s).name):
		return rightHand
	}
	return leftHand
}

// position is in key widths on QWERTY. The paper places only letters and space.
func (s slot) position() (x, y float64) {
	switch {
	case s == spaceSlot:
		return 7, 3
	case s == backspaceSlot:
		return 13.5, -1
	case s == shiftSlot:
		return 1, 2
	case s >= symbolSlot:
		return float64(s-symbolSlot) + 1, -1
	}
	const rowLength = 10
	at := strings.Index("qwertyuiop"+"asdfghjkl;"+"zxcvbnm", letter(s).name)
	return [...]float64{1.5, 1.75, 2.25}[at/rowLength] + float64(at%rowLength), float64(at / rowLength)
}

// A move is what the layout says of going from one key to another.
type move struct {
	distance float64
	// hand is the one that types both keys, if one does.
	hand      hand
	practised bool
}

var moves = sync.OnceValue(func() *[slots][slots]move {
	var table [slots][slots]move
	for from := range slot(slots) {
		x0, y0 := from.position()
		for to := range slot(slots) {
			x1, y1 := to.position()
			table[from][to].distance = math.Hypot(x1-x0, y1-y0)
			if from.hand() == to.hand() {
				table[from][to].hand = to.hand()
			}
		}
		table[from][from].distance = 0.2
	}
	for pair := range strings.FieldsSeq("th he in er an re es on st nt en at ed nd to ll ss ee") {
		a, b := pair[0]-'a', pair[1]-'a'
		table[a][b].practised, table[b][a].practised = true, true
	}
	return &table
})

// handFactor scales the time of a move for a typist with this dominant hand.
func (m move) handFactor(dominant hand) float64 {
	switch m.hand {
	case neitherHand:
		return 1
	case dominant:
		return 0.9
	}
	return 1.05
}

// letterBag holds each letter as often as English has it in 10,000.
var letterBag = sync.OnceValue(func() []slot {
	var bag []slot
	for s, count := range [letters]int{
		817, 149, 278, 425, 1270, 223, 202, 609, 697, 15, 77, 403, 241,
		675, 751, 193, 10, 599, 633, 906, 276, 98, 236, 15, 197, 7,
	} {
		for range count {
			bag = append(bag, slot(s))
		}
	}
	return bag
})

func randomLetter(random *rand.Rand) key {
	bag := letterBag()
	return letter(bag[random.IntN(len(bag))])
}
