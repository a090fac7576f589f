package metrics

import (
	"math"
	"slices"

	"github.com/keybench/keybench/protocols/trials"
)

// Thresholds hold the one that each fold's templates use.
type Thresholds [trials.Folds]float64

// Thresholds chooses each fold's on the other fold's trials, so that none is chosen in hindsight.
func (r *Ranking) Thresholds() Thresholds {
	return Thresholds{r.Folds[1].Threshold(), r.Folds[0].Threshold()}
}

// Decide counts the decisions. It is not ok where a fold has scores but no threshold.
func (r *Ranking) Decide(thresholds Thresholds) (counts Counts, ok bool) {
	for fold, curve := range r.Folds {
		threshold := thresholds[fold]
		if math.IsNaN(threshold) && len(curve.Genuine.Scores)+len(curve.Impostor.Scores) > 0 {
			return Counts{}, false
		}
		counts = counts.Plus(curve.At(threshold))
	}
	return counts, true
}

// Logins counts the decisions on logins of k attempts in a row, of which one must be accepted.
// What is left over at the end of a stream is dropped.
func Logins(scored *trials.Scored, thresholds Thresholds, k int) Counts {
	var counts Counts
	for stream, scores := range scored.All() {
		threshold := thresholds[trials.Fold(stream.Claimed)]
		for ; len(scores) >= k; scores = scores[k:] {
			accepted := false
			for _, score := range scores[:k] {
				accepted = accepted || score >= threshold
			}
			counts.add(stream.Genuine(), accepted)
		}
	}
	return counts
}

// IndependentLogins is what FAR and FRR would become over k attempts if those were independent.
func IndependentLogins(far, frr float64, k int) (float64, float64) {
	return -math.Expm1(float64(k) * math.Log1p(-far)), math.Pow(frr, float64(k))
}

// Lockouts describes continuous authentication.
type Lockouts struct {
	// ImpostorKeystrokes is the median number until the first lock, among the impostors who get locked.
	ImpostorKeystrokes float64
	// NeverLocked is the share of impostors who do not.
	NeverLocked float64
	// OwnerLocks is the owners' locks per 10,000 keystrokes.
	OwnerLocks float64
}

// Lock follows each stream, which is locked after so many rejections in a row; the count then restarts.
func Lock(scored *trials.Scored, probes []trials.Probe, thresholds Thresholds, rejections int) Lockouts {
	var firstLocks []int
	var impostors, ownerLocks, ownerKeystrokes int
	for stream, scores := range scored.All() {
		threshold := thresholds[trials.Fold(stream.Claimed)]
		var keystrokes, inARow, locks int
		for i, score := range scores {
			keystrokes += int(probes[int(stream.Probe)+i].Keystrokes)
			if inARow++; score >= threshold {
				inARow = 0
			} else if inARow == rejections {
				if inARow, locks = 0, locks+1; !stream.Genuine() {
					firstLocks = append(firstLocks, keystrokes)
					break
				}
			}
		}
		if stream.Genuine() {
			ownerLocks, ownerKeystrokes = ownerLocks+locks, ownerKeystrokes+keystrokes
		} else {
			impostors++
		}
	}
	lockouts := Lockouts{math.NaN(), Ratio(impostors-len(firstLocks), impostors), Ratio(10_000*ownerLocks, ownerKeystrokes)}
	if n := len(firstLocks); n > 0 {
		slices.Sort(firstLocks)
		lockouts.ImpostorKeystrokes = Ratio(firstLocks[(n-1)/2]+firstLocks[n/2], 2)
	}
	return lockouts
}

// FailuresToAcquire is the share of genuine trials without a score, among the enrolled subjects.
func FailuresToAcquire(scored *trials.Scored) float64 {
	unenrolled := make(map[int32]bool, len(scored.Unenrolled))
	for _, subject := range scored.Unenrolled {
		unenrolled[subject] = true
	}
	var failed, total int
	for stream, scores := range scored.All() {
		if stream.Genuine() && !unenrolled[stream.Claimed] {
			total += len(scores)
			for _, score := range scores {
				if math.IsNaN(score) {
					failed++
				}
			}
		}
	}
	return Ratio(failed, total)
}
