package datasets

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// meanings orders session labels that are dates or words.
type meanings struct {
	// study reads all the dataset's labels, once a subject needs it.
	study func() (dates []map[string]date, words bool)
	// last is the answer for the labels that were last asked about, since most subjects have the same.
	last struct {
		labels []string
		order  []int
		doubt  error
	}
}

func newMeanings(recordings []Recording, convention string) *meanings {
	return &meanings{study: sync.OnceValues(func() ([]map[string]date, bool) {
		distinct := map[string]bool{}
		runs(recordings, sameSession, func(session []Recording) { distinct[session[0].Session] = true })
		labels := slices.Collect(maps.Keys(distinct))
		// Among many random ids, a few spell a word by chance.
		const few = 100
		known := 0
		for _, label := range labels {
			if slices.ContainsFunc(wordsOf(label), word.hasMeaning) {
				known++
			}
		}
		return readDates(labels, convention), len(labels) <= few || 4*known >= len(labels)
	})}
}

// order returns the indexes of labels, which come in natural order, in the order of their meaning.
// Where that is in doubt, it also says why.
func (m *meanings) order(labels []string) (order []int, doubt error) {
	if !slices.ContainsFunc(labels, func(label string) bool {
		return len(label) == len("31012024") || isSixDigits(label) || strings.Trim(label, "0123456789") != ""
	}) {
		return indexesTo(len(labels)), nil
	}
	if !slices.Equal(labels, m.last.labels) {
		m.last.labels = labels
		m.last.order, m.last.doubt = m.find(labels)
	}
	return m.last.order, m.last.doubt
}

func (m *meanings) find(labels []string) (order []int, doubt error) {
	if order, ok := orderByValue(labels); ok {
		return order, nil
	}
	readings, words := m.study()
	readings = slices.DeleteFunc(slices.Clone(readings), func(dates map[string]date) bool {
		return !slices.ContainsFunc(labels, func(label string) bool { _, ok := dates[label]; return ok })
	})
	switch {
	case len(readings) == 0 && words:
		return orderByWords(labels, labels)
	case len(readings) == 0:
		return indexesTo(len(labels)), nil
	}
	for _, dates := range readings {
		other, otherDoubt := orderByDate(labels, dates)
		for i := range order {
			if order[i] != other[i] {
				return order, fmt.Errorf("the order of %q and %q depends on which number is the day: add dates=dmy or dates=mdy to the source if you know",
					labels[order[i]], labels[other[i]])
			}
		}
		order, doubt = other, cmp.Or(doubt, otherDoubt)
	}
	return order, doubt
}

// quantity is a number that natural order would misplace, such as -1, or a workbook's date and time. 1.10 may follow 1.9, also after a date.
var quantity = regexp.MustCompile(`^(-\d+(\.\d+)?|(\d{5}|\d{9,})\.\d+|\d+\.\d{5,})$`)

func orderByValue(labels []string) (order []int, ok bool) {
	values := make([]float64, len(labels))
	for i, label := range labels {
		var err error
		if values[i], err = strconv.ParseFloat(label, 64); err != nil {
			return nil, false
		}
	}
	order = indexesTo(len(labels))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	return order, slices.ContainsFunc(labels, quantity.MatchString)
}

// The kinds of word. Words of one kind have an order, and the opening and closing ones have one against any other.
const (
	opening = iota
	number
	phase
	timeOfDay
	weekday
	unknown
	closing
)

