package table

import "strings"

// escaped are the first characters that make a spreadsheet run a cell, and the escape itself.
const escaped = "=+-@\t\r'"

// Escape keeps text inert in a spreadsheet, by an apostrophe before a cell that could pass for a formula.
func Escape(cell string) string {
	if cell != "" && strings.IndexByte(escaped, cell[0]) >= 0 {
		return "'" + cell
	}
	return cell
}

// Unescape reverses Escape. It leaves alone an apostrophe that Escape would not have put there.
func Unescape(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && strings.IndexByte(escaped, cell[1]) >= 0 {
		return cell[1:]
	}
	return cell
}
