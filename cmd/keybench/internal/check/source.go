package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/launch"
)

type sourceChecker struct {
	*checker
	data     *harness.Data
	readTime time.Duration
}

func (c *checker) source(ctx context.Context) {
	if !c.try(ctx, "parameters", declarationsFix, c.declarations) {
		return
	}
	c.first.Close()
	s := &sourceChecker{checker: c}
	if c.try(ctx, "reading", "mend the error above, or the data if it is at fault", s.reading) {
		c.try(ctx, "repeatability", "mend the error above, which only a second reading met", s.repeatability)
		c.try(ctx, "speed", "", s.speed)
	}
	c.try(ctx, "empty input", "report wrong data with its file, line and cause (raise InputError in Python)", s.emptyInput)
}

func (s *sourceChecker) read(ctx context.Context, path string) (*harness.Data, error) {
	settings := s.settings
	settings.Source, settings.Data = s.spec, path
	return harness.Load(ctx, s.catalog, settings, s.snapshot)
}

func (s *sourceChecker) reading(ctx context.Context) (_ string, err error) {
	if _, err := os.Stat(s.settings.Data); s.settings.Data != "" && err != nil {
		return "", fmt.Errorf("--data: %w", err)
	}
	start := time.Now()
	s.data, err = s.read(ctx, s.settings.Data)
	s.readTime = time.Since(start)
	if _, refused := errors.AsType[*launch.Refusal](err); refused && s.settings.Data == "" {
		return "", skip("give it something to read with --data")
	} else if _, failed := asFailure(err); failed || ctx.Err() != nil {
		return "", err
	} else if err != nil {
		return "", flaw{err.Error(), "write at least one recording, with times in milliseconds (in Go, microseconds) and the standard channel names"}
	}
	return fmt.Sprintf("%d recordings of %d subjects", len(s.data.Recordings), len(s.data.Subjects)), nil
}

func (s *sourceChecker) repeatability(ctx context.Context) (string, error) {
	again, err := s.read(ctx, s.settings.Data)
	if err == nil && again.Fingerprint != s.data.Fingerprint {
		return "", flaw{"a second reading gave other recordings", "sort folder listings, use no clock, and seed random numbers from a parameter"}
	}
	return "a second reading has the same fingerprint", err
}

func (s *sourceChecker) speed(context.Context) (string, error) {
	keystrokes := 0
	for _, recording := range s.data.Recordings {
		keystrokes += recording.Len()
	}
	return fmt.Sprintf("%d keystrokes in %v, with start-up", keystrokes, roughly(s.readTime)), nil
}

// emptyInput accepts any error that blames the data.
func (s *sourceChecker) emptyInput(ctx context.Context) (string, error) {
	if s.data != nil && s.settings.Data == "" {
		return "", skip("it reads no file")
	}
	path, kind := filepath.Join(s.scratch, "empty"+filepath.Ext(s.settings.Data)), "file"
	create := func() error { return os.WriteFile(path, nil, 0o600) }
	if info, err := os.Stat(s.settings.Data); err == nil && info.IsDir() {
		kind, create = "folder", func() error { return os.Mkdir(path, 0o700) }
	}
	if err := create(); err != nil {
		return "", err
	}
	_, err := s.read(ctx, path)
	if _, crashed := errors.AsType[*launch.Failure](err); crashed || ctx.Err() != nil {
		return "", err
	} else if err == nil {
		return "", flaw{"it found typing in an empty " + kind, "read the path that the source is given, and no other"}
	}
	return "an empty " + kind + " is an error in the data", nil
}
