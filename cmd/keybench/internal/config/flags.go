package config

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Annotations that a command may put on a flag.
const (
	// MayBeEmpty marks a flag that chooses among names, of which the empty one may be one.
	MayBeEmpty = "may-be-empty"
	// ForSeveral has the advice for a user who gives more than one value.
	ForSeveral = "for-several"
)

const origin = "origin"

// Value is one value of a flag.
type Value struct {
	Text string
	// Fields are set in place of Text for a mapping in the file. A list or mapping within it is spelled as JSON.
	Fields map[string]string
	// Path makes a path in the file count from the file's folder. It is nil for a value from elsewhere.
	Path func(string) string
}

// Structured is a flag's value that the file may give as a mapping, or that has paths within it.
type Structured interface {
	SetFromFile(Value) error
}

// typed holds what the command line gives a flag, until Load checks it as it does any other value.
type typed struct {
	pflag.Value
	values []Value
}

func (t *typed) Set(text string) error {
	t.values = append(t.values, Value{Text: text})
	return nil
}

// Watch must be called before the command line is parsed. It leaves the setting of every flag to Load.
func Watch(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Value = (&typed{Value: flag.Value}); flag.DefValue == "[]" {
			flag.DefValue = "" // or the help would print it
		}
	})
	for _, sub := range cmd.Commands() {
		Watch(sub)
	}
}

func repeatable(flag *pflag.Flag) bool {
	return strings.HasSuffix(flag.Value.Type(), "Array") || strings.HasSuffix(flag.Value.Type(), "Slice")
}

// set gives a flag all its values. Errors begin with where the user wrote them.
func (c *Config) set(flag *pflag.Flag, from Origin, values []Value) error {
	_ = c.flags.SetAnnotation(flag.Name, origin, []string{string(from.Place), from.Where}) // the flag is there
	// A switch that is given twice drops nothing.
	if flag.Value.Type() == "bool" {
		values = slices.CompactFunc(values, func(a, b Value) bool { return a.Text == b.Text })
	}
	switch {
	case len(values) == 0:
		return fmt.Errorf("%s is empty", from.Where)
	case len(values) > 1 && !repeatable(flag):
		advice := append([]string{""}, flag.Annotations[ForSeveral]...)
		return fmt.Errorf("%s takes only one value, and has %d%s", from.Where, len(values), strings.Join(advice, ": "))
	}
	for _, value := range values {
		// A script's empty variable must not fall back on a default.
		if _, allowed := flag.Annotations[MayBeEmpty]; !allowed && value.Fields == nil && strings.TrimSpace(value.Text) == "" {
			return fmt.Errorf("%s is empty: give it a value, or leave it out", from.Where)
		}
		if err := SetWithin(c.flags, flag.Name, value); err != nil {
			if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
				err = invalid.Unwrap()
			}
			if number, ok := errors.AsType[*strconv.NumError](err); ok {
				err = fmt.Errorf("%q: %w", value.Text, number.Err)
			}
			return fmt.Errorf("%s: %w", from.Where, err)
		}
	}
	return nil
}

// SetWithin gives one of these flags one value, under the rules for numbers and paths.
func SetWithin(flags *pflag.FlagSet, name string, value Value) (err error) {
	flag := flags.Lookup(name)
	structured, isStructured := flag.Value.(Structured)
	kind := strings.TrimRight(flag.Value.Type(), "0123456789")
	switch placeholder, _ := pflag.UnquoteUsage(flag); {
	case isStructured && value.Path != nil:
		flag.Changed = true
		return structured.SetFromFile(value)
	case value.Fields != nil:
		return errors.New("expected a plain value")
	case kind == "int" || kind == "uint":
		if value.Text, err = decimal(value.Text); err != nil {
			return err
		}
	case kind == "float" && strings.ContainsAny(value.Text, "xX_"):
		return fmt.Errorf("%q is not a decimal number", value.Text)
	case value.Path != nil && (placeholder == "PATH" || placeholder == "FILE" || placeholder == "DIR"):
		value.Text = value.Path(value.Text)
	}
	return flags.Set(flag.Name, value.Text)
}

// decimal drops leading zeros, for which pflag and YAML would read a number as octal.
func decimal(text string) (string, error) {
	number, ok := new(big.Int).SetString(text, 10)
	if !ok {
		return "", fmt.Errorf("%q is not a whole decimal number", text)
	}
	return number.String(), nil
}
