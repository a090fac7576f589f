package datasets

import (
	"maps"
	"math"
	"slices"
)

// Profile describes a dataset without any of its text.
type Profile struct {
	Keyboards      []string `json:"keyboards"`
	Sessions       int      `json:"sessions"`
	Recordings     int      `json:"recordings"`
	Keystrokes     int      `json:"keystrokes"`
	Attempts       int      `json:"attempts"`
	FailedAttempts int      `json:"failed_attempts"`
	Text           string   `json:"text"`
	Cut            string   `json:"cut"`
	Channels       []string `json:"channels"`
	Features       []string `json:"features"`
}

// Profile counts what the dataset holds.
func (a *Attempts) Profile() Profile {
	p := Profile{
		Keyboards: a.Keyboards, Sessions: int(a.List[len(a.List)-1].Session) + 1, Recordings: len(a.Recordings),
		Keystrokes: a.CountKeystrokes(), Attempts: len(a.List), Text: a.Text, Cut: a.Cut.String(),
		Channels: append([]string{}, a.Channels...), Features: a.Features.Names,
	}
	for _, attempt := range a.List {
		if attempt.Failed {
			p.FailedAttempts++
		}
	}
	return p
}

// Timing gives percentiles of one kind of time over all keystrokes, in milliseconds.
type Timing struct {
	Name   string  `json:"name"`
	P1     float64 `json:"p1"`
	P10    float64 `json:"p10"`
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
	P99    float64 `json:"p99"`
}

// Timings describes holds, press-to-press times and flights.
func (d *Dataset) Timings() []Timing {
	var timings []Timing
	for _, s := range allSeries()[:3] {
		if h := d.timings(s); len(h) > 0 {
			quantile := h.quantiles()
			ms := func(share float64) float64 { return math.Round(quantile(share)) / 1000 }
			timings = append(timings, Timing{s.name, ms(0.01), ms(0.1), ms(0.5), ms(0.9), ms(0.99)})
		}
	}
	return timings
}

// histogram counts whole numbers, which takes far less room than listing them.
type histogram map[int64]int

func (d *Dataset) timings(s series) histogram {
	counts := histogram{}
	for i := range d.Recordings {
		k := &d.Recordings[i].Keystrokes
		for j, to := range k.at(s.to)[s.reach:] {
			counts[to-k.at(s.from)[j]]++
		}
	}
	return counts
}

// quantiles interpolate, so the median of an even count is the mean of the middle two.
func (h histogram) quantiles() func(share float64) float64 {
	values, total := slices.Sorted(maps.Keys(h)), 0
	upTo := make([]int, len(values))
	for i, value := range values {
		total += h[value]
		upTo[i] = total
	}
	at := func(rank float64) float64 {
		i, _ := slices.BinarySearch(upTo, min(int(rank)+1, total))
		return float64(values[i])
	}
	return func(share float64) float64 {
		rank, fraction := math.Modf(share * float64(total-1))
		return at(rank) + fraction*(at(rank+1)-at(rank))
	}
}

func (h histogram) median() float64 { return h.quantiles()(0.5) }
