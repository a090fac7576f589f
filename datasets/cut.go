package datasets

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// minKeystrokes is the least that an attempt needs.
const minKeystrokes = 2

// maxOverlap is how many windows one keystroke may be in.
const maxOverlap = 100

// Cut says how a free-text recording becomes attempts. The zero value leaves it whole.
type Cut struct {
	// Keystrokes cuts it into pieces of this many.
	Keystrokes int
	// Window and Step slide a window over it.
	Window, Step time.Duration
}

// ParseCut reads "whole", a number of keystrokes, or WINDOW[/STEP] as in "5s/1s".
func ParseCut(text string) (Cut, error) {
	if text == "whole" {
		return Cut{}, nil
	}
	if n, err := strconv.Atoi(text); err == nil {
		if n < minKeystrokes || n > math.MaxInt32 {
			return Cut{}, fmt.Errorf("--cut %s: an attempt has from %d to %d keystrokes", text, minKeystrokes, math.MaxInt32)
		}
		return Cut{Keystrokes: n}, nil
	}
	windowText, stepText, hasStep := strings.Cut(text, "/")
	if !hasStep {
		stepText = windowText
	}
	window, windowErr := time.ParseDuration(windowText)
	step, stepErr := time.ParseDuration(stepText)
	switch {
	case windowErr != nil || stepErr != nil:
		return Cut{}, fmt.Errorf("--cut %q: write a number of keystrokes (50), a sliding window (5s/1s) or whole", text)
	case min(window, step) < time.Millisecond:
		return Cut{}, fmt.Errorf("--cut %s: the window and the step must be at least 1ms", text)
	case window/step > maxOverlap:
		return Cut{}, fmt.Errorf("--cut %s: the window may be at most %d steps long", text, maxOverlap)
	}
	return Cut{Window: window, Step: step}, nil
}

// String reverses ParseCut.
func (c Cut) String() string {
	switch {
	case c.Window > 0:
		return c.Window.String() + "/" + c.Step.String()
	case c.Keystrokes > 0:
		return strconv.Itoa(c.Keystrokes)
	}
	return "whole"
}

// Span is those of a recording's keystrokes From up to To that are released by End.
type Span struct {
	From, To int32
	End      int64
}

const noEnd = math.MaxInt64

// Indexes lists the keystrokes of k that are in the span.
func (s Span) Indexes(k Keystrokes) []int {
	indexes := make([]int, 0, s.To-s.From)
	for i := int(s.From); i < int(s.To); i++ {
		if k.Release[i] <= s.End {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Spans cuts a recording. Windows start every step from the first press, and hold the keystrokes
// that are pressed and released inside; empty ones are left out, and the last ones are short.
func (c Cut) Spans(k Keystrokes) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		if c.Window > 0 {
			c.windows(k, yield)
			return
		}
		size := c.Keystrokes
		if size == 0 {
			size = k.Len()
		}
		for from := 0; from+size <= k.Len(); from += size {
			if !yield(Span{int32(from), int32(from + size), noEnd}) {
				return
			}
		}
	}
}

func (c Cut) windows(k Keystrokes, yield func(Span) bool) {
	window, step := c.Window.Microseconds(), c.Step.Microseconds()
	for start := int64(0); start >= 0; start += step {
		from, _ := slices.BinarySearch(k.Press, start)
		if from == k.Len() {
			return
		}
		if idle := k.Press[from] - (start + window); idle >= 0 {
			start += idle / step * step
			continue
		}
		end := start + window
		to, _ := slices.BinarySearch(k.Press, end)
		for from < to && k.Release[from] > end {
			from++
		}
		for from < to && k.Release[to-1] > end {
			to--
		}
		if from < to && !yield(Span{int32(from), int32(to), end}) {
			return
		}
	}
}
