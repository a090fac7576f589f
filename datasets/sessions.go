package datasets

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// earliestCalendarTime, twenty years in microseconds, is more than a clock shows that counts from a
// recording's or a computer's start.
const earliestCalendarTime = 20 * 365 * 24 * 3600 * 1_000_000

// What can order sessions.
const (
	byTime    = "time"
	byMeaning = "the meaning of their labels"
	byName    = "the natural order of their labels"
)

// SessionOrder says how sessions were ordered, with one subject's labels as they came, in that order.
// That subject is the first whose order is not the natural one, if there is one.
type SessionOrder struct {
	By       string   `json:"by"`
	Subject  string   `json:"subject"`
	Sessions []string `json:"sessions"`
}

// orderSessions puts each subject's sessions in the order of their calendar times or, failing that,
// of what their labels mean. It returns what moved them, by subject and keyboard.
func (d *Dataset) orderSessions(options LabelOptions, alwaysByTime bool) (moved map[[2]string]string, err error) {
	meanings := newMeanings(d.Recordings, options.Dates)
	moved = map[[2]string]string{}
	runs(d.Recordings, sameKeyboard, func(own []Recording) {
		if err != nil || sameSession(&own[0], &own[len(own)-1]) && !alwaysByTime {
			return
		}
		sessions := sessionsOf(own)
		labels := make([]string, len(sessions))
		for i, session := range sessions {
			labels[i] = session[0].Session
		}
		order, by := indexesTo(len(labels)), byName
		if alwaysByTime {
			order, by = orderByStart(sessions), byTime
		} else if options.Order != "name" {
			if order, by, err = chooseOrder(sessions, labels, meanings); err != nil {
				return
			}
		}
		isMoved := !slices.IsSorted(order)
		if len(labels) > 1 && (d.SessionOrder == nil || isMoved && len(moved) == 0) {
			d.SessionOrder = &SessionOrder{By: by, Subject: own[0].Subject, Sessions: pick(labels, order)}
		}
		if isMoved {
			moved[[2]string{own[0].Subject, own[0].Keyboard}] = by
		}
		if alwaysByTime {
			renumber(own, pick(sessions, order), sessionOf)
		} else if isMoved {
			copy(own, slices.Concat(pick(sessions, order)...))
		}
	})
	return moved, err
}

// numberMovedSessions numbers sessions anew where their labels are not in natural order, so that an
// export keeps the order. It follows the dropping of repeats: a copy that is gone changes no label.
func (d *Dataset) numberMovedSessions(moved map[[2]string]string) {
	count := map[string]int{}
	runs(d.Recordings, sameKeyboard, func(own []Recording) {
		by, isMoved := moved[[2]string{own[0].Subject, own[0].Keyboard}]
		if isMoved && !slices.IsSortedFunc(own, compareLabels) {
			sessions := sessionsOf(own)
			renumber(own, sessions, sessionOf)
			count[by] += len(sessions)
		}
	})
	d.AddNote("sessions ordered by time, against the natural order of their labels", count[byTime], false)
	d.AddNote("sessions ordered by the meaning of their labels", count[byMeaning], false)
}

func sessionOf(r *Recording) *string { return &r.Session }

func sessionsOf(own []Recording) (sessions [][]Recording) {
	runs(own, sameSession, func(session []Recording) { sessions = append(sessions, session) })
	return sessions
}

func chooseOrder(sessions [][]Recording, labels []string, meanings *meanings) (order []int, by string, _ error) {
	order, doubt := meanings.order(labels)
	if timed, ok := orderByCalendar(sessions, order); ok {
		return timed, byTime, nil
	}
	if doubt != nil {
		return nil, "", fmt.Errorf("subject %q has no calendar times that order its sessions, and %w. Number the sessions or write them "+
			"as 2024-01-31, or add order=name to the source for their natural order", sessions[0][0].Subject, doubt)
	}
	if slices.IsSorted(order) {
		return order, byName, nil
	}
	return order, byMeaning, nil
}

// orderByCalendar leaves sessions at the same times, which are copies, as byLabel has them. It fails if
// others overlap, as they do where each clock starts at one fixed date. A session counts as the middle
// half of its recordings, so that a stray one does not move it.
func orderByCalendar(sessions [][]Recording, byLabel []int) ([]int, bool) {
	spans := make([][2]int64, len(sessions))
	for i, session := range sessions {
		starts, ends := make([]int64, len(session)), make([]int64, len(session))
		for j, r := range session {
			starts[j], ends[j] = r.Press[0], r.Press[r.Len()-1]
		}
		slices.Sort(starts)
		slices.Sort(ends)
		quarter := len(session) / 4
		if spans[i] = [2]int64{starts[quarter], ends[len(ends)-1-quarter]}; spans[i][0] < earliestCalendarTime {
			return nil, false
		}
	}
	order := slices.Clone(byLabel)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(spans[i][0], spans[j][0]) })
	for i := 1; i < len(order); i++ {
		if before, after := spans[order[i-1]], spans[order[i]]; after != before && after[0] <= before[1] {
			return nil, false
		}
	}
	return order, true
}

// indexesTo returns 0, 1, ... n-1.
func indexesTo(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

func orderByStart(parts [][]Recording) []int {
	starts := make([]int64, len(parts))
	for i, part := range parts {
		starts[i] = slices.MinFunc(part, func(a, b Recording) int { return cmp.Compare(a.Press[0], b.Press[0]) }).Press[0]
	}
	order := indexesTo(len(parts))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(starts[i], starts[j]) })
	return order
}

// orderSamplesByTime is for sample labels that carry no order.
func (d *Dataset) orderSamplesByTime() {
	runs(d.Recordings, sameSession, func(session []Recording) {
		samples := slices.Collect(slices.Chunk(session, 1))
		renumber(session, pick(samples, orderByStart(samples)), func(r *Recording) *string { return &r.Sample })
	})
}

// renumber rewrites recordings as these parts of them, labelled 1, 2, 3... A single part with no label gets none.
func renumber(recordings []Recording, parts [][]Recording, label func(*Recording) *string) {
	for number, part := range parts {
		for i := range part {
			if text := label(&part[i]); *text != "" || len(parts) > 1 {
				*text = strconv.Itoa(number + 1)
			}
		}
	}
	copy(recordings, slices.Concat(parts...))
}
