// Package sdk turns a Go program into a keybench plugin: fill in a [Method] or a [Source] and call [Serve].
package sdk

import (
	"context"
	"os"
	"path/filepath"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
)

type (
	// Param declares a parameter. Make one with Int, Float, Bool or String.
	Param = params.Param
	// Values holds the user's value, or the default, for every declared parameter.
	Values = params.Values
)

// These declare a parameter from its name, default and help.
var (
	Int    = params.Int
	Float  = params.Float
	Bool   = params.Bool
	String = params.String
)

// Plugin is a Method or a Source.
type Plugin interface {
	describe() *wire.Description
	register(*grpc.Server)
}

// Serve answers keybench's calls, and returns when keybench is done with this process.
func Serve(p Plugin) {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		Plugins:         plugin.PluginSet{"keybench": &served{plugin: p, stdout: os.Stdout, stderr: os.Stderr}},
		Logger:          hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(wire.MaxMessage),
				grpc.StaticStreamWindowSize(wire.Window), grpc.StaticConnWindowSize(wire.Window),
				grpc.WriteBufferSize(wire.Buffer), grpc.ReadBufferSize(wire.Buffer),
				grpc.NumStreamWorkers(4), // spares each call the growing of a new stack; go-plugin's own streams hold two
				grpc.UnaryInterceptor(recoverUnary), grpc.StreamInterceptor(recoverStream))...)
		},
	})
}

type served struct {
	plugin.NetRPCUnsupportedPlugin
	wire.UnimplementedPluginServer
	plugin         Plugin
	stdout, stderr *os.File
}

func (s *served) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	wire.RegisterPluginServer(server, s)
	s.plugin.register(server)
	return nil
}

func (*served) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, nil
}

// Describe is the first call to every process.
func (s *served) Describe(context.Context, *wire.Empty) (*wire.Description, error) {
	// go-plugin has by now rerouted both streams over gRPC, where a crash would lose the end of the output.
	os.Stdout, os.Stderr = s.stdout, s.stderr
	return s.plugin.describe(), nil
}

func besideExecutable(paths []string) []string {
	executable, _ := os.Executable() // without it the paths stay relative, and keybench reports them missing
	absolute := make([]string, len(paths))
	for i, path := range paths {
		if absolute[i] = path; !filepath.IsAbs(path) {
			absolute[i] = filepath.Join(filepath.Dir(executable), path)
		}
	}
	return absolute
}

// usersMistake marks an error as one in the parameters or data, not in the plugin.
func usersMistake(err error) error {
	return status.Error(codes.InvalidArgument, err.Error())
}
