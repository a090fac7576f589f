package python

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// File is one of an environment's.
type File struct {
	Path string
	Size int64
	// State changes with the content. For a file that is as its package installed it, that is the package's
	// checksum, so that an environment which is made again is the same. For any other it is the size and time.
	State string
}

// Files lists what a plugin can read of the environment at a prefix, but for caches and the scripts that spell the prefix.
func Files(prefix string) (files []File) {
	const largestScript = 32 << 10
	installed := installedFiles(prefix)
	for _, part := range parts(prefix) {
		_ = filepath.WalkDir(part, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && entry.Name() == "__pycache__" {
				return fs.SkipDir
			} else if err != nil || entry.IsDir() || path == part || strings.HasSuffix(path, ".dist-info"+string(filepath.Separator)+"RECORD") {
				return nil // what cannot be listed cannot be read by the plugin
			}
			info, err := entry.Info()
			if err != nil || filepath.Base(part) == "bin" && info.Size() <= largestScript {
				return nil
			}
			state := fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
			if was := installed[path]; was.size == fmt.Sprint(info.Size()) && !info.ModTime().After(was.time) {
				state = was.checksum
			}
			files = append(files, File{path, info.Size(), state})
			return nil
		})
	}
	return files
}

type installedFile struct {
	checksum, size string
	time           time.Time
}

// installedFiles reads the lists that pip and its like write last when they install a package.
func installedFiles(prefix string) map[string]installedFile {
	installed := map[string]installedFile{}
	for _, record := range matches(prefix, "lib/python3*/site-packages/*.dist-info/RECORD") {
		info, err := os.Stat(record)
		rows, _ := csv.NewReader(strings.NewReader(strings.Join(lines(record), "\n"))).ReadAll() // a damaged list vouches for nothing
		for _, row := range rows {
			if err == nil && len(row) == 3 {
				installed[filepath.Join(record, "..", "..", row[0])] = installedFile{row[1], row[2], info.ModTime()}
			}
		}
	}
	return installed
}

// Installed is a text that changes when the named interpreter is replaced, or a library is added, upgraded or removed.
func Installed(name string) string {
	i, _ := Find(name) // the plugin's start says what is wrong
	_, sites := installations(linkChain(cmp.Or(i.wrapped, i.Path)))
	var text strings.Builder
	for _, path := range append(append(sites, i.Path), filepath.SplitList(os.Getenv("PYTHONPATH"))...) {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&text, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return text.String()
}
