package dillon

import (
	"fmt"
	"math"
	"slices"
)

// mostly is the share of pairs on which a claim must be right. The paper sets none, so this is
// halfway between chance and certainty.
const mostly = 0.75

// narrow is the margin under which another seed could turn a finding round.
const narrow = 0.05

// Conclusion is one of the paper's, set against the measurements.
type Conclusion struct {
	Claim       string  `json:"claim"`
	AsPublished Finding `json:"as_published"`
	Undistorted Finding `json:"undistorted"`
	Verdict     string  `json:"verdict"`
}

// Finding is whether a claim holds under one design, and the figures that decide it.
type Finding struct {
	Holds bool `json:"holds"`
	// Margin is how far the deciding share of pairs is above what the claim needs.
	Margin   float64 `json:"margin"`
	Evidence string  `json:"evidence"`
}

func finding(margin float64, format string, args ...any) Finding {
	return Finding{Holds: margin > 0, Margin: margin, Evidence: fmt.Sprintf(format, args...)}
}

type claim struct {
	text string
	// needs is a relation that the data must hold for the claim to be tested.
	needs Relation
	test  func(Summary) Finding
}

func claims() []claim {
	return []claim{
		{"On one keyboard, two typists' features differ significantly.", OtherTypist, featuresDiffer},
		{"On one keyboard, a forest accuracy over 0.70 tells two typists from one.", OtherTypist, ruleWorks},
		{"To the forest, a typist on another keyboard is someone else.", SameTypistElsewhere, keyboardMatters},
		{"The one-class SVM cannot tell typists apart.", OtherTypist, svmFails},
		{"The forest tells typists apart better than the one-class SVM.", OtherTypist, forestWins},
	}
}

func conclude(published, undistorted Summary) []Conclusion {
	var all []Conclusion
	for _, claim := range claims() {
		c := Conclusion{Claim: claim.text, Verdict: "cannot be tested on this data"}
		if _, testable := published.group(claim.needs); testable {
			c.AsPublished, c.Undistorted = claim.test(published), claim.test(undistorted)
			c.Verdict = verdict(c.AsPublished.Holds, c.Undistorted.Holds)
			if math.Abs(c.Undistorted.Margin) < narrow {
				c.Verdict += ", by a narrow margin"
			}
		}
		all = append(all, c)
	}
	return all
}

func verdict(published, undistorted bool) string {
	switch {
	case published && undistorted:
		return "survives"
	case published:
		return "does not survive"
	case undistorted:
		return "holds only without the distortions"
	}
	return "holds in neither experiment"
}

func wholePercent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func featuresDiffer(s Summary) Finding {
	same, _ := s.group(SameTypist)
	other, _ := s.group(OtherTypist)
	best := slices.Index(other.Significant, slices.Max(other.Significant))
	return finding(other.Significant[best]-mostly, "%s differs in %s of two typists' pairs, and in %s of one typist's",
		featureNames[best], wholePercent(other.Significant[best]), wholePercent(same.Significant[best]))
}

func ruleWorks(s Summary) Finding {
	same, _ := s.group(SameTypist)
	other, _ := s.group(OtherTypist)
	return finding(min(other.CalledDifferent, 1-same.CalledDifferent)-mostly,
		"right on %s of two typists' pairs, and on %s of one typist's",
		wholePercent(other.CalledDifferent), wholePercent(1-same.CalledDifferent))
}

func keyboardMatters(s Summary) Finding {
	moved, _ := s.group(SameTypistElsewhere)
	return finding(moved.CalledDifferent-mostly, "called different in %s of pairs", wholePercent(moved.CalledDifferent))
}

func svmFails(s Summary) Finding {
	same, _ := s.group(SameTypist)
	other, _ := s.group(OtherTypist)
	return finding(mostly-(1-s.SVMEER), "%s inliers for the typist and %s for others; EER over pairs %s",
		wholePercent(same.Inliers), wholePercent(other.Inliers), wholePercent(s.SVMEER))
}

func forestWins(s Summary) Finding {
	return finding(s.SVMEER-s.ForestEER, "EER over pairs %s against %s", wholePercent(s.ForestEER), wholePercent(s.SVMEER))
}
