package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/plugins/params"
)

// column is a dataset in a study.
type column struct {
	name string
	// asked are the settings as the user gave them. settings have whole paths and the source's name, and hashed has hashes for paths.
	asked, settings, hashed Settings
	// repeatable says that hashed is set, and covers all inputs.
	repeatable bool
	request    plugin.Request
	source     *studyPlugin
	// record is nil until the data is identified.
	record *dataRecord
	// doubtful says that it may well be refused: no source recognizes it, or a file of scores must fit it.
	doubtful bool
	// imported are the cells of its score files.
	imported []studyfolder.Cell
	// loaded has the data, the attempts and the plan, while its runs need them.
	loaded *Run
}

// DataName is the name that a dataset gets from its file or folder.
func DataName(path string) string {
	name := filepath.Base(absolute(path))
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return name
	}
	name = strings.TrimSuffix(name, ".gz")
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

func (o *OpenStudy) findDatasets(context.Context) error {
	for _, d := range o.study.Datasets {
		c := &column{name: d.Name, asked: o.study.Settings}
		own := d.Settings.Flags()
		for i, flag := range c.asked.Flags() {
			if flag.OfDataset() {
				flag.CopyFrom(own[i])
			}
		}
		if err := o.findSource(c); err != nil {
			return err
		}
		o.columns = append(o.columns, c)
	}
	return nameColumns(o.columns)
}

func (o *OpenStudy) findSource(c *column) (err error) {
	c.settings = c.asked
	s := &c.settings
	for _, path := range s.inputs() {
		if _, err := os.Stat(*path); err != nil {
			return fmt.Errorf("%s: %w", *path, errors.Unwrap(err))
		}
		*path = absolute(*path)
	}
	if err := s.Attempts.Check(); err != nil {
		return c.asked.inData(err)
	}
	if s.Source.Name == "" && s.Data != "" {
		if err := o.recognize(c); err != nil {
			return err
		}
	}
	if c.request, err = o.options.Catalog.Request(Source, s.Source); err == nil {
		s.Source, c.source = c.request.Spec, o.pluginOf(c.request)
	}
	return err
}

// recognize asks the sources only of files that are new, since each may unpack a whole workbook.
func (o *OpenStudy) recognize(c *column) error {
	if err := o.hash(c); err != nil {
		return err
	}
	s, catalog := &c.settings, o.options.Catalog
	if !c.repeatable || !o.folder.Recall(c.recognitionKey(), &s.Source.Name) {
		s.Source.Name = catalog.Recognize(s.Data)
		c.doubtful = !slices.ContainsFunc(catalog, func(i Installed) bool { return i.Name == s.Source.Name && i.Recognizes != nil && i.Recognizes(s.Data) })
	}
	return nil
}

func (c *column) recognitionKey() string { return studyfolder.Key("source", c.hashed.Data) }

// hash reads the dataset's files, once.
func (o *OpenStudy) hash(c *column) (err error) {
	if !c.repeatable {
		c.hashed, c.repeatable, err = c.settings.byContent(o.folder.Dir)
	}
	return err
}

// nameColumns tells apart files of one name by their folders, and generated data by its number.
func nameColumns(columns []*column) error {
	names := make([]string, len(columns))
	for i, c := range columns {
		if names[i] = cmp.Or(c.name, plugin.FileName(c.settings.Source.Name)); c.name == "" && c.settings.Data != "" {
			names[i] = DataName(c.settings.Data)
		}
	}
	for i, c := range columns {
		switch alone := !slices.Contains(names[:i], names[i]) && !slices.Contains(names[i+1:], names[i]); {
		case alone || c.name != "":
			c.name = names[i]
		case c.settings.Data != "":
			c.name = filepath.Base(filepath.Dir(c.settings.Data)) + "/" + names[i]
		default:
			c.name = fmt.Sprintf("%s-%d", names[i], i+1)
		}
		if strings.ContainsFunc(c.name, unicode.IsControl) {
			return fmt.Errorf("%q is no name for a dataset", c.name)
		} else if slices.ContainsFunc(columns[:i], func(other *column) bool { return other.name == c.name }) {
			return fmt.Errorf("two datasets are called %q: name them, as in --data PATH,name=NAME", names[i])
		}
	}
	return nil
}

func (o *OpenStudy) checkSources(context.Context) error {
	for _, c := range o.columns {
		var err error
		if c.source.failed != nil {
			err = c.source.failed.Failure
		} else if _, _, err = c.request.Resolve(c.source.description); err != nil {
			err = fmt.Errorf("%w (a dataset's own keys, such as name and cut, go before source=)", err)
		}
		if err != nil {
			return fmt.Errorf("dataset %s: source %s: %w", c.name, c.source.name(), err)
		}
	}
	return nil
}

// words spell the dataset as the value of --data.
func (c *column) words() []string {
	s := c.asked
	parts := []string{s.Data, "name=" + c.name}
	for _, flag := range s.changedFlags() {
		if flag.OfDataset() && flag.Name != "data" && flag.Name != "source" {
			parts = append(parts, flag.Name+"="+fmt.Sprint(flag.value()))
		}
	}
	if s.Source.Name != "" {
		parts = append(parts, "source="+params.Spec{Name: s.Source.Name, Given: c.record.Parameters}.String())
	}
	return []string{"--data", strings.TrimPrefix(strings.Join(parts, ","), ",")}
}
