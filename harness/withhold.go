package harness

import (
	"strings"

	"github.com/keybench/keybench/datasets"
)

// WithoutTypedText keeps what subjects typed out of keybench's output, should a plugin's message repeat it.
func WithoutTypedText(attempts *datasets.Attempts, message string) string {
	if attempts.Quoted(message) {
		return "the plugin's message is withheld, since it repeats typed text"
	}
	return message
}

// WithoutTypedLines does so for what a plugin printed, and keeps the rest of a traceback.
// Standard error often ends up in a CI log that anyone can read.
func WithoutTypedLines(attempts *datasets.Attempts, printed string) string {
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
