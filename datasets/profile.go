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
		Attempts: len(a.List), Text: a.Text, Cut: a.Cut.String(),
		Channels: append([]string{}, a.Channels...), Features: a.Features.Names,
	}
	for i := range a.Recordings {
		p.Keystrokes += a.Recordings[i].Len()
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
			timings = append(timings, Timing{s.name, h.percentile(0.01), h.percentile(0.1), h.percentile(0.5), h.percentile(0.9), h.percentile(0.99)})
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

// percentile is the quantile of microseconds in milliseconds.
func (h histogram) percentile(share float64) float64 { return math.Round(h.quantile(share)) / 1000 }

// quantile interpolates, so the median of an even count is the mean of the middle two.
func (h histogram) quantile(share float64) float64 {
	values, total := slices.Sorted(maps.Keys(h)), 0
	for _, count := range h {
		total += count
	}
	at := func(rank float64) float64 {
		for _, value := range values {
			if rank -= float64(h[value]); rank < 0 {
				return float64(value)
			}
		}
		return float64(values[len(values)-1])
	}
	rank, fraction := math.Modf(share * float64(total-1))
	return at(rank) + fraction*(at(rank+1)-at(rank))
}
