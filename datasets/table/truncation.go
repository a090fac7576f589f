package table

// Unterminated reports that the file ends in this row with no line end, as a truncated file does.
func (r *Reader) Unterminated() bool { return r.delimited != nil && r.delimited.unterminated }

// FailCutShort ends the reading at an unterminated row that shows another sign of being cut.
func (r *Reader) FailCutShort(sign string) {
	r.err = r.Errorf("the file is cut short: its last row has no line end, and %s. If the row is whole, add a line end", sign)
}

// ending follows whether every row ends in a number with the same count of decimals.
type ending struct {
	rows, decimals int
	varies         bool
}

// isCut takes a row's last cell, and reports whether the file ends in it with fewer decimals than all before.
func (e *ending) isCut(cell []byte, unterminated bool) bool {
	// A writer that leaves off final zeros does so within this many rows.
	const enoughRows = 100
	if e.varies {
		return false
	}
	decimals := decimalsOf(cell)
	if unterminated {
		return e.rows >= enoughRows && decimals < e.decimals
	}
	e.varies = decimals == 0 || e.rows > 0 && decimals != e.decimals
	e.rows, e.decimals = e.rows+1, decimals
	return false
}

func decimalsOf(cell []byte) int {
	i := len(cell) - 1
	for i >= 0 && cell[i]-'0' <= 9 {
		i--
	}
	if i < 0 || cell[i] != '.' && cell[i] != ',' {
		return 0
	}
	return len(cell) - 1 - i
}
