package python

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// File is one of an environment's.
type File struct {
	Path string
	Size int64
	// Checksum is that of the content, as pip spells it, so that an environment which is copied or made again is the same.
	Checksum string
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
			was := installed[path]
			if was.size != fmt.Sprint(info.Size()) || info.ModTime().After(was.time) {
				was.checksum = checksum(path, info)
			}
			files = append(files, File{path, info.Size(), was.checksum})
			return nil
		})
	}
	return files
}

// checksums spare each process's start from reading the same gigabytes again.
var checksums sync.Map

// checksum never follows a link, and is empty for what cannot be read.
func checksum(path string, info fs.FileInfo) string {
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(path)
		return target
	}
	sum, _ := checksums.LoadOrStore(fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano()), sync.OnceValue(func() string {
		file, err := os.Open(path)
		if err != nil {
			return ""
		}
		defer file.Close()
		hash := sha256.New()
		if _, err := io.Copy(hash, file); err != nil {
			return ""
		}
		return "sha256=" + base64.RawURLEncoding.EncodeToString(hash.Sum(nil))
	}))
	return sum.(func() string)()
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
