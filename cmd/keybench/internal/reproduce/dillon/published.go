package dillon

import "slices"

// Inliers sets one of the paper's inlier shares, of session 2 inside session 1's boundary, beside the measured ones.
type Inliers struct {
	Subject   string  `json:"subject"`
	Keyboard  string  `json:"keyboard"`
	Published float64 `json:"published"`
	// AsPublished and Undistorted count inliers among the Windows of all datasets.
	AsPublished int `json:"as_published"`
	Undistorted int `json:"undistorted"`
	Windows     int `json:"windows"`
}

// printedInliers leaves out those for which the data has no subject, keyboard and sessions of the same names.
func printedInliers(trials []Trial) []Inliers {
	all := []Inliers{
		{Subject: "4", Keyboard: "laptop", Published: 0.7815},
		{Subject: "5", Keyboard: "laptop", Published: 0.7323},
		{Subject: "2", Keyboard: "mechanical", Published: 0.7404},
		{Subject: "5", Keyboard: "mechanical", Published: 0.8125},
	}
	for i := range all {
		row := &all[i]
		for _, t := range trials {
			find := func(session string) int {
				return slices.IndexFunc(t.Sessions, func(s Session) bool {
					return s.Subject == row.Subject && s.Keyboard == row.Keyboard && s.Session == session
				})
			}
			if first, second := find("1"), find("2"); 0 <= first && first < second {
				p := t.pair(first, second)
				row.AsPublished += p.AsPublished.Inliers[0]
				row.Undistorted += p.Undistorted.Inliers[0]
				row.Windows += t.Sessions[second].Windows
			}
		}
	}
	return slices.DeleteFunc(all, func(row Inliers) bool { return row.Windows == 0 })
}
