// Package protocols turns a dataset into a plan: which attempts enroll, which are tried against
// whom, and which results come of that. It starts no process, touches no file and draws no random number.
package protocols

import (
	"github.com/keybench/keybench/plugins/params"
)

// The protocols' names.
const (
	SameKeyboard   = "same-keyboard"
	CrossKeyboard  = "cross-keyboard"
	AttemptCount   = "attempt-count"
	CMU2009        = "cmu-2009"
	EnrollmentSize = "enrollment-size"
	Aging          = "aging"
	Relearning     = "relearning"
	Imitation      = "imitation"
	Continuous     = "continuous"
)

// The most attempts that a login allows in attempt-count.
const (
	DefaultAttempts = 5
	MaxAttempts     = 100
)

// Protocol is a fixed way to try a method on a dataset. Any change to its trials needs a new Version.
type Protocol struct {
	Name    string
	Version int
	Summary string
	Params  []params.Param
	plan    func(*planner, params.Values) error
}

// All lists the protocols.
func All() []Protocol {
	impostors := params.Int("impostors", 50, "how many of the following subjects try each template").Between(1, 10_000)
	with := func(more ...params.Param) []params.Param { return append(more, impostors) }
	count := func(name string, value int, help string) params.Param {
		return params.Int(name, value, help).Between(1, 1_000_000)
	}
	return []Protocol{
		{SameKeyboard, 1, "enroll on the first sessions, probe with the later ones", with(), planSameKeyboard},
		{CrossKeyboard, 1, "enroll on one keyboard, probe on another", with(), planCrossKeyboard},
		{AttemptCount, 1, "FAR and FRR when a login allows several attempts", with(
			params.Int("attempts", DefaultAttempts, "the most attempts that a login allows").Between(1, MaxAttempts)), planAttemptCount},
		{CMU2009, 1, "Killourhy and Maxion's evaluation of 2009", []params.Param{
			count("enroll", 200, "attempts that enroll"),
			count("genuine", 200, "attempts after those that are genuine probes"),
			count("impostor", 5, "first attempts of each other subject that are impostor probes"),
		}, planCMU2009},
		{EnrollmentSize, 1, "error against the number of enrollment attempts", with(
			params.String("sizes", "5,10,20,50,100,200", "the enrollment sizes")), planEnrollmentSize},
		{Aging, 1, "error against the number of sessions since enrollment", with(), planAging},
		{Relearning, 1, "enroll again on accepted attempts, with and without an impostor's", with(), planRelearning},
		{Imitation, 1, "impostors who copy the subject's speed or timings", with(), planImitation},
		{Continuous, 1, "keystrokes until a typist is locked out", with(
			params.Int("rejections", 3, "rejections in a row that lock").Between(1, 1000)), planContinuous},
	}
}

// Identity is what makes two runs of a protocol comparable.
type Identity struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	// Custom holds the parameters that differ from the protocol's own.
	Custom map[string]string `json:"custom,omitempty"`
}
