package sdk

import (
	"google.golang.org/grpc"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
)

// Source describes a reader or generator of typing.
type Source struct {
	Name, Version string
	// Summary is one line for "keybench plugins".
	Summary string
	Params  []Param
	// Assets are the files and folders that the source reads besides the data, relative to its executable.
	Assets []string
	// Remarks go into the notes of every scorecard: what a reader of the figures must know of this data.
	Remarks []string
	// Read writes every recording to out. Its error tells the user what is wrong with the data or
	// the parameters: it should name the file, line and cause, and never quote what was typed.
	Read func(request Request, out Output) error
}

// Request is what the user asked a source to read.
type Request struct {
	// Path is the absolute form of --data, or empty.
	Path   string
	Params Values
}

// Output takes what a source reads. It is safe for concurrent use.
type Output interface {
	// Write copies the recording, so its slices may be reused. Recordings may come in any order.
	// Those with the same four labels are pieces of one, and must share a clock.
	Write(Recording) error
	// Note counts something that was met and handled, such as "auto-repeat events".
	Note(what string, count int)
	// Drop counts rows that are left out, by their reason.
	Drop(why string, count int)
	// OrderSessionsByTime says that session labels carry no order, so that their first presses decide it.
	OrderSessionsByTime()
	// OrderSamplesByTime does the same for sample labels.
	OrderSamplesByTime()
	// MarkSynthetic says that no person typed this.
	MarkSynthetic()
}

// Recording is one subject's keystrokes on one keyboard in one session and sample. Only Subject must be set.
type Recording struct {
	Subject, Keyboard, Session, Sample string
	Keystrokes                         []Keystroke
	// Channels hold a value for each keystroke, NaN where one is missing. Their names are pressure,
	// size, x, y, and accel_, rotation_ or gravity_ followed by x, y or z.
	Channels map[string][]float64
}

// Keystroke is one press and release, in microseconds on any clock.
type Keystroke struct {
	// Key is a character or a usual name; keybench makes "BKSP" and "Key.backspace" one.
	Key            string
	Press, Release int64
}

func (s Source) describe() *wire.Description {
	return &wire.Description{
		Name: s.Name, Version: s.Version, Summary: s.Summary,
		Parameters: wire.EncodeParams(s.Params),
		Files:      besideExecutable(s.Assets),
		Kind:       &wire.Description_Source{Source: &wire.SourceTraits{Contract: wire.SourceContract}},
	}
}

func (s Source) register(server *grpc.Server) {
	wire.RegisterSourceServer(server, sourceServer{source: s})
}

type sourceServer struct {
	wire.UnimplementedSourceServer
	source Source
}

func (s sourceServer) Read(request *wire.ReadRequest, stream wire.Source_ReadServer) error {
	values, err := params.Resolve(s.source.Params, request.Parameters)
	if err != nil {
		return usersMistake(err)
	}
	out := &batcher{send: stream.Send, summary: &wire.Summary{Remarks: s.source.Remarks}}
	if err := s.source.Read(Request{Path: request.Path, Params: values}, out); err != nil {
		return usersMistake(err)
	}
	return out.finish()
}
