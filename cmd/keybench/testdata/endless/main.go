// Endless is a source that sends one reply for ever. It does without the SDK, which would not send these.
package main

import (
	"context"
	"strings"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/keybench/keybench/plugins/wire"
)

type endless struct {
	plugin.NetRPCUnsupportedPlugin
	wire.UnimplementedPluginServer
	wire.UnimplementedSourceServer
}

func (e *endless) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	wire.RegisterPluginServer(server, e)
	wire.RegisterSourceServer(server, e)
	return nil
}

func (*endless) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, nil
}

func (*endless) Describe(context.Context, *wire.Empty) (*wire.Description, error) {
	return &wire.Description{Name: "endless", Kind: &wire.Description_Source{Source: &wire.SourceTraits{Contract: wire.SourceContract}}}, nil
}

// Read takes what to send from the end of the data's path.
func (*endless) Read(request *wire.ReadRequest, stream grpc.ServerStreamingServer[wire.ReadReply]) error {
	recordings, keystrokes := 1, 0
	switch {
	case strings.HasSuffix(request.Path, "recordings"):
		recordings = 1 << 12
	case strings.HasSuffix(request.Path, "keystrokes"):
		keystrokes = 1 << 16
	default:
		keystrokes = wire.MaxMessage / 16
	}
	labels, lengths, times := make([]string, recordings), make([]uint32, recordings), make([]byte, 8*keystrokes)
	lengths[0] = uint32(keystrokes)
	reply := &wire.ReadReply{Part: &wire.ReadReply_Recordings{Recordings: &wire.Recordings{
		Subjects: labels, Keyboards: labels, Sessions: labels, Samples: labels, KeyNames: []string{"a"},
		Keystrokes: &wire.Keystrokes{Lengths: wire.Append(nil, lengths), Keys: times[:2*keystrokes], Press: times, Release: times},
	}}}
	for {
		if err := stream.Send(reply); err != nil {
			return err
		}
	}
}

func main() {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake, Plugins: plugin.PluginSet{"keybench": &endless{}}, GRPCServer: plugin.DefaultGRPCServer,
	})
}