// vocabulary lists each kind's words in order. Those in one string are alike.
var vocabulary = map[int][]string{
	opening: {"practice warmup", "baseline initial enroll enrol enrollment enrolment reg register registration signup calibration"},
	number: {
		"zero", "first one erste première primera", "second two zweite deuxième segunda", "third three dritte troisième tercera",
		"fourth four vierte quatrième cuarta", "fifth five", "sixth six",
		"seventh seven", "eighth eight", "ninth nine", "tenth ten", "eleventh eleven", "twelfth twelve",
	},
	phase: {
		"pre before prior early earlier start begin beginning old vor vorher avant antes", "train trn training learn learning gallery ref reference template",
		"mid middle during val valid validation dev",
		"test tst testing probe query verify verification login eval evaluation auth authenticate authentication",
		"post after late later end new retest nach nachher après después", "followup delayed retention",
	},
	timeOfDay: {"morning am", "noon midday lunch", "afternoon pm", "evening", "night"},
	weekday: {
		"monday mon montag lundi lunes", "tuesday tue tues dienstag mardi martes", "wednesday wed mittwoch mercredi miércoles",
		"thursday thu thur thurs donnerstag jeudi jueves", "friday fri freitag vendredi viernes", "saturday sat samstag samedi sábado", "sunday sun sonntag dimanche domingo",
	},
	closing: {"final last"},
}

// word is a run of letters or digits in a label.
type word struct {
	kind, rank int
	text       string
}

func (w word) hasMeaning() bool { return w.kind != unknown && !isDigit(w.text[0]) }

var (
	wordPattern  = regexp.MustCompile(`\d+(?:st|nd|rd|th)?|\pL+`)
	innerCapital = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	prefixed     = regexp.MustCompile(`(^|\PL)(pre|post)(\pL{4})`)
	twelveHours  = regexp.MustCompile(`(\d\d?)((?::\d\d)+) ?([ap])m|^(\d\d?) ?([ap])m$`)
	compounds    = regexp.MustCompile(`(follow|warm|sign)[-_ ]up`)

	knownWords = sync.OnceValue(func() map[string]word {
		known := map[string]word{}
		for kind, ranks := range vocabulary {
			for rank, alike := range ranks {
				for text := range strings.FieldsSeq(alike) {
					known[text] = word{kind, rank, text}
				}
			}
		}
		return known
	})
)

func wordsOf(label string) (words []word) {
	label = strings.ToLower(innerCapital.ReplaceAllString(label, "$1 $2"))
	label = compounds.ReplaceAllString(prefixed.ReplaceAllString(label, "$1$2 $3"), "${1}up")
	label = twelveHours.ReplaceAllStringFunc(label, func(clock string) string {
		part := twelveHours.FindStringSubmatch(clock)
		hour, _ := strconv.Atoi(part[1] + part[4])
		if hour %= 12; part[3]+part[5] == "p" {
			hour += 12
		}
		return "at " + strconv.Itoa(hour) + part[2]
	})
	for _, text := range wordPattern.FindAllString(label, -1) {
		w, known := knownWords()[text]
		if rank, err := strconv.Atoi(strings.TrimRight(text, "stndrh")); err == nil {
			w = word{number, rank, text}
		} else if !known {
			w = word{unknown, 0, text}
		}
		words = append(words, w)
	}
	return words
}

// orderByWords orders texts by their first differing word. Errors name them by their labels.
func orderByWords(texts, labels []string) (order []int, doubt error) {
	order = indexesTo(len(texts))
	if i := slices.IndexFunc(texts, minutesOrMonths.MatchString); i >= 0 && slices.ContainsFunc(texts, duration.MatchString) {
		return order, fmt.Errorf("%q may be in minutes or in months", labels[i])
	}
	texts = inOneUnit(texts)
	words, shared := make([][]word, len(texts)), map[string]int{}
	for i, text := range texts {
		words[i] = wordsOf(text)
		for _, w := range slices.CompactFunc(slices.SortedFunc(slices.Values(words[i]), compareWords), func(a, b word) bool { return a == b }) {
			shared[w.text]++
		}
	}
	meaningful, numbered := false, true
	for i := range words {
		// A word that every label has, such as "test" in pre-test and post-test, says nothing.
		words[i] = slices.DeleteFunc(words[i], func(w word) bool { return shared[w.text] == len(texts) && w.kind != number })
		meaningful = meaningful || slices.ContainsFunc(words[i], word.hasMeaning) || twelveHours.MatchString(strings.ToLower(texts[i]))
		numbered = numbered && !slices.ContainsFunc(words[i], func(w word) bool { return w.kind != number })
	}
	if !meaningful {
		if numbered { // so that S3 follows s2
			texts = slices.Clone(texts)
			for i, text := range texts {
				texts[i] = strings.ToLower(text)
			}
		}
		slices.SortStableFunc(order, func(i, j int) int { return CompareNatural(texts[i], texts[j]) })
		return order, nil
	}
	slices.SortStableFunc(order, func(i, j int) int { return slices.CompareFunc(words[i], words[j], compareWords) })
	var days []int
	tested := -1
	for at, i := range order {
		// 1_test may come before or after 2_train.
		if tested >= 0 && hasWordLike("train", words[i]) {
			return order, fmt.Errorf("the labels do not say whether %q or %q came first", labels[tested], labels[i])
		} else if hasWordLike("test", words[i]) {
			tested = i
		}
		if at > 0 && !inCertainOrder(words[order[at-1]], words[i]) {
			return order, fmt.Errorf("the labels do not say whether %q or %q came first", labels[order[at-1]], labels[i])
		}
		if len(words[i]) > 0 && words[i][0].kind == weekday {
			days = append(days, words[i][0].rank)
		}
	}
	if len(days) == len(order) && mayWrap(days, 7) {
		return order, fmt.Errorf("%q may be in the week after %q", labels[order[0]], labels[order[len(order)-1]])
	}
	return order, nil
}

