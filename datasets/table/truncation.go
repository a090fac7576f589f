package table

// Unterminated reports that the file ends in this row with no line end, as a truncated file does.
// So do many whole ones.
func (r *Reader) Unterminated() bool { return r.delimited != nil && r.delimited.unterminated }

// MayBeCut reports that the file ends in cell i, the only one that can have lost its end unseen.
func (r *Reader) MayBeCut(i int) bool { return r.Unterminated() && i == r.width()-1 }

// FailCutShort ends the reading at a cell that may be cut, and shows a sign of it.
func (r *Reader) FailCutShort(sign string) {
	r.err = r.Errorf("the file is cut short: its last row has no line end, and %s. If the row is whole, add a line end", sign)
}

// ending follows whether every row ends in a number with the same count of decimals.
type ending struct {
	rows, decimals int
	varies         bool
	// short says that the file ends in a number with fewer.
	short bool
}

func (e *ending) follow(cell []byte, unterminated bool) {
	// A writer that leaves off final zeros does so within this many rows.
	const enoughRows = 100
	if e.varies {
		return
	}
	decimals := decimalsOf(cell)
	if unterminated {
		e.short = e.rows >= enoughRows && decimals < e.decimals && len(cell) > 0 && !IsMissing(string(cell))
		return
	}
	e.varies = decimals == 0 || e.rows > 0 && decimals != e.decimals
	e.rows, e.decimals = e.rows+1, decimals
}

// refuseLostDecimals judges only a cell that is read, since others, such as the time to the next key, often end differently.
func (r *Reader) refuseLostDecimals(i int) {
	if r.ending.short && r.MayBeCut(i) {
		r.FailCutShort("fewer decimals than every row above")
	}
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
