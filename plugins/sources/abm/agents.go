package abm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// An agent is a kind of typist. What it leaves open is drawn as for anyone in the population.
type agent struct {
	name, hand                                   string
	wpm, errorRate, fatigue, agility, holdFactor *span
}

// traits are one draw from an agent.
type traits struct {
	wpm, errorRate, fatigue, agility, holdFactor float64
	hand                                         hand
}

// sharedHold is the hold factor in the paper, where the keyboard alone sets the hold.
var sharedHold = &span{1, 1}

func paperAgents() []agent {
	slowToTire := &span{.0001, .0003}
	return []agent{
		{"", "left", &span{50, 55}, &span{.03, .04}, slowToTire, &span{0.9, 1.0}, sharedHold},
		{"", "right", &span{65, 70}, &span{.01, .03}, &span{.0015, .003}, &span{1.0, 1.1}, sharedHold},
		{"", "right", &span{40, 45}, &span{.02, .03}, slowToTire, &span{0.8, 0.9}, sharedHold},
		{"", "right", &span{80, 85}, &span{.08, .10}, slowToTire, &span{1.2, 1.3}, sharedHold},
		{"", "right", &span{30, 35}, &span{.01, .02}, slowToTire, &span{0.7, 0.8}, sharedHold},
	}
}

// draw takes what the agent leaves open from distributions fitted to the Aalto typists, among whom
// speed, hold time and error rate are all but uncorrelated.
func (a agent) draw(random *rand.Rand, in strata) traits {
	t := traits{
		wpm:        a.wpm.drawOr(random, 40*withFastTail(in.wpm.logNormal(random, 0.26))),
		errorRate:  a.errorRate.drawOr(random, min(0.036*in.errorRate.logNormal(random, 0.75), 0.15)),
		fatigue:    a.fatigue.drawOr(random, 0.0002),
		agility:    a.agility.drawOr(random, 1),
		holdFactor: a.holdFactor.drawOr(random, in.holdFactor.logNormal(random, 0.175)),
		hand:       rightHand,
	}
	if oneInTen := random.IntN(10) == 0; a.hand == "left" || a.hand == "" && oneInTen {
		t.hand = leftHand
	}
	return t
}

// withFastTail widens the upper half, since fast typists lie further from the median than slow ones.
func withFastTail(factor float64) float64 { return factor * math.Sqrt(max(factor, 1)) }

// label names a subject. Subjects take the agents in turn, so a name can come round again.
func (a agent) label(subject, agents int) string {
	switch {
	case a.name == "":
		return strconv.Itoa(subject + 1)
	case subject < agents:
		return a.name
	}
	return a.name + "#" + strconv.Itoa(subject/agents+1)
}

func parseAgents(text string, paper bool) ([]agent, error) {
	items, err := splitList(text)
	if err != nil {
		return nil, err
	}
	agents := make([]agent, len(items))
	taken := map[string]bool{}
	for i, item := range items {
		a := &agents[i]
		if paper {
			a.holdFactor = sharedHold
		}
		err := readFields(item, map[string]field{
			"name":        textField(&a.name),
			"hand":        textField(&a.hand, "left", "right"),
			"wpm":         spanField(&a.wpm, 5, 250),
			"error_rate":  spanField(&a.errorRate, 0, 0.5),
			"fatigue":     spanField(&a.fatigue, 0, 1),
			"agility":     spanField(&a.agility, 0.2, 5),
			"hold_factor": spanField(&a.holdFactor, 0.2, 5),
		})
		switch {
		case err != nil:
			return nil, fmt.Errorf("agent %d: %w", i+1, err)
		case a.name == "":
		case taken[a.name]:
			return nil, fmt.Errorf("agent %d: the name %q is used twice", i+1, a.name)
		case strings.Contains(a.name, "#") || strings.Trim(a.name, "0123456789") == "":
			return nil, fmt.Errorf("agent %d: the name %q is a number or holds #, and those label other subjects", i+1, a.name)
		}
		taken[a.name] = true
	}
	return agents, nil
}
