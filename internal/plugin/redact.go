package plugin

import (
	"strings"

	"github.com/keybench/keybench/datasets"
)

// Redact leaves out the lines of what a plugin printed that repeat typing, as far as that shows.
// Standard error often ends up in a CI log that anyone can read.
func Redact(attempts *datasets.Attempts, printed string) string {
	const withheld = "(typed text is withheld here; a run's logs folder has it)"
	if !attempts.Quoted(printed) {
		return printed
	}
	lines := strings.Split(printed, "\n")
	for i, line := range lines {
		if attempts.Quoted(line) {
			lines[i] = withheld
		}
	}
	if rest := strings.Join(lines, "\n"); !attempts.Quoted(rest) {
		return rest
	}
	return withheld // it was printed a key or a word to a line
}
