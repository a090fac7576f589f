package scorecards

import "github.com/keybench/keybench/scorecards/metrics"

// Status says whether a result has figures.
type Status string

// A result is Failed where the plugin crashed, hung or answered wrongly.
const (
	OK            Status = "ok"
	NotApplicable Status = "not-applicable"
	Failed        Status = "failed"
)

// AuditStatus is the outcome of checking that a method scores each attempt on its own merits.
type AuditStatus string

// Built-in methods are not audited.
const (
	AuditPassed AuditStatus = "passed"
	AuditFailed AuditStatus = "failed"
	AuditNotRun AuditStatus = "not-run"
)

// Case is what results of different methods and runs are matched on, besides the label.
type Case struct {
	Protocol       string `json:"protocol"`
	EnrollKeyboard string `json:"enroll_keyboard"`
	ProbeKeyboard  string `json:"probe_keyboard"`
	Variant        string `json:"variant"`
}

// Result is one method in one case. Rates are fractions.
type Result struct {
	Method string `json:"method"`
	Case
	Status      Status      `json:"status"`
	Reason      string      `json:"reason"`
	Warnings    []string    `json:"warnings"`
	Audit       AuditStatus `json:"audit"`
	AuditReason string      `json:"audit_reason,omitempty"`
	// Deterministic says that the method was seen to draw no random numbers, so that its seed changes nothing.
	Deterministic bool `json:"deterministic,omitempty"`
	// NoDraws says less: it used no generator that it was given, but may have read the run's seed.
	NoDraws bool `json:"no_draws,omitempty"`
	Figures
}

// Figures are all undefined or nil unless the result is OK.
type Figures struct {
	// Models is 2 where each fold has its own. Then the figures that need no threshold are the mean of the folds'.
	Models         int         `json:"models,omitempty"`
	EERInterval    *[2]float64 `json:"eer_interval"`
	Trials         *Trials     `json:"trials"`
	EER            Figure      `json:"eer"`
	SubjectEERMean Figure      `json:"subject_eer_mean"`
	SubjectEERSD   Figure      `json:"subject_eer_sd"`
	FAR            Figure      `json:"far"`
	FRR            Figure      `json:"frr"`
	Classification
	FER      Figure    `json:"fer"`
	FTA      Figure    `json:"fta"`
	EN50133  *EN50133  `json:"en50133"`
	FRRAtFAR *FRRAtFAR `json:"frr_at_far"`
	AUC      Figure    `json:"auc"`
	// FMR and FNMR are FAR and FRR over the trials that have a score.
	FMR        Figure          `json:"fmr"`
	FNMR       Figure          `json:"fnmr"`
	Counts     *metrics.Counts `json:"counts"`
	Unweighted *Classification `json:"unweighted"`
	Folds      []Fold          `json:"folds,omitempty"`
	// Keystrokes is the typing that the protocol asks of a subject.
	Keystrokes    *Keystrokes  `json:"keystrokes,omitempty"`
	WorstSubjects []SubjectEER `json:"worst_subjects,omitempty"`
	Attempts      []Login      `json:"attempts,omitempty"`
	Importances   []Importance `json:"importances,omitempty"`
	// Unresolved names the metrics at a FAR that the impostor trials are too few to show.
	Unresolved []string `json:"unresolved,omitempty"`
	// BySubject is nil in schema 1, without subject ids and without an EER.
	BySubject *BySubject `json:"by_subject,omitempty"`
	// More has the other [Metrics] by name.
	More map[string]Figure `json:"-"`
}

// Trials counts the failed ones too.
type Trials struct {
	Genuine  int `json:"genuine"`
	Impostor int `json:"impostor"`
}

// Classification has genuine as the positive class.
type Classification struct {
	Accuracy  Figure `json:"accuracy"`
	Precision Figure `json:"precision"`
	Recall    Figure `json:"recall"`
	F1        Figure `json:"f1"`
}

// EN50133 is the verdict on the limits of that standard.
type EN50133 struct {
	Verdict       metrics.Verdict `json:"verdict"`
	FRRAtFARLimit Figure          `json:"frr_at_far_limit"`
	// Threshold is one at which the limits are met. Two models have Thresholds instead, one for each.
	Threshold  Figure   `json:"threshold"`
	Thresholds []Figure `json:"thresholds,omitempty"`
	// Pairs and Subjects are the independent observations behind FAR and FRR.
	Pairs    int `json:"pairs"`
	Subjects int `json:"subjects"`
	// Needed says, for an unproven result, what would prove it.
	Needed string `json:"needed,omitempty"`
}

// FRRAtFAR is the least FRR with FAR within 1 %, 0.1 % and 0.01 %.
type FRRAtFAR struct {
	OneIn100   Figure `json:"0.01"`
	OneIn1000  Figure `json:"0.001"`
	OneIn10000 Figure `json:"0.0001"`
}

// Fold is the figures of one fold's templates.
type Fold struct {
	Fold string `json:"fold"`
	// Threshold is the one that these templates use. A fold with its own model has Thresholds instead, which its subjects take in turn.
	Threshold      Figure   `json:"threshold"`
	Thresholds     []Figure `json:"thresholds,omitempty"`
	EER            Figure   `json:"eer"`
	SubjectEERMean Figure   `json:"subject_eer_mean"`
}

// Used lists those of the fold's thresholds that are defined.
func (f Fold) Used() (thresholds []float64) {
	for _, threshold := range append([]Figure{f.Threshold}, f.Thresholds...) {
		if threshold.Defined() {
			thresholds = append(thresholds, threshold.Float())
		}
	}
	return thresholds
}

// Keystrokes are medians.
type Keystrokes struct {
	Enroll int `json:"enroll"`
	Probe  int `json:"probe"`
}

// SubjectEER is the EER of one subject's template.
type SubjectEER struct {
	Subject string  `json:"subject"`
	EER     float64 `json:"eer"`
}

// Login gives the rates when K attempts are allowed, measured and as independent attempts would give them.
type Login struct {
	K          int    `json:"k"`
	FAR        Figure `json:"far"`
	FRR        Figure `json:"frr"`
	FARFormula Figure `json:"far_formula"`
	FRRFormula Figure `json:"frr_formula"`
}

// Importance is a feature's mean weight over the templates.
type Importance struct {
	Feature    string  `json:"feature"`
	Importance float64 `json:"importance"`
}
