// Package dillon repeats the experiment of Dillon and Arushi (arXiv:2505.05015), as published and
// without the two steps that distort it. docs/reproductions.md describes both.
package dillon

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/datasets/keys"
)

const (
	window, step = 5 * time.Second, time.Second
	// overlapping is how many of the following windows share time with one.
	overlapping     = int(window/step) - 1
	longestFlightMs = 3000

	// minWindows leaves something to test on after the split and its gap.
	minWindows = 20
	// The work grows with the square of the sessions, and the paper has 20 of about 300 windows.
	maxSessions, maxWindows = 100, 20_000
)

var featureNames = []string{"hold mean", "hold SD", "flight mean", "flight SD", "backspaces"}

// rows hold a row of features for each window, in time order.
type rows = [][]float64

// Session is one subject's typing on one keyboard in one sitting.
type Session struct {
	Subject  string `json:"subject"`
	Keyboard string `json:"keyboard"`
	Session  string `json:"session"`
	Windows  int    `json:"windows"`

	rows  rows
	plane plane
}

func (s Session) String() string {
	return fmt.Sprintf("subject %q, keyboard %q, session %q", s.Subject, s.Keyboard, s.Session)
}

func sessionsOf(d *datasets.Dataset) ([]Session, error) {
	var sessions []Session
	backspace := slices.Index(d.KeyNames, keys.Backspace)
	for i, r := range d.Recordings {
		if before := d.Recordings[max(i-1, 0)]; i == 0 || r.Subject != before.Subject || r.Keyboard != before.Keyboard || r.Session != before.Session {
			sessions = append(sessions, Session{Subject: r.Subject, Keyboard: r.Keyboard, Session: r.Session})
		}
		if len(sessions) > maxSessions {
			return nil, fmt.Errorf("the experiment compares every pair of sessions, so it takes at most %d in all; the data has more", maxSessions)
		}
		s := &sessions[len(sessions)-1]
		s.rows = appendWindows(s.rows, r.Keystrokes, backspace)
		s.Windows = len(s.rows)
	}
	found := map[Relation]bool{}
	for i, s := range sessions {
		if s.Windows < minWindows || s.Windows > maxWindows {
			return nil, fmt.Errorf("%v gives %d windows of %v, and the experiment needs %d to %d", s, s.Windows, window, minWindows, maxWindows)
		}
		var err error
		if sessions[i].plane, err = fitPlane(s.rows); err != nil {
			return nil, fmt.Errorf("%v: %w", s, err)
		}
		for _, other := range sessions[:i] {
			found[relate(s, other)] = true
		}
	}
	if !found[SameTypist] || !found[OtherTypist] {
		return nil, errors.New("the experiment needs two subjects on one keyboard, and a subject with two sessions on one keyboard")
	}
	return sessions, nil
}

// appendWindows differs from keybench's standard features, in that a window also gets the flight
// that leads to its first key.
func appendWindows(all rows, k datasets.Keystrokes, backspace int) rows {
	var holds, flights []float64
	for span := range (datasets.Cut{Window: window, Step: step}).Spans(k) {
		holds, flights = holds[:0], flights[:0]
		var backspaces float64
		for _, i := range span.Indexes(k) {
			holds = append(holds, float64(k.Hold(i))/1000)
			if i > 0 {
				flights = append(flights, float64(k.Flight(i-1))/1000)
			}
			if int(k.Keys[i]) == backspace {
				backspaces++
			}
		}
		if slices.ContainsFunc(flights, func(ms float64) bool { return ms > longestFlightMs }) {
			continue
		}
		holdMean, holdSD := meanAndSD(holds)
		flightMean, flightSD := meanAndSD(flights)
		all = append(all, []float64{holdMean, holdSD, flightMean, flightSD, 100 * backspaces / float64(len(holds))})
	}
	return all
}

func meanAndSD(values []float64) (mean, sd float64) {
	switch len(values) {
	case 0:
		return 0, 0
	case 1:
		return values[0], 0
	}
	return stat.PopMeanStdDev(values, nil)
}

func column(r rows, feature int) []float64 {
	values := make([]float64, len(r))
	for i, row := range r {
		values[i] = row[feature]
	}
	return values
}
