// Package studyfolder stores a study: a list of cells, each of which is a plain run folder with one method.
package studyfolder

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

// ManifestFile marks a folder as a study's. It is written once all cells are finished.
const ManifestFile = "study.json"

// Format is the version of the folder's layout.
const Format = 1

// drawSeed draws the subjects of every study, so that a cell's sample holds whatever else the study has.
const drawSeed = 0

// Manifest lists what the study now consists of. The folder may also hold runs that it no longer uses.
type Manifest struct {
	Format int    `json:"format"`
	Title  string `json:"title,omitempty"`
	// Command repeats the study: the words after "keybench".
	Command  []string           `json:"command"`
	Protocol protocols.Identity `json:"protocol"`
	Datasets []Dataset          `json:"datasets"`
}

// Dataset has its cells by method, then by seed.
type Dataset struct {
	Name  string `json:"name"`
	Cells []Cell `json:"cells"`
}

// Cell is one method under one seed.
type Cell struct {
	// Method is the label on the board, whatever the run calls it.
	Method string `json:"method"`
	Seed   uint64 `json:"seed"`
	// Run is its folder within the study's, with forward slashes.
	Run string `json:"run"`
	// Chosen has, for a sweep, the values that each fold used.
	Chosen []string `json:"chosen,omitempty"`
}

// Folder is an open study.
type Folder struct {
	Dir string
	Manifest
}

// Is reports whether dir holds a finished study.
func Is(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ManifestFile))
	return err == nil
}

// Open reads a finished study's manifest.
func Open(dir string) (*Folder, error) {
	path, f := filepath.Join(dir, ManifestFile), &Folder{Dir: dir}
	text, err := runfolder.ReadRegular(path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &f.Manifest); f.Format > Format {
		return nil, fmt.Errorf("%s has format %d, and this keybench reads up to %d: %w", path, f.Format, Format, scorecards.ErrNewer)
	} else if err != nil || len(f.Datasets) == 0 {
		return nil, &runfolder.DamageError{Path: path, Cause: "it is not a study's manifest"}
	}
	for _, d := range f.Datasets {
		if len(d.Cells) == 0 {
			return nil, &runfolder.DamageError{Path: path, Cause: "a dataset has no cell"}
		}
	}
	return f, nil
}

// Run opens a cell's. Its Evidence is a *runfolder.Folder.
func (f *Folder) Run(cell Cell) (compare.Run, error) {
	if !filepath.IsLocal(cell.Run) {
		return compare.Run{}, &runfolder.DamageError{Path: filepath.Join(f.Dir, ManifestFile), Cause: "it names a run outside the study"}
	}
	folder, err := runfolder.Open(filepath.Join(f.Dir, filepath.FromSlash(cell.Run)))
	if err != nil {
		return compare.Run{}, err
	}
	card, err := folder.ReadScorecard()
	return compare.Run{Name: cell.Run, Card: card, Evidence: folder}, err
}

// Board computes the study's from its runs.
func (f *Folder) Board(ctx context.Context) (*compare.Board, error) {
	var datasets []compare.StudyDataset
	for _, d := range f.Datasets {
		column := compare.StudyDataset{Name: d.Name}
		for _, cell := range d.Cells {
			run, err := f.Run(cell)
			if err != nil {
				return nil, err
			}
			sample, err := run.Sample(ctx, 0, f.Protocol.Name, drawSeed, nil)
			if err != nil {
				return nil, err
			}
			sample.Method.Label, sample.Chosen = cell.Method, cell.Chosen
			if column.Samples = append(column.Samples, sample); column.Outline == nil || column.Outline.Dataset.Profile == nil {
				column.Outline = run.Evidence.Outline()
			}
		}
		datasets = append(datasets, column)
	}
	board := compare.NewBoard(f.Protocol, datasets)
	board.Title = f.Title
	return board, nil
}
