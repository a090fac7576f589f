package metrics

// Counts are the four outcomes of a set of decisions. Genuine is the positive class.
type Counts struct {
	TrueAccepts  int `json:"true_accepts"`
	FalseRejects int `json:"false_rejects"`
	FalseAccepts int `json:"false_accepts"`
	TrueRejects  int `json:"true_rejects"`
}

// Ratio is NaN where both numbers are 0.
func Ratio(part, whole int) float64 { return float64(part) / float64(whole) }

// Plus adds two sets of decisions.
func (n Counts) Plus(m Counts) Counts {
	return Counts{n.TrueAccepts + m.TrueAccepts, n.FalseRejects + m.FalseRejects, n.FalseAccepts + m.FalseAccepts, n.TrueRejects + m.TrueRejects}
}

// Genuine counts those trials.
func (n Counts) Genuine() int { return n.TrueAccepts + n.FalseRejects }

// Impostor counts those trials.
func (n Counts) Impostor() int { return n.FalseAccepts + n.TrueRejects }

// FAR is the share of impostor trials that are accepted.
func (n Counts) FAR() float64 { return Ratio(n.FalseAccepts, n.Impostor()) }

// FRR is the share of genuine trials that are rejected.
func (n Counts) FRR() float64 { return Ratio(n.FalseRejects, n.Genuine()) }

func (n Counts) point() point { return point{n.FAR(), n.FRR()} }

// gap is FAR - FRR over a common denominator, so that draws are exact.
func (n Counts) gap() int { return n.FalseAccepts*n.Genuine() - n.FalseRejects*n.Impostor() }

// Classification holds the figures that machine-learning papers report.
type Classification struct {
	Accuracy, Precision, Recall, F1 float64
}

// Balanced weighs both classes the same, so that the number of impostor trials moves nothing.
func (n Counts) Balanced() Classification {
	return classify(1-n.FRR(), n.FRR(), n.FAR(), 1-n.FAR())
}

// Unweighted counts every trial once.
func (n Counts) Unweighted() Classification {
	return classify(float64(n.TrueAccepts), float64(n.FalseRejects), float64(n.FalseAccepts), float64(n.TrueRejects))
}

func classify(trueAccepts, falseRejects, falseAccepts, trueRejects float64) Classification {
	precision, recall := trueAccepts/(trueAccepts+falseAccepts), trueAccepts/(trueAccepts+falseRejects)
	f1 := 2 * precision * recall / (precision + recall)
	if precision == 0 && recall == 0 {
		f1 = 0
	}
	accuracy := (trueAccepts + trueRejects) / (trueAccepts + falseRejects + falseAccepts + trueRejects)
	return Classification{accuracy, precision, recall, f1}
}
