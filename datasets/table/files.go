package table

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// File is a file on disk or in a zip archive.
type File struct {
	// Path names the file in messages. A zip archive counts as a folder.
	Path   string
	member *zip.File
}

// Name is the path with forward slashes and without a final ".gz".
func (f File) Name() string {
	name := filepath.ToSlash(f.Path)
	if strings.EqualFold(path.Ext(name), ".gz") {
		return name[:len(name)-len(".gz")]
	}
	return name
}

// Extension is that of Name, in lower case.
func (f File) Extension() string { return strings.ToLower(path.Ext(f.Name())) }

// extensions are those of data files, the quickest to read first.
var extensions = []string{".csv", ".tsv", ".txt", ".tab", ".dat", ".log", ".jsonl", ".ndjson", ".json", ".xlsx", ".xlsm"}

// Listing is the files at a path.
type Listing struct {
	// Files are the data files, in order of path. There is at least one.
	Files []File
	// others counts files that are not data by their names.
	others   int
	archives []io.Closer
	layout   Layout
	most     int
}

// List returns the file at root or, for a folder or zip archive, the data files at any depth in it.
// A file that is named like a README or a license is data only if it has the layout.
func List(root string, layout Layout) (*Listing, error) { return list(root, layout, -1) }

func list(root string, layout Layout, most int) (*Listing, error) {
	if root == "" {
		return nil, errors.New("this source reads a file or folder: name it with --data")
	}
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	l := &Listing{layout: layout, most: most}
	switch {
	case info.IsDir():
		err = l.addFolder(root, []fs.FileInfo{info})
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is a pipe or a device, which cannot be read twice: save it as a file", root)
	case isZip(root):
		err = l.addArchive(root)
	default:
		l.Files = []File{{Path: root}}
	}
	if err == nil && len(l.Files) == 0 {
		err = fmt.Errorf("%s holds no data files (%s)", root, strings.Join(extensions, " "))
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close releases the archives that the files are in.
func (l *Listing) Close() {
	for _, archive := range l.archives {
		_ = archive.Close() // it was only read
	}
}

func isZip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// isHidden is true of what systems and spreadsheets leave beside the data.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") && name != "." || strings.HasPrefix(name, "~$") || name == "__MACOSX"
}

// isRun is true of the folder that keybench leaves among the data after "run --data .".
func isRun(folder string) bool {
	_, noManifest := os.Stat(filepath.Join(folder, "run.json"))
	_, noTrials := os.Stat(filepath.Join(folder, "trials"))
	return noManifest == nil && noTrials == nil
}

var documentName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(read_?me|licen[cs](es?|ing))([-_. ]|$)`) })

func (l *Listing) add(file File) {
	name, isData := path.Base(file.Name()), slices.Contains(extensions, file.Extension())
	isDocument := strings.ContainsAny(name[:1], "rRlL") && documentName().MatchString(name)
	switch {
	case isData && (!isDocument || file.fits(l.layout) == nil):
		l.Files = append(l.Files, file)
	case !isDocument || isData && file.Extension() != ".txt":
		l.others++
	}
}

// LeftOut counts the files, READMEs, licenses and hidden ones aside, that are not among those read.
func (l *Listing) LeftOut(read int) (note string, count int) {
	return "files left out", l.others + len(l.Files) - read
}

// addFolder follows links, but not into a folder that it is already inside.
func (l *Listing) addFolder(folder string, inside []fs.FileInfo) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if err != nil || l.most >= 0 && len(l.Files) >= l.most {
			break
		}
		if !isHidden(entry.Name()) {
			err = l.addEntry(filepath.Join(folder, entry.Name()), entry.Type(), inside)
		}
	}
	return err
}

func (l *Listing) addEntry(name string, mode fs.FileMode, inside []fs.FileInfo) error {
	if !mode.IsRegular() {
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		if info.IsDir() && isRun(name) {
			return nil
		}
		if info.IsDir() && !slices.ContainsFunc(inside, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
			return l.addFolder(name, append(inside, info))
		}
		mode = info.Mode()
	}
	switch {
	case !mode.IsRegular():
		l.others++
	case isZip(name):
		return l.addArchive(name)
	default:
		l.add(File{Path: name})
	}
	return nil
}

func (l *Listing) addArchive(name string) error {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return fmt.Errorf("%s: the archive is cut short or damaged: %w", name, err)
	}
	l.archives = append(l.archives, archive)
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	members := slices.SortedFunc(slices.Values(archive.File), func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	if err := checkUnpackedSize(members, unpackLimit(info.Size())); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, member := range members {
		inner := strings.ReplaceAll(member.Name, `\`, "/")
		if !strings.HasSuffix(inner, "/") && !slices.ContainsFunc(strings.Split(inner, "/"), isHidden) {
			l.add(File{Path: name + "/" + inner, member: member})
		}
	}
	return nil
}

// Recognize reports whether one of the first few data files at root has this layout.
func Recognize(root string, layout Layout) bool {
	const few = 8
	l, err := list(root, layout, few)
	if err != nil {
		return false
	}
	defer l.Close()
	files := l.Files[:min(few, len(l.Files))]
	if slices.ContainsFunc(files, func(f File) bool { return f.Extension() == ".csv" }) {
		// A workbook must be unpacked whole to show its header, and beside a CSV it is most likely a copy.
		files = slices.DeleteFunc(files, func(f File) bool { return f.Extension() == ".xlsx" })
	}
	return slices.ContainsFunc(files, func(f File) bool { return f.fits(layout) == nil })
}

func (f File) fits(layout Layout) error {
	r, err := f.Open(layout)
	if err == nil {
		r.Close()
	}
	return err
}

// Choose returns the one file of a dataset that is published as a single table, perhaps in several
// formats side by side. Two such files of one format are two datasets, and an error.
func (l *Listing) Choose(layout Layout) (File, error) {
	if len(l.Files) == 1 {
		return l.Files[0], nil
	}
	var firstErr error
	for _, extension := range extensions {
		var found []File
		var names []string
		for _, file := range l.Files {
			if file.Extension() != extension {
				continue
			}
			if err := file.fits(layout); err == nil {
				found, names = append(found, file), append(names, file.Path)
			} else if firstErr == nil {
				firstErr = err
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return File{}, fmt.Errorf("there are %d datasets here, so name one with --data:\n  %s", len(found), strings.Join(names, "\n  "))
		}
	}
	return File{}, firstErr
}

// ReadEach calls read for each file on all cores, and returns the error of the first file that has one.
func ReadEach(files []File, read func(i int, file File) error) error {
	errs := make([]error, len(files))
	var next atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		workers.Go(func() {
			// Files are taken in order, so all before a failed one are read to their end.
			for !failed.Load() {
				i := int(next.Add(1)) - 1
				if i >= len(files) {
					return
				}
				if errs[i] = read(i, files[i]); errs[i] != nil {
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}
