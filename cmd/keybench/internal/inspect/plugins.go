package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/protocols"
)

// listing is a method, source or protocol.
type listing struct {
	Name       string         `json:"name"`
	Kind       string         `json:"kind"`
	Version    string         `json:"version"`
	Summary    string         `json:"summary"`
	Needs      []string       `json:"needs,omitempty"`
	Parameters []params.Param `json:"parameters"`
}

func describe(ctx context.Context, program launch.Program, options launch.Options) (listing, error) {
	request := plugin.Request{Program: program, Spec: params.Spec{Name: program.Path}}
	opened, process, err := plugin.Open(ctx, request, nil, snapshot.Options{Launch: options})
	if err != nil {
		return listing{}, err
	} else if opened.Failure != nil {
		return listing{}, opened.Failure
	}
	defer opened.Snapshot.Close()
	defer process.Close()
	d := process.Description
	l := listing{Name: d.Name, Kind: string(harness.Source), Version: d.Version, Summary: d.Summary}
	if traits := d.GetMethod(); traits != nil {
		l.Kind, l.Needs = string(harness.Method), needs(traits)
	}
	l.Parameters, err = wire.DecodeParams(d.Parameters)
	return l, err
}

func needs(traits *wire.MethodTraits) []string {
	var needs []string
	switch traits.Background {
	case wire.Background_BACKGROUND_OPTIONAL:
		needs = append(needs, "background, if there is one")
	case wire.Background_BACKGROUND_REQUIRED:
		needs = append(needs, "background")
	}
	switch traits.Text {
	case wire.Text_TEXT_FIXED:
		needs = append(needs, "fixed text")
	case wire.Text_TEXT_FREE:
		needs = append(needs, "free text")
	}
	return append(needs, traits.Channels...)
}

func protocolListings() []listing {
	var listings []listing
	for _, p := range protocols.All() {
		listings = append(listings, listing{Name: p.Name, Kind: "protocol", Version: strconv.Itoa(p.Version), Summary: p.Summary, Parameters: p.Params})
	}
	return listings
}

// Plugins lists everything that can be named. A plugin that does not start is listed with the reason.
func Plugins(ctx context.Context, catalog harness.Catalog, options launch.Options) (*document.Document, error) {
	listings := make([]listing, len(catalog))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, installed := range catalog {
		group.Go(func() (err error) {
			if listings[i], err = describe(ctx, installed.Program, options); errors.Is(err, launch.ErrCannotConfine) {
				return err
			} else if err != nil {
				listings[i] = listing{Kind: "broken", Summary: err.Error()}
			}
			if failure, ok := errors.AsType[*launch.Failure](err); ok && failure.Output != "" {
				listings[i].Summary += ": " + failure.Output[strings.LastIndexByte(failure.Output, '\n')+1:]
			}
			listings[i].Name = installed.Name
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	listings = append(listings, protocolListings()...)
	doc := &document.Document{Data: listings}
	for _, kind := range []string{"Method", "Source", "Protocol", "Broken"} {
		var table *document.Table
		for _, l := range listings {
			if !strings.EqualFold(l.Kind, kind) {
				continue
			}
			if table == nil {
				table = doc.Table(kind, "Version", "Summary")
			}
			table.Add(l.Name, l.Version, l.Summary)
		}
	}
	doc.Paragraph("keybench plugins NAME shows the parameters.")
	return doc, nil
}

// Plugin shows one method, source or protocol with its parameters.
func Plugin(ctx context.Context, catalog harness.Catalog, name string, options launch.Options) (*document.Document, error) {
	for _, l := range protocolListings() {
		if l.Name == name {
			return l.document(), nil
		}
	}
	program, err := catalog.Find(harness.AnyKind, name)
	if err != nil {
		return nil, err
	}
	l, err := describe(ctx, program, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l.document(), nil
}

func (l listing) document() *document.Document {
	doc := &document.Document{Data: l}
	doc.Heading("%s, a %s, version %s", l.Name, l.Kind, cmp.Or(l.Version, "unknown"))
	if l.Summary != "" {
		doc.Paragraph("%s", l.Summary)
	}
	if len(l.Needs) > 0 {
		doc.Paragraph("Needs: %s.", strings.Join(l.Needs, "; "))
	}
	if len(l.Parameters) == 0 {
		doc.Paragraph("It has no parameters.")
		return doc
	}
	table := doc.Table("Parameter", "Default", "Values", "Meaning")
	for _, p := range l.Parameters {
		values := cmp.Or(strings.Join(p.Choices, ", "), string(p.Type))
		if p.Min != nil {
			values += " from " + document.Number(*p.Min, -1)
		}
		if p.Max != nil {
			values += " to " + document.Number(*p.Max, -1)
		}
		table.Add(p.Name, fmt.Sprint(p.Default), values, p.Help)
	}
	return doc
}
