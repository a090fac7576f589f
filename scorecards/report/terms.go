package report

import "regexp"

// term is an abbreviation or a sign, spelled out.
type term struct{ Name, Meaning string }

var terms = []term{
	{"EER", "Equal error rate: the rate at the threshold where FAR and FRR are equal. Lower is better."},
	{"FAR", "False accept rate: the share of impostors' trials that are accepted."},
	{"FRR", "False reject rate: the share of genuine trials that are rejected. FRR@1% is the least with a FAR within 1%."},
	{"FMR", "False match rate: FAR over the trials that have a score."},
	{"FNMR", "False non-match rate: FRR over the trials that have a score."},
	{"FER", "Failure-to-enroll rate: the share of subjects who get no template."},
	{"FTA", "Failure-to-acquire rate: the share of genuine trials that get no score."},
	{"F1", "The harmonic mean of precision and recall, with both kinds of trial weighted alike."},
	{"AUC", "Area under the receiver operating characteristic: the chance that a genuine trial outscores an impostor's."},
	{"DET", "Detection error trade-off: FRR against FAR at every threshold."},
	{"EN-50133", "The European standard for access control, which asks for a FAR within 0.001% and an FRR within 1%."},
	{"SD", "Standard deviation."},
	{"SVM", "Support vector machine."},
	{"RBF", "Radial basis function."},
	{"SHA-256", "Secure hash algorithm, of 256 bits: it identifies a plugin's files."},
	{"n/a", "Not applicable, or not defined."},
	{"†", "A mark applies; see Methods."},
	{"(!)", "The method failed the audit, which checks that it scores each attempt on its own merits."},
}

// termsIn lists those that a page's text uses.
func termsIn(text string) (used []term) {
	for _, t := range terms {
		if regexp.MustCompile(regexp.QuoteMeta(t.Name) + `[^A-Za-z0-9]`).MatchString(text) {
			used = append(used, t)
		}
	}
	return used
}
