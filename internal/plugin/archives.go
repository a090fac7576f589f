package plugin

import (
	"archive/zip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/launch"
)

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// isOtherArchive is true of weights as PyTorch and NumPy save them, which each source would read whole as a workbook.
func isOtherArchive(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	isWorkbook := slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "[Content_Types].xml" })
	return !isWorkbook && !isZip(path)
}

// anyMember tests the files of a zip archive one by one, since a source refuses an archive that also holds other tables.
func anyMember(path string, test func(path string) (bool, error)) (bool, error) {
	const mostMembers, mostBytes = 1000, 1 << 30
	archive, notZip := zip.OpenReader(path)
	if notZip == nil {
		defer archive.Close()
	}
	if notZip != nil || !isZip(path) {
		return false, nil
	}
	dir, err := launch.TempDir()
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	left := uint64(mostBytes)
	for _, member := range archive.File[:min(len(archive.File), mostMembers)] {
		unpacked := filepath.Join(dir, "member"+filepath.Ext(filepath.Base(member.Name)))
		if member.UncompressedSize64 > left { // archive/zip reads no further than that size
			continue
		}
		if left -= member.UncompressedSize64; unpack(member, unpacked) != nil { // what is damaged holds nothing
			continue
		}
		if found, err := test(unpacked); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func unpack(member *zip.File, path string) error {
	content, err := member.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
