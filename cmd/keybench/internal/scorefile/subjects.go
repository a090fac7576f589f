package scorefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/protocols/trials"
)

// subject has a number only where an export gives one.
type subject struct {
	number int
	name   string
}

func parseSubject(spelling string) subject {
	id, numberText, _ := strings.Cut(spelling, string([]byte{numberMark}))
	number, err := strconv.Atoi(numberText)
	if err != nil {
		number = -1
	}
	return subject{number, table.Unescape(norm.NFC.String(id))}
}

func compareSubjects(a, b subject) int {
	return cmp.Or(cmp.Compare(a.number, b.number), datasets.CompareNatural(a.name, b.name))
}

// parts is how many groups of subjects have a threshold each: the folds, or with two models their halves.
func (t *Trials) parts() int {
	if t.TwoModels {
		return 2 * trials.Folds
	}
	return trials.Folds
}

// orderSubjects names the subjects. It returns the subject of each spelling, and each subject's number in the export, or -1.
func (f *bobFile) orderSubjects(t *Trials) (subjectOf []int32, numbers []int, _ error) {
	spelled, order := make([]subject, len(f.subjects.ends)), make([]int32, len(f.subjects.ends))
	for i := range int32(len(spelled)) {
		spelled[i], order[i] = parseSubject(f.subjects.at(i)), i
	}
	slices.SortFunc(order, func(a, b int32) int { return compareSubjects(spelled[a], spelled[b]) })
	subjectOf, previous := make([]int32, len(spelled)), subject{number: -2}
	for _, i := range order {
		if s := spelled[i]; s != previous {
			if s.number >= 0 && s.number == previous.number {
				return nil, nil, fmt.Errorf("subjects %q and %q both have the number %d", previous.name, s.name, s.number)
			}
			empty := int(t.addSubject(s.name, s.number, trials.Folds)) - len(numbers)
			numbers, previous = append(append(numbers, slices.Repeat([]int{-1}, empty)...), s.number), s
		}
		subjectOf[i] = int32(len(t.Subjects) - 1)
	}
	return subjectOf, numbers, nil
}

func (f *bobFile) noteClaims(t *Trials, subjectOf []int32) error {
	for spelling := range f.unenrolled {
		t.Unenrolled = append(t.Unenrolled, subjectOf[f.subjects.number([]byte(spelling))])
	}
	slices.Sort(t.Unenrolled)
	t.Unenrolled = slices.Compact(t.Unenrolled)
	parts := t.parts()
	known := make([]bool, parts)
	for spelling, threshold := range f.thresholds {
		if t.Thresholds == nil {
			t.Thresholds = slices.Repeat([]float64{threshold}, parts)
		}
		part := int(subjectOf[f.subjects.number([]byte(spelling))]) % parts
		if known[part] && t.Thresholds[part] != threshold {
			return errors.New("column " + thresholdColumn + " differs within a fold: remove it, or keep all of the export's subjects")
		}
		t.Thresholds[part], known[part] = threshold, true
	}
	return nil
}

// splitFolds numbers the subjects anew, so that each is in the half of its fold that its number in the export gives.
// It follows the fingerprint, which must be the same for one model and for two.
func (t *Trials) splitFolds(subjectOf []int32, numbers []int) {
	names, places := t.Subjects, make([]int32, len(numbers))
	t.Subjects = nil
	for subject, number := range numbers {
		if number >= 0 {
			places[subject] = t.addSubject(names[subject], number, t.parts())
		}
	}
	for _, subjects := range [][]int32{subjectOf, t.Claimed} {
		for i, subject := range subjects {
			subjects[i] = places[subject]
		}
	}
	for i, stream := range t.Streams {
		t.Streams[i].Claimed, t.Streams[i].Typist = places[stream.Claimed], places[stream.Typist]
	}
}

// addSubject leaves places empty until the next is in the same one of so many parts as number, unless that is -1.
func (t *Trials) addSubject(name string, number, parts int) int32 {
	for number >= 0 && number%parts != len(t.Subjects)%parts {
		t.Subjects = append(t.Subjects, "")
	}
	t.Subjects = append(t.Subjects, name)
	return int32(len(t.Subjects) - 1)
}
