package likelihood

import (
	"slices"
	"strings"
)

// The factors that bear on a digraph's values. The last is the attempt in a person's profile, and
// the typist in everyone's. It is fitted so that it does not blur the others, and is then dropped.
const (
	firstKey = iota
	secondKey
	movement
	keyPair
	group
	factors
)

// digraph gives an ordered pair of keys its level under each factor but the group.
type digraph [group]int32

// vocabulary numbers digraphs as they are met. No score depends on which number one gets.
type vocabulary struct {
	keyNames []string
	numbers  map[[2]uint16]int32
	digraphs []digraph
}

func (v *vocabulary) number(first, second uint16) int32 {
	number, known := v.numbers[[2]uint16{first, second}]
	if !known {
		number = int32(len(v.digraphs))
		v.numbers[[2]uint16{first, second}] = number
		v.digraphs = append(v.digraphs, digraph{int32(first), int32(second), movementOf(v.keyNames[first], v.keyNames[second]), number})
	}
	return number
}

// sizes are the numbers of each factor's levels so far.
func (v *vocabulary) sizes() [group]int {
	return [group]int{firstKey: len(v.keyNames), secondKey: len(v.keyNames), movement: movements, keyPair: len(v.digraphs)}
}

// fingerKeys are the keys of each finger in touch typing on QWERTY, from left to right. On another
// layout the movements are partly wrong, which costs only what they would have added.
var fingerKeys = [...]string{"`1qaz", "2wsx", "3edc", "45rtfgvb", "67yuhjnm", "8ik,", "9ol.", "0p;/-=[]'\\"}

const fingersOfHand, thumb, noFinger = len(fingerKeys) / 2, len(fingerKeys), -1

func fingerOf(key string) int {
	if key == "space" {
		return thumb
	}
	return slices.IndexFunc(fingerKeys[:], func(keys string) bool { return len(key) == 1 && strings.Contains(keys, key) })
}

// The movements from one key to the next. Each of the last four is followed by that of the right hand.
const (
	// otherKeys is to or from a key that types no character, or is not on the layout.
	otherKeys = iota
	sameKey
	sameOtherKey
	sameFinger
	sameHand, otherHand, fromSpace, toSpace = 4, 6, 8, 10
	movements                               = 12
)

// movementOf sorts digraphs into a few kinds, so that those which a person has typed predict the rest.
func movementOf(first, second string) int32 {
	from, to := fingerOf(first), fingerOf(second)
	fromHand, toHand := int32(from/fingersOfHand), int32(to/fingersOfHand)
	switch {
	case first == second && (from == noFinger || from == thumb):
		return sameOtherKey
	case first == second:
		return sameKey
	case from == noFinger || to == noFinger:
		return otherKeys
	case from == thumb:
		return fromSpace + toHand
	case to == thumb:
		return toSpace + fromHand
	case from == to:
		return sameFinger
	case fromHand == toHand:
		return sameHand + fromHand
	}
	return otherHand + fromHand
}
