package scorecards

import (
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Assessment files one method's figures on one keyboard under the requirements of the evaluation
// scheme. A nil requirement is not measured. Two are absent: economic feasibility rests on
// timings (see Cost), and acceptability on asking people.
type Assessment struct {
	Method             string              `json:"method"`
	Keyboard           string              `json:"keyboard"`
	Universality       *Universality       `json:"universality"`
	Uniqueness         *Uniqueness         `json:"uniqueness"`
	Circumvention      *Circumvention      `json:"circumvention"`
	Permanence         *Permanence         `json:"permanence"`
	Measurability      *Measurability      `json:"measurability"`
	Security           *Security           `json:"security"`
	UserFriendliness   *UserFriendliness   `json:"user_friendliness"`
	DeviceIndependence *DeviceIndependence `json:"device_independence"`
}

// Universality is whether everyone can use the method.
type Universality struct {
	FER Figure `json:"fer"`
	FTA Figure `json:"fta"`
}

// Uniqueness is how well the method tells people apart.
type Uniqueness struct {
	EER           Figure       `json:"eer"`
	WorstSubjects []SubjectEER `json:"worst_subjects"`
}

// Circumvention is the FAR at each effort of imitation.
type Circumvention struct {
	Low    Figure `json:"far_low"`
	Medium Figure `json:"far_medium"`
	High   Figure `json:"far_high"`
}

// Permanence sets the first probe session beside the last one that enough subjects reach.
type Permanence struct {
	First Session `json:"first"`
	Last  Session `json:"last"`
}

// Session is the figures of one probe session.
type Session struct {
	Session string `json:"session"`
	EER     Figure `json:"eer"`
	FRR     Figure `json:"frr"`
}

// Measurability is what it takes to capture an attempt.
type Measurability struct {
	FTA Figure `json:"fta"`
	// Channels are those needed besides press and release times.
	Channels []string `json:"channels"`
}

// Security is the verdict with the FAR of one attempt, and of a login that allows several.
type Security struct {
	EN50133  metrics.Verdict `json:"en50133,omitempty"`
	FAR      Figure          `json:"far"`
	Attempts int             `json:"attempts,omitempty"`
	LoginFAR Figure          `json:"login_far"`
}

// UserFriendliness is what the method asks of an owner.
type UserFriendliness struct {
	FRR        Figure      `json:"frr"`
	Keystrokes *Keystrokes `json:"keystrokes"`
}

// DeviceIndependence is the figures on the other keyboard with the highest EER.
type DeviceIndependence struct {
	Keyboard string `json:"worst_keyboard"`
	EER      Figure `json:"eer"`
	FRR      Figure `json:"frr"`
}

// Cost is the mean time of a method's calls on one keyboard. It never enters a scorecard.
type Cost struct {
	Method, Keyboard            string
	EnrollSeconds, ScoreSeconds Figure
}

// assessedProtocols is not protocols.All, or a new protocol would make earlier runs fail to verify.
var assessedProtocols = []string{
	protocols.SameKeyboard, protocols.CrossKeyboard, protocols.AttemptCount, protocols.CMU2009, protocols.EnrollmentSize,
	protocols.Aging, protocols.Relearning, protocols.Imitation, protocols.Continuous,
}

// assess returns nothing unless all of those were asked for.
func (s *Scorecard) assess() []Assessment {
	for _, name := range assessedProtocols {
		if !slices.ContainsFunc(s.Protocols, func(p protocols.Identity) bool { return p.Name == name }) {
			return nil
		}
	}
	type group struct{ method, keyboard, protocol string }
	measured := map[group][]*Result{}
	for _, r := range s.Select(func(r *Result) bool { return r.Status == OK }) {
		key := group{r.Method, r.EnrollKeyboard, r.Protocol}
		measured[key] = append(measured[key], r)
	}
	var assessments []Assessment
	for _, r := range s.Select(func(r *Result) bool { return r.Protocol == protocols.SameKeyboard }) {
		under := func(protocol string) []*Result { return measured[group{r.Method, r.EnrollKeyboard, protocol}] }
		a := Assessment{
			Method: r.Method, Keyboard: r.EnrollKeyboard, Circumvention: circumvention(under(protocols.Imitation)),
			Permanence: permanence(under(protocols.Aging)), DeviceIndependence: deviceIndependence(under(protocols.CrossKeyboard)),
		}
		if r.Status == OK {
			a.Universality = &Universality{r.FER, r.FTA}
			a.Uniqueness = &Uniqueness{r.EER, append([]SubjectEER{}, r.WorstSubjects...)}
			a.Measurability = &Measurability{r.FTA, append([]string{}, s.Method(r.Method).Channels...)}
			a.Security = security(r, under(protocols.AttemptCount))
			a.UserFriendliness = &UserFriendliness{r.FRR, r.Keystrokes}
		}
		assessments = append(assessments, a)
	}
	return assessments
}

func circumvention(efforts []*Result) *Circumvention {
	if len(efforts) == 0 {
		return nil
	}
	far := map[string]Figure{}
	for _, r := range efforts {
		far[r.Variant] = r.FAR
	}
	return &Circumvention{far[protocols.Low], far[protocols.Medium], far[protocols.High]}
}

func withEER(results []*Result) []*Result {
	return slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return !r.EER.Defined() })
}

func permanence(sessions []*Result) *Permanence {
	// A late session that only a few reach would show who they are, and not how templates age.
	sessions = withEER(sessions)
	for len(sessions) > 1 && sessions[len(sessions)-1].EN50133.Subjects < min(metrics.MinSubjectsForInterval, sessions[0].EN50133.Subjects) {
		sessions = sessions[:len(sessions)-1]
	}
	if len(sessions) < 2 {
		return nil
	}
	first, last := sessions[0], sessions[len(sessions)-1]
	return &Permanence{Session{first.Variant, first.EER, first.FRR}, Session{last.Variant, last.EER, last.FRR}}
}

func security(sameKeyboard *Result, attemptCounts []*Result) *Security {
	s := &Security{FAR: sameKeyboard.FAR}
	if sameKeyboard.EN50133 != nil {
		s.EN50133 = sameKeyboard.EN50133.Verdict
	}
	for _, r := range attemptCounts {
		for _, login := range r.Attempts {
			if login.FAR.Defined() {
				s.Attempts, s.LoginFAR = login.K, login.FAR
			}
		}
	}
	return s
}

func deviceIndependence(others []*Result) *DeviceIndependence {
	var worst *DeviceIndependence
	for _, r := range withEER(others) {
		if worst == nil || r.EER.Float() > worst.EER.Float() {
			worst = &DeviceIndependence{r.ProbeKeyboard, r.EER, r.FRR}
		}
	}
	return worst
}
