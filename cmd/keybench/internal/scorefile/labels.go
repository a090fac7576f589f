package scorefile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/keybench/keybench/datasets/table"
)

// The names that a header may give to columns. Case and punctuation do not count.
var (
	scoreNames = []string{scoreColumn, "scores", "y_score", "similarity", "distance", "llr"}
	countNames = []string{"count", "counts", "frequency", "freq", "weight"}
	// A column with one of attackNames is empty in an ordinary trial.
	attackNames = []string{attackColumn, "attack_type", "is_attack"}
	// In a column with one of impostorNames, 1 or true marks an impostor.
	impostorNames = []string{"impostor", "imposter", "is_impostor", "is_imposter", "is_intruder", "is_fraud", "is_anomaly"}
	// Beside a column with one of truthNames, the others hold decisions.
	truthNames = []string{"true_label", "true_class", "y_true", "truth", "ground_truth", "gt", "actual"}
	labelNames = slices.Concat([]string{
		"label", "labels", "y", "class", "genuine", "is_genuine", "target", "is_target", "same", "is_same", "same_user", "mated", "is_mated", "is_match",
	}, truthNames, impostorNames)
	// Decisions that were taken for labels would give an EER of 0.
	decisionNames = []string{"predicted", "prediction", "pred", "y_pred", "predicted_label", "pred_label", "predicted_class", "decision", "result", "outcome", "output", "verdict"}
	methodNames   = []string{"method", "algorithm", "system", "classifier", "matcher", "detector"}
)

// label is the kind of a trial, as one cell gives it.
type label int

const (
	noLabel label = iota
	// A flag, such as 1 or false, does not say what it is true of.
	flagSet
	flagClear
	flagMinus
	genuineWord
	impostorWord
	attackWord
	labelCount
)

var labelWords = func() map[string]label {
	words := map[string]label{}
	for kind, list := range map[label]string{
		flagSet:      "true t yes y wahr vrai verdadero",
		flagClear:    "false f no n falsch faux falso",
		genuineWord:  "genuine gen g target tgt client legitimate legit authentic owner mated match same positive pos",
		impostorWord: "impostor imposter imp i nontarget illegitimate intruder zeroeffort nonmated nonmatch mismatch different diff negative neg",
		attackWord:   "attack spoof",
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] = kind
		}
	}
	return words
}()

var labelNumbers = map[float64]label{1: flagSet, 0: flagClear, -1: flagMinus}

func parseLabel(cell string) label {
	if kind, ok := labelWords[cell]; ok {
		return kind
	} else if x, ok := parseNumber(cell); ok {
		return labelNumbers[x]
	}
	return labelWords[table.Fold(cell)]
}

// label is parseLabel for a cell. It keeps the file's few spellings, since that is slow.
func (p *plainRows) label(column int) label {
	cell := p.Cell(column)
	for _, known := range p.labels {
		if known.spelling == string(cell) {
			return known.label
		}
	}
	kind := parseLabel(string(cell))
	if len(p.labels) < 8 {
		p.labels = append(p.labels, spelledLabel{string(cell), kind})
	}
	return kind
}

type spelledLabel struct {
	spelling string
	label
}

// isAttackType reports whether bob's probe_attack_type names an attack. It is empty for an ordinary trial,
// for which other programs write their word for nothing.
func isAttackType(cell string) bool {
	return !isMissing(cell) && parseLabel(cell) != flagClear && !slices.Contains([]string{"licit", "bonafide", "real"}, table.Fold(cell))
}

// inAttackRow reports whether the column, which may be absent, names an attack.
func inAttackRow(rows *table.Reader, column int) bool {
	return len(rows.Raw(column)) > 0 && isAttackType(string(rows.Cell(column)))
}

// isAttackID knows what bob has in place of a typist in an attack's row.
func isAttackID(id []byte) bool {
	if len(id) < len("spoof") || id[1]|' ' != 't' && id[1]|' ' != 'p' { // as most ids are
		return false
	}
	kind, _, _ := bytes.Cut(id, []byte{'/'})
	return bytes.EqualFold(kind, []byte("attack")) || bytes.EqualFold(kind, []byte("spoof"))
}
