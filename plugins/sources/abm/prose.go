package abm

import (
	_ "embed" // for the word list
	"math/rand/v2"
	"strings"
	"sync"
)

// wordList holds common English words, roughly the commonest first.
//
//go:embed words.txt
var wordList string

// A language gives text in which key pairs recur as they do in English, which letters drawn one by one do not.
type language struct {
	words [][]key
	// bag holds each index into words as often as the word is used.
	bag []uint16
	// pairs counts the letter pairs in the whole bag.
	pairs [letters][letters]int
}

var english = sync.OnceValue(func() *language {
	l := &language{}
	for rank, word := range strings.Fields(wordList) {
		// Zipf's law, with a floor that lets the rarer words stand for all that are not listed.
		uses := max(600/(rank+3), 6)
		script := make([]key, len(word))
		for i, r := range word {
			if script[i] = keyOf(r); i > 0 {
				l.pairs[script[i-1].slot][script[i].slot] += uses
			}
		}
		l.words = append(l.words, script)
		for range uses {
			l.bag = append(l.bag, uint16(rank))
		}
	}
	return l
})

var comma, period = keyOf(','), keyOf('.')

// compose appends sentences until script has n keys. A typist errs before errorRate of the letters.
func (l *language) compose(script []key, n int, errorRate float64, random *rand.Rand) []key {
	for capital := true; len(script) < n; {
		if capital {
			script = append(script, shift)
		}
		word := l.words[l.bag[random.IntN(len(l.bag))]]
		for i, k := range word {
			if random.Float64() < errorRate {
				script = appendMistake(script, word[i+1:], random)
			}
			script = append(script, k)
		}
		u := random.Float64()
		switch {
		case u < 0.1:
			script = append(script, period)
		case u > 0.92:
			script = append(script, comma)
		}
		script = append(script, space)
		capital = u < 0.1
	}
	return script
}

// appendMistake types a wrong letter, goes on with the word until it is noticed, and erases all that.
func appendMistake(script, rest []key, random *rand.Rand) []key {
	const overlooked = 0.46
	script = append(script, randomLetter(random))
	wrong := 1
	for ; random.Float64() < overlooked; wrong++ {
		if wrong <= len(rest) {
			script = append(script, rest[wrong-1])
		} else {
			script = append(script, randomLetter(random))
		}
	}
	for range wrong {
		script = append(script, backspace)
	}
	return script
}
