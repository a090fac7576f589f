package runfolder

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Format is the version of the run folder's layout. One of format 1 has a scorecard of schema 1.
const Format = 2

// Manifest is run.json.
type Manifest struct {
	// Keybench is the version that started the run.
	Keybench string `json:"keybench"`
	// Command repeats the run: the words after "keybench".
	Command []string `json:"command"`
	// Settings let the command that made the run resume it.
	Settings json.RawMessage    `json:"settings,omitempty"`
	Outline  scorecards.Outline `json:"outline"`
	Jobs     []Job              `json:"jobs"`
	// Requests identify each method as far as is known without starting it.
	Requests []string `json:"requests,omitempty"`
	// SourceVersions and MethodVersions are those of the plugins' interpreters and libraries, by name.
	SourceVersions map[string]string   `json:"source_versions,omitempty"`
	MethodVersions []map[string]string `json:"method_versions,omitempty"`
	// TrainedWith has an entry for each method.
	TrainedWith []TrainingInputs `json:"trained_with,omitempty"`

	// Stamp marks the files that belong to this run, and MethodStamps each method's.
	Stamp        string   `json:"stamp"`
	MethodStamps []string `json:"method_stamps"`
}

// TrainingInputs describe what a method's models can have seen besides their background.
type TrainingInputs struct {
	Claims []string `json:"claims,omitempty"`
	Assets []string `json:"assets,omitempty"`
}

// Job says where the scores of a set are: in those of the jobs that name it, in their order.
type Job struct {
	Name       string   `json:"name"`
	Background string   `json:"background,omitempty"`
	Sets       []string `json:"sets"`
}

// sealedManifest has its checksum over the bytes as stored, so that later releases can add fields.
type sealedManifest struct {
	Format   int             `json:"format"`
	Checksum string          `json:"checksum"`
	Run      json.RawMessage `json:"run"`
}

func digest(parts ...any) string {
	text, _ := json.Marshal(parts) // plain data, and a RawMessage only once it has been parsed
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

func (m *Manifest) stamp() {
	shared := m.Outline
	shared.Entrants = nil
	if m.Stamp == "" {
		m.Stamp = digest(shared, m.Jobs, m.Requests)
	}
	m.MethodStamps = append(m.MethodStamps, make([]string, len(m.Outline.Entrants)-len(m.MethodStamps))...)
	for i, entrant := range m.Outline.Entrants {
		if m.MethodStamps[i] == "" {
			m.MethodStamps[i] = digest(m.Stamp, entrant)
		}
	}
}

func (f *Folder) writeManifest() error {
	f.Manifest.stamp()
	f.Manifest.Outline.Keybench = f.Manifest.Keybench
	format := Format
	if f.Manifest.Outline.Schema == 1 {
		format = 1
	}
	run, err := json.Marshal(f.Manifest)
	if err != nil {
		return err
	}
	return WriteJSON(filepath.Join(f.Dir, ManifestFile), sealedManifest{format, digest(json.RawMessage(run)), run})
}

func parseManifest(path string, text []byte) (*Manifest, error) {
	var sealed sealedManifest
	if err := json.Unmarshal(text, &sealed); err != nil {
		return nil, &DamageError{path, "it is not valid JSON"}
	}
	if sealed.Format > Format {
		return nil, fmt.Errorf("%s has format %d, and this keybench reads up to %d: %w", path, sealed.Format, Format, scorecards.ErrNewer)
	}
	var m Manifest
	decoder := json.NewDecoder(bytes.NewReader(sealed.Run))
	decoder.UseNumber() // so that parameters keep their spelling
	if sealed.Format < 1 || sealed.Checksum != digest(sealed.Run) || decoder.Decode(&m) != nil ||
		len(m.MethodStamps) != len(m.Outline.Entrants) || len(m.Outline.Protocols) == 0 {
		return nil, &DamageError{path, "its checksum does not match"}
	}
	if !sound(&m.Outline) {
		return nil, &DamageError{path, "it has a number out of range"}
	}
	if m.Outline.Keybench = m.Keybench; sealed.Format == 1 {
		m.Outline.Schema = 1
		for i := range m.Outline.Entrants {
			m.Outline.Entrants[i].Migrate()
		}
	}
	return &m, nil
}

// allowedPaths are outside every hash, so all of a run's jobs must have had the same.
func (m *Manifest) allowedPaths() []string {
	var settings struct {
		AllowRead []string `json:"allow_read"`
	}
	_ = json.Unmarshal(m.Settings, &settings) // scores from a file have no settings
	return slices.Compact(slices.Sorted(slices.Values(settings.AllowRead)))
}

// adopt checks that another manifest is of the same run. It takes over the methods that could not
// start before and can now, and reports whether there were any.
func (m *Manifest) adopt(other *Manifest) (changed bool, err error) {
	was, now := &m.Outline, &other.Outline
	var differences []string
	differ := func(what string, a, b any) {
		if digest(a) != digest(b) {
			differences = append(differences, what)
		}
	}
	differ("the data", was.Dataset.Fingerprint, now.Dataset.Fingerprint)
	differ("the source", []any{was.Dataset.Source, was.Dataset.Plugin}, []any{now.Dataset.Source, now.Dataset.Plugin})
	differ("the seed", was.Seed, now.Seed)
	differ("the text, cut, features, dither or training data", was.CustomSettings, now.CustomSettings)
	differ("the protocols", was.Protocols, now.Protocols)
	differ("the paths of --allow-read", m.allowedPaths(), other.allowedPaths())
	differ("the number of methods", len(m.Requests), len(other.Requests))
	if len(differences) == 0 {
		differ("the jobs, which this version of keybench cuts differently", m.Jobs, other.Jobs)
		for i, before := range was.Entrants {
			after := now.Entrants[i]
			if was.Schema == 1 { // it recorded less and pooled the models, and is finished as it began
				after.Trains, after.EnrollsOnOne, after.Summary = false, false, ""
			}
			switch {
			case m.Requests[i] != other.Requests[i]:
				differences = append(differences, fmt.Sprintf("the file, parameters or audit of method %q", before.Label))
			case after.StartFailure != "": // its jobs will fail in turn
			case before.StartFailure != "":
				was.Entrants[i], m.MethodStamps[i], changed = after, "", true
				if i < min(len(m.MethodVersions), len(other.MethodVersions)) {
					m.MethodVersions[i] = other.MethodVersions[i]
				}
				if i < min(len(m.TrainedWith), len(other.TrainedWith)) {
					m.TrainedWith[i] = other.TrainedWith[i]
				}
			default:
				differ(fmt.Sprintf("the version, modules, assets or confinement of method %q", before.Label), before, after)
			}
		}
	}
	if len(differences) > 0 {
		return false, errors.New("it differs in " + strings.Join(differences, "; "))
	}
	return changed, nil
}

// sound reports whether figures can be computed from the outline. A checksum does not show that, since anyone can make one.
func sound(o *scorecards.Outline) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(o.Trials)), func(n int) bool { return n < 0 }) &&
		!slices.ContainsFunc(o.Results, func(r protocols.Planned) bool { return !slices.Contains([]int{0, 2, 4}, len(r.Threshold)) })
}
