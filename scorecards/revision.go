package scorecards

import "errors"

// Revision counts the releases that added fields to this Schema.
const Revision = 1

// addedIn has the revision that brought each field which the first one lacked, named as in
// "results.folds.eer". To add a field, raise Revision and list it here: older runs then still verify.
var addedIn = map[string]int{}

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
