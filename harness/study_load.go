package harness

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/scorecards"
)

// dataRecord is what the folder remembers of files that it has read.
type dataRecord struct {
	Identity struct {
		Source, Fingerprint string
		Synthetic           bool
		Plugin              *scorecards.Plugin
		Custom              datasets.Options
	}
	// Parameters are the source's, without typed text.
	Parameters map[string]string
}

// identify parses the data only if the folder has not seen these very files under these settings.
func (o *OpenStudy) identify(ctx context.Context, c *column) error {
	if c.record != nil {
		return nil
	}
	err := o.hash(c)
	if err != nil {
		return err
	}
	c.record = &dataRecord{}
	key := studyfolder.Key(c.source.identity(), o.startKey(c.source, c.hashed))
	mayReadMore := c.source.program.External && (c.settings.NoSandbox || len(c.settings.AllowRead) > 0)
	if !c.repeatable || mayReadMore || !o.folder.Recall(key, c.record) {
		if _, err := o.load(ctx, c); err != nil {
			return err
		}
		// Files that were edited since they were hashed are not those of the key.
		if now, _, _ := c.settings.byContent(o.folder.Dir); c.repeatable && reflect.DeepEqual(now, c.hashed) {
			if err = o.folder.Remember(key, c.record); err == nil && c.asked.Source.Name == "" {
				err = o.folder.Remember(c.recognitionKey(), c.settings.Source.Name)
			}
		}
	}
	for _, other := range o.columns {
		if other != c && other.record != nil && studyfolder.Key(other.record.Identity) == studyfolder.Key(c.record.Identity) {
			o.say("warning: %s and %s are the same data, which so counts twice", other.name, c.name)
		}
	}
	return err
}

// load reads, cuts and plans the data, once for all cells.
func (o *OpenStudy) load(ctx context.Context, c *column) (_ *Run, err error) {
	if c.loaded != nil {
		return c.loaded, nil
	}
	// Its source must see the dataset, even where another is inside it.
	hidden := slices.DeleteFunc(o.hidden(), func(path string) bool {
		return slices.ContainsFunc(c.settings.inputs(), func(own *string) bool {
			inner, err := filepath.Rel(*own, path)
			return err == nil && filepath.IsLocal(inner) && path != o.folder.Dir
		})
	})
	r := &Run{settings: c.settings, options: Options{Catalog: o.options.Catalog, Out: o.folder.Dir, Hidden: hidden}}
	defer r.Close()
	if r.options.Snapshots, err = o.snapshotOf(c.source); err != nil {
		return nil, err
	}
	if err := r.loadAndPlan(ctx, o.protocols); err != nil {
		return nil, fmt.Errorf("dataset %s: %w", c.name, err)
	}
	described, record := r.Data.Describe(r.attempts), dataRecord{Parameters: c.asked.withoutSecrets(r.attempts).Source.Given}
	id := &record.Identity
	id.Source, id.Fingerprint, id.Synthetic, id.Plugin, id.Custom = described.Source, described.Fingerprint, described.Synthetic, described.Plugin, r.attempts.Custom
	if c.record.Identity.Fingerprint == "" {
		*c.record = record
	} else if c.record.Identity.Fingerprint != id.Fingerprint {
		return nil, fmt.Errorf("dataset %s has changed while the study was running, or its source does not give the same typing each time", c.name)
	}
	for _, note := range r.Data.Notes {
		if note.Warns() {
			o.say("warning: left out of %s: %s: %d", c.name, note.What, note.Count)
		}
	}
	c.loaded = r
	return r, nil
}