func hasWordLike(text string, words []word) bool {
	like := knownWords()[text]
	return slices.ContainsFunc(words, func(w word) bool { return w.kind == like.kind && w.rank == like.rank })
}

const hour, day = 60, 24 * 60

var (
	minutesIn = map[string]int{
		"minute": 1, "min": 1, "hour": hour, "hr": hour, "h": hour, "day": day, "d": day, "week": 7 * day, "wk": 7 * day, "w": 7 * day,
		"month": 30 * day, "mo": 30 * day, "year": 365 * day, "yr": 365 * day, "y": 365 * day,
	}
	// duration is a number and a unit, with no other number in the label. A unit of several letters may come first.
	duration = regexp.MustCompile(strings.ReplaceAll(`(?i)^(\D*?)(?:(\d{1,4})[-_ ]?(U|[hdwy])s?|(U)[-_ ]?(\d{1,4}))($|[^\pL\d]\D*$)`,
		"U", "minute|min|hour|hr|day|week|wk|month|mo|year|yr"))
	minutesOrMonths = regexp.MustCompile(`^\D*\d+m$`)
	// Beside a lettered label such as 1a, 1d and 1h are no durations.
	lettered = regexp.MustCompile(`(?i)\d[a-c]$`)
)

// inOneUnit respells day3, 1week and month1 as minutes, where the texts have several such units.
func inOneUnit(texts []string) []string {
	respelled, units := slices.Clone(texts), map[int]bool{}
	for i, text := range texts {
		if part := duration.FindStringSubmatch(strings.ToLower(text)); part != nil {
			count, _ := strconv.Atoi(part[2] + part[5])
			minutes := minutesIn[part[3]+part[4]]
			respelled[i], units[minutes] = part[1]+strconv.Itoa(count*minutes)+part[6], true
		}
	}
	if len(units) < 2 || slices.ContainsFunc(texts, lettered.MatchString) {
		return texts
	}
	return respelled
}

func compareWords(a, b word) int {
	return cmp.Or(a.kind-b.kind, cmp.Compare(a.rank, b.rank), strings.Compare(a.text, b.text))
}

// inCertainOrder judges two labels that compareWords has put in this order.
func inCertainOrder(before, after []word) bool {
	for i := range min(len(before), len(after)) {
		a, b := before[i], after[i]
		switch {
		case a == b:
			// morning1 and morning2 may have evening1 between them.
			if (a.kind == timeOfDay || a.kind == weekday) && i == 0 && len(before) > 1 && before[1].kind == number {
				return false
			}
		case a.kind != b.kind:
			return a.kind == opening && (b.kind != phase || b.rank > 0) || b.kind == closing || !a.hasMeaning() && !b.hasMeaning()
		default:
			return a.rank != b.rank || a.kind == unknown
		}
	}
	return true
}
