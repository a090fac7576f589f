package launch

// lineWriter passes on whole lines, fit for a terminal. A carriage return ends one too, as progress bars use it.
type lineWriter struct {
	onLine func(string)
	line   []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for _, c := range data {
		if c == '\n' || c == '\r' {
			w.flush()
		} else if w.line = append(w.line, c); len(w.line) == tailBytes {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.line) > 0 {
		w.onLine(printable(string(w.line)))
		w.line = w.line[:0]
	}
}
