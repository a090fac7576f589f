package protocols

import (
	"github.com/keybench/keybench/plugins/params"
)

// AttemptCount is a protocol's name.
const AttemptCount = "attempt-count"

var attemptCount = Protocol{
	Name: AttemptCount, Version: 1,
	Summary: "FAR and FRR when a login allows several attempts",
	Params:  []params.Param{params.Int("attempts", 5, "the most attempts that a login allows").Between(1, 100), impostors},
	Layout:  Layout{Caption: "logins of up to k attempts, measured and as if attempts were independent", Logins: true},
	plan:    sameKeyboard.plan,
	logins:  func(values params.Values) int { return values.Int("attempts") },
}
