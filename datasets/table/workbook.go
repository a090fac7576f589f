package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/keybench/keybench/internal/suggest"
)

// MaxWorkbook is the most bytes that a workbook may unpack to, since it is read in memory.
const MaxWorkbook = 1 << 30

// noValue stands for a formula whose result was never stored. It is not UTF-8, so no reader takes it for a label, key or number.
const noValue = "\xff="

var spreadsheetErrors = []string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}

func (r *Reader) openWorkbook(content io.Reader) error {
	book, err := loadWorkbook(content)
	if err != nil {
		return fmt.Errorf("%s: %w", r.name, err)
	}
	r.closers = append(r.closers, func() { _ = book.Close() }) // it was only read
	sheets := book.GetSheetList()
	if r.layout.Sheet != "" {
		if !slices.Contains(sheets, r.layout.Sheet) {
			return fmt.Errorf("%s: %w", r.name, suggest.Unknown("sheet", r.layout.Sheet, sheets))
		}
		sheets = []string{r.layout.Sheet}
	}
	var found []string
	var firstErr error
	for _, sheet := range sheets {
		err := r.openSheet(book, sheet)
		if err == nil {
			found = append(found, sheet)
		} else if firstErr == nil || errors.Is(firstErr, ErrEmpty) {
			firstErr = err
		}
	}
	switch len(found) {
	case 0:
		return cmp.Or(firstErr, fmt.Errorf("%s: %w", r.name, ErrEmpty))
	case 1:
		return r.openSheet(book, found[0])
	}
	return &SheetsError{r.name, found}
}

// SheetsError says that several sheets of a workbook hold the table that was asked for.
type SheetsError struct {
	File   string
	Sheets []string
}

func (e *SheetsError) Error() string {
	return fmt.Sprintf("%s: sheets %q and %q both hold such a table: choose one, or save each as a file", e.File, e.Sheets[0], e.Sheets[1])
}

func loadWorkbook(content io.Reader) (*excelize.File, error) {
	packed, err := io.ReadAll(io.LimitReader(content, MaxWorkbook))
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, damaged(err)
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "[Content_Types].xml" }) {
		return nil, errors.New("this is not an xlsx workbook: if it is a zip archive, end its name in .zip")
	}
	limit := min(MaxWorkbook, unpackLimit(int64(len(packed))))
	if checkUnpackedSize(archive.File, limit) != nil {
		return nil, fmt.Errorf("the workbook unpacks to more than its limit of %d MiB: save it as CSV", limit>>20)
	}
	// With both limits equal, excelize copies no typed text to temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return nil, damaged(err)
	}
	return book, nil
}

func (r *Reader) openSheet(book *excelize.File, sheet string) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return fmt.Errorf("%s: %w", r.name, damaged(err))
	}
	r.line = 0
	formulas := hasFormulas(book)
	r.advance = func(into *row) error {
		if !rows.Next() {
			return cmp.Or(rows.Error(), io.EOF)
		}
		into.line++
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return damaged(err)
		}
		if len(cells) > MaxColumns {
			return errManyColumns
		}
		for i, cell := range cells {
			if cell == "" && formulas {
				name, _ := excelize.CoordinatesToCellName(i+1, into.line) // the cell was read from there
				if formula, _ := book.GetCellFormula(sheet, name); formula != "" {
					cells[i] = noValue
				}
			}
		}
		into.build(cells)
		return nil
	}
	return r.findHeader(func(try func() bool) error {
		err := r.advance(&r.row)
		if err == nil {
			try()
		}
		return err
	})
}

// hasFormulas spares most workbooks GetCellFormula, which holds a whole sheet in memory.
func hasFormulas(book *excelize.File) (found bool) {
	book.Pkg.Range(func(name, content any) bool {
		if xml, ok := content.([]byte); ok && strings.Contains(fmt.Sprint(name), "worksheets/") {
			found = bytes.Contains(xml, []byte("</f>")) || bytes.Contains(xml, []byte(":f>"))
		}
		return !found
	})
	return found
}
