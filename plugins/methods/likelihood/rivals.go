package likelihood

import "gonum.org/v1/gonum/mat"

const (
	// rivalTypists and rivalRows are the most typists and attempts of the background that serve as rivals.
	rivalTypists, rivalRows = 32, 64
	// leadWeight is the part in the score of the subject's lead over the typists, and offsetWeight that of
	// the subject's mean log ratio on the attempts.
	leadWeight, offsetWeight = 0.25, 0.8
)

// rivals even out a password's log ratios. One density for everyone makes those too high for an
// unusual attempt, and for an unusual subject.
type rivals struct {
	typists []*density
	rows    [][]float64
	// logDensities are everyone's, at the rows.
	logDensities []float64
}

// newRivals gives each typist's centers the usual spreads and correlations.
func newRivals(everyone *density, rows, centers [][]float64, spreads []float64, correlations *mat.SymDense) (*rivals, error) {
	r := &rivals{rows: thin(rows, rivalRows)}
	for _, row := range r.rows {
		r.logDensities = append(r.logDensities, everyone.logAt(row))
	}
	for _, own := range thin(centers, rivalTypists) {
		marginals := make([]student, len(own))
		for j := range own {
			marginals[j] = student{own[j], spreads[j]}
		}
		typist, err := newDensity(marginals, correlations)
		if err != nil {
			return nil, err
		}
		r.typists = append(r.typists, typist)
	}
	return r, nil
}

// at is the log ratio to beat at a row, where everyone's log density is given.
func (r *rivals) at(row []float64, logDensity float64) student {
	ratios := make([]float64, len(r.typists))
	for i, typist := range r.typists {
		ratios[i] = typist.logRatio(row, logDensity)
	}
	return toBeat(ratios, leadWeight)
}

// offset joins each of a subject's scores. It is low for one who is far from other people.
func (r *rivals) offset(subject *density) float64 {
	sum := 0.0
	for i, row := range r.rows {
		sum += subject.logRatio(row, r.logDensities[i])
	}
	return offsetWeight * sum / float64(len(r.rows))
}
