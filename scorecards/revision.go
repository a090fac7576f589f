package scorecards

import (
	"errors"
	"maps"
	"slices"
)

// addedIn has the revision that brought each field which the first one lacked, named as in
// "results.folds.eer". List a new field here, under a revision above the released one: older runs then still verify.
var addedIn = withMetrics(map[string]int{
	"methods.self_reported": 2,
	"methods.distances":     2,
	"results.by_subject":    2,
})

// Revision counts the releases that added fields.
var Revision = slices.Max(slices.Collect(maps.Values(addedIn)))

func withMetrics(fields map[string]int) map[string]int {
	for _, m := range Metrics {
		if m.since > 0 {
			fields["results."+m.Name] = m.since
		}
	}
	return fields
}

// AddedAfter lists the fields that a scorecard of this revision does not have.
func AddedAfter(revision int) []string {
	var fields []string
	for field, since := range addedIn {
		if since > revision {
			fields = append(fields, field)
		}
	}
	return fields
}

// ErrNewer says that a later release wrote the file.
var ErrNewer = errors.New("upgrade keybench")
