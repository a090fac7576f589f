// Package studyfolder stores a study: a list of cells, each of which is a plain run folder with one method.
package studyfolder

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/keybench/keybench/internal/runfolder"
	"github.com/keybench/keybench/internal/suggest"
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
	// Seeds are those asked for. A method has only the first if it draws no random numbers, or fails under it.
	Seeds    []uint64  `json:"seeds"`
	Datasets []Dataset `json:"datasets"`
	// Checksum covers the other fields, since no run shows that a label was changed or a seed left out.
	Checksum string `json:"checksum"`
}

// manifestChecksum is of a manifest's content, however it is spaced, and whichever fields this release knows.
func manifestChecksum(text []byte) string {
	var fields map[string]any
	_ = json.Unmarshal(text, &fields) // it has been parsed or written as a manifest
	delete(fields, "checksum")
	return Key(fields)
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
	// Sweep has the settings that were chosen from.
	Sweep []Setting `json:"sweep,omitempty"`
}

// Folder is an open study.
type Folder struct {
	Dir string
	Manifest
	// Outdated says that an update began after the manifest was written, and has not ended.
	Outdated bool
	// edited says that the manifest does not match its checksum.
	edited bool

	// lock is held while the study is being updated. Without it, nothing is written.
	lock *flock.Flock
	// summaries has each run's, once it has been read.
	summaries sync.Map
}

// Is reports whether dir holds a study, which may be unfinished.
func Is(dir string) bool { return has(dir, ManifestFile) || has(dir, lockFile) }

func has(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// Open reads a finished study's manifest.
func Open(dir string) (*Folder, error) {
	path, f := filepath.Join(dir, ManifestFile), &Folder{Dir: dir, Outdated: has(dir, unfinishedFile)}
	if f.Outdated && !has(dir, ManifestFile) {
		return nil, fmt.Errorf("the study in %s is unfinished: give its command again", dir)
	}
	text, err := runfolder.ReadRegular(path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &f.Manifest); f.Format > Format {
		return nil, fmt.Errorf("%s has format %d, and this keybench reads up to %d: %w", path, f.Format, Format, scorecards.ErrNewer)
	} else if err != nil || len(f.Datasets) == 0 {
		return nil, &runfolder.DamageError{Path: path, Cause: "it is not a study's manifest"}
	}
	f.edited = f.Checksum != manifestChecksum(text)
	for _, d := range f.Datasets {
		if len(d.Cells) == 0 {
			return nil, &runfolder.DamageError{Path: path, Cause: "a dataset has no cell"}
		}
	}
	if slices.ContainsFunc(f.Runs(), func(run string) bool { return !filepath.IsLocal(run) }) {
		return nil, &runfolder.DamageError{Path: path, Cause: "it names a run outside the study"}
	}
	return f, nil
}

// Runs lists those that the study uses, each once.
func (m *Manifest) Runs() (runs []string) {
	for _, d := range m.Datasets {
		for _, cell := range d.Cells {
			runs = append(runs, cell.Run)
			for _, setting := range cell.Sweep {
				runs = append(runs, setting.Run)
			}
		}
	}
	slices.Sort(runs)
	return slices.Compact(runs)
}

// Path is a run's folder.
func (f *Folder) Path(run string) string { return filepath.Join(f.Dir, filepath.FromSlash(run)) }

// Run opens a cell's. Its Evidence is a *runfolder.Folder.
func (f *Folder) Run(cell Cell) (compare.Run, error) {
	folder, err := runfolder.Open(f.Path(cell.Run))
	if err != nil {
		return compare.Run{}, err
	}
	card, err := folder.ReadScorecard()
	return compare.Run{Name: cell.Run, Card: card, Evidence: folder}, err
}

// RankOn has the board rest on another of the study's protocols. Sweeps keep the values that they chose. It goes before any summary is read.
func (f *Folder) RankOn(protocol string) error {
	first, err := runfolder.Open(f.Path(f.Datasets[0].Cells[0].Run))
	if err != nil {
		return err
	}
	var names []string
	for _, p := range first.Outline().Protocols {
		if names = append(names, p.Name); p.Name == protocol {
			f.Protocol = p
			return nil
		}
	}
	return fmt.Errorf("in this study: %w", suggest.Unknown("protocol", protocol, names))
}

// Board computes the study's from the summaries of its runs.
func (f *Folder) Board(ctx context.Context) (*compare.Board, error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	datasets := make([]compare.StudyDataset, len(f.Datasets))
	for i, d := range f.Datasets {
		column := &datasets[i]
		column.Name, column.Samples = d.Name, make([]*compare.Sample, len(d.Cells))
		group.Go(func() error {
			first, err := runfolder.Open(f.Path(d.Cells[0].Run))
			if err == nil {
				column.Outline = first.Outline()
			}
			return err
		})
		for j, cell := range d.Cells {
			group.Go(func() error {
				summary, err := f.Summary(ctx, cell.Run)
				if err == nil {
					sample := summary.Sample
					sample.Method.Label, sample.Chosen, column.Samples[j] = cell.Method, cell.Chosen, &sample
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	board := compare.NewBoard(f.Protocol, datasets)
	board.Title = f.Title
	return board, nil
}
