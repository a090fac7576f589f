package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards/compare"
)

// Study is methods on datasets under seeds. Each cell is a plain run, which is reused for as long as nothing that decides it changes.
//
// A whole study is [Study.Run], or its steps: [Study.Open], [OpenStudy.Work], [OpenStudy.Finish] and [OpenStudy.Close].
type Study struct {
	Title string
	// Settings have the methods, the protocols, and how plugins are started. A method's parameter may sweep values, as in "0.1|1|10".
	// With no protocol it is the default one. The ranking is on that, or else on the first.
	Settings Settings
	Datasets []StudyDataset
	// Seeds are the settings' own if there are none.
	Seeds []uint64
	// Controls are methods that join wherever they apply, unless the settings have them.
	Controls []params.Spec
	Scores   []StudyScores
	// Fixed is set by [OpenStudy.Handover].
	Fixed *fixedInputs
}

// StudyDataset is one column of the board.
type StudyDataset struct {
	// Name is that of the data's file, or else of its source, if it is empty.
	Name string
	// Settings say what is read and how it is cut. Their methods, protocols, seed and ways to start plugins are the study's.
	Settings Settings
}

// StudyOptions say how and where a study is done. Out is required; Join, Data, Attempts and Snapshots are not used.
type StudyOptions struct {
	Options
	// Shared lets other shards work on the folder meanwhile. Such a study cannot be finished.
	Shared bool
	// Say is told what a user should know: of waiting, and of data that was left out. It may be nil.
	Say func(message string)
}

// StudyResult is a finished study.
type StudyResult struct {
	Board *compare.Board
	// Failed and FailedAudit have the labels of the methods that did so in any run, under any protocol.
	Failed, FailedAudit []string
	// Made counts the runs that this process made, and Reused those that it found finished.
	Made, Reused int
}

// OpenStudy is a checked study that holds its folder.
type OpenStudy struct {
	study     Study
	options   StudyOptions
	folder    *studyfolder.Folder
	protocols []protocols.Choice
	columns   []*column
	entries   []*entry
	// plugins has each program once, by its key.
	plugins map[string]*studyPlugin
	// environment is a hash of the variables that the settings pass on, with their values.
	environment string
	// retried says that failures stand, since they are this update's own.
	retried bool

	// made has the name of each run that this process has finished.
	made sync.Map
	// mutex guards the calls of the options' functions.
	mutex sync.Mutex
}

// Run brings the study's folder up to date.
func (s Study) Run(ctx context.Context, options StudyOptions) (*StudyResult, error) {
	open, err := s.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer open.Close()
	if err := open.Work(ctx, Shard{}); err != nil {
		return nil, err
	}
	return open.Finish(ctx)
}

// Open checks all that can be checked without reading data, and only then creates or locks the folder. The caller closes the study.
func (s Study) Open(ctx context.Context, options StudyOptions) (_ *OpenStudy, err error) {
	options.Jobs = cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))
	o := &OpenStudy{study: s, options: options, plugins: map[string]*studyPlugin{}}
	defer func() {
		if err != nil {
			o.Close()
		}
	}()
	for _, step := range []func(context.Context) error{o.checkSettings, o.findDatasets, o.findMethods, o.findScores, o.fixPlugins, o.checkSources, o.checkMethods, o.lock} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return o, nil
}

func (o *OpenStudy) checkSettings(context.Context) (err error) {
	s := &o.study
	switch {
	case o.options.Out == "":
		return errors.New("name the study's folder with --out")
	case len(s.Datasets) == 0:
		return errors.New("there is no dataset")
	case len(s.Settings.Methods)+len(s.Scores) == 0:
		return errors.New("there is no method to run")
	case len(s.Seeds) == 0:
		s.Seeds = []uint64{s.Settings.Seed}
	}
	for i, seed := range s.Seeds {
		if slices.Contains(s.Seeds[:i], seed) {
			return fmt.Errorf("seed %d is given twice", seed)
		}
	}
	if len(s.Settings.Protocols) == 0 {
		s.Settings.Protocols = []params.Spec{{Name: protocols.Default}}
	}
	if o.protocols, err = protocols.Choose(s.Settings.Protocols); err != nil {
		return err
	}
	if o.folder, err = studyfolder.ToUpdate(absolute(o.options.Out)); err != nil {
		return err
	}
	ranked := max(0, slices.IndexFunc(o.protocols, func(c protocols.Choice) bool { return c.Name == protocols.Default }))
	o.folder.Title, o.folder.Seeds, o.folder.Protocol = s.Title, s.Seeds, o.protocols[ranked].Identity
	if o.environment = environmentKey(s.Settings.Env); s.Fixed != nil {
		o.environment = s.Fixed.Environment
	}
	return nil
}

func (o *OpenStudy) lock(ctx context.Context) error {
	if o.study.Fixed != nil {
		o.folder.LockedElsewhere()
	} else if err := o.folder.Lock(ctx, o.options.Shared, func() { o.say("waiting for another keybench that is working on %s", o.options.Out) }); err != nil {
		return err
	}
	return o.storePlugins()
}

// Names has each dataset's.
func (o *OpenStudy) Names() (names []string) {
	for _, c := range o.columns {
		names = append(names, c.name)
	}
	return names
}

// Dir is the study's folder.
func (o *OpenStudy) Dir() string { return o.folder.Dir }

// Close ends the study's processes, removes its temporary files and releases the folder. It may be called twice.
func (o *OpenStudy) Close() {
	for _, p := range o.plugins {
		if p.snapshot.Close(); p.describer != nil {
			p.describer.Close()
		}
	}
	if o.folder != nil {
		o.folder.Close()
	}
}

func (o *OpenStudy) say(format string, args ...any) {
	if o.options.Say != nil {
		o.call(func() { o.options.Say(fmt.Sprintf(format, args...)) })
	}
}

func (o *OpenStudy) call(callback func()) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	callback()
}

// hidden are the paths that no method may see: the folder, and all data and scores.
func (o *OpenStudy) hidden() []string {
	paths := append([]string{o.folder.Dir}, o.options.Hidden...)
	for _, c := range o.columns {
		for _, path := range c.settings.inputs() {
			paths = append(paths, *path)
		}
	}
	for _, scores := range o.study.Scores {
		paths = append(paths, absolute(scores.Path))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
