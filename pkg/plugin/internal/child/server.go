package child

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	// The protocol's messages are internal to these packages, which register them.
	// A copy of our own would clash with theirs in the registry.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// protocol5Names holds the calls that protocol 6 renamed.
var protocol5Names = map[protoreflect.Name]protoreflect.Name{
	"GetSchema":                  "GetProviderSchema",
	"PrepareProviderConfig":      "ValidateProviderConfig",
	"Configure":                  "ConfigureProvider",
	"Stop":                       "StopProvider",
	"ValidateResourceTypeConfig": "ValidateResourceConfig",
	"ValidateDataSourceConfig":   "ValidateDataResourceConfig",
}

// Server makes protocol 6 calls to a child that speaks protocol 5 or 6.
type Server struct {
	conn    *grpc.ClientConn
	methods map[protoreflect.Name]method
}

type method struct {
	path    string
	in, out protoreflect.MessageType
}

func newServer(conn *grpc.ClientConn, version int) (*Server, error) {
	file := "tfplugin6.proto"
	if version == 5 {
		file = "tfplugin5.proto"
	}
	descriptor, err := protoregistry.GlobalFiles.FindFileByPath(file)
	if err != nil {
		return nil, err
	}
	service := descriptor.Services().ByName("Provider")
	s := &Server{conn: conn, methods: map[protoreflect.Name]method{}}
	for i := range service.Methods().Len() {
		m := service.Methods().Get(i)
		in, inErr := protoregistry.GlobalTypes.FindMessageByName(m.Input().FullName())
		out, outErr := protoregistry.GlobalTypes.FindMessageByName(m.Output().FullName())
		if err := errors.Join(inErr, outErr); err != nil {
			return nil, err
		}
		s.methods[cmp.Or(protocol5Names[m.Name()], m.Name())] = method{"/" + string(service.FullName()) + "/" + string(m.Name()), in, out}
	}
	return s, nil
}

// invoke makes a call. The reply is readable, and empty, beside an error.
func (s *Server) invoke(ctx context.Context, name protoreflect.Name, fill func(in message)) (message, error) {
	m := s.methods[name]
	in, out := message{m.in.New()}, message{m.out.New()}
	fill(in)
	return out, s.conn.Invoke(ctx, m.path, in.Interface(), out.Interface())
}

// ValidateProviderConfig drops protocol 5's prepared configuration, as Terraform does.
func (s *Server) ValidateProviderConfig(ctx context.Context, r *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	out, err := s.invoke(ctx, "ValidateProviderConfig", func(in message) { in.setValue("config", r.Config) })
	return &tfprotov6.ValidateProviderConfigResponse{Diagnostics: out.diagnostics()}, err
}

// ConfigureProvider makes the call of that name.
func (s *Server) ConfigureProvider(ctx context.Context, r *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	out, err := s.invoke(ctx, "ConfigureProvider", func(in message) {
		in.setText("terraform_version", r.TerraformVersion)
		in.setValue("config", r.Config)
		in.setCapabilities()
	})
	return &tfprotov6.ConfigureProviderResponse{Diagnostics: out.diagnostics()}, err
}

// StopProvider makes the call of that name.
func (s *Server) StopProvider(ctx context.Context, _ *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	out, err := s.invoke(ctx, "StopProvider", func(message) {})
	return &tfprotov6.StopProviderResponse{Error: out.text("Error")}, err
}

// CallFunction makes the call of that name without arguments, and drops the result.
func (s *Server) CallFunction(ctx context.Context, r *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	out, err := s.invoke(ctx, "CallFunction", func(in message) { in.setText("name", r.Name) })
	if !out.has("error") {
		return &tfprotov6.CallFunctionResponse{}, err
	}
	return &tfprotov6.CallFunctionResponse{Error: &tfprotov6.FunctionError{Text: out.child("error").text("text")}}, err
}

// ValidateDataResourceConfig makes the call of that name.
func (s *Server) ValidateDataResourceConfig(ctx context.Context, r *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	out, err := s.invoke(ctx, "ValidateDataResourceConfig", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setValue("config", r.Config)
	})
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: out.diagnostics()}, err
}

// ReadDataSource makes the call of that name.
func (s *Server) ReadDataSource(ctx context.Context, r *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	out, err := s.invoke(ctx, "ReadDataSource", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setValue("config", r.Config)
		in.setValue("provider_meta", r.ProviderMeta)
		in.setCapabilities()
	})
	return &tfprotov6.ReadDataSourceResponse{State: out.value("state"), Deferred: out.deferred(), Diagnostics: out.diagnostics()}, err
}

// ValidateListResourceConfig makes the call of that name.
func (s *Server) ValidateListResourceConfig(ctx context.Context, r *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	out, err := s.invoke(ctx, "ValidateListResourceConfig", func(in message) {
		in.setText("type_name", r.TypeName)
		in.setValue("config", r.Config)
		in.setValue("include_resource_object", r.IncludeResourceObject)
		in.setValue("limit", r.Limit)
	})
	return &tfprotov6.ValidateListResourceConfigResponse{Diagnostics: out.diagnostics()}, err
}

// ListResource reads the stream to its end, or to the limit, before it returns.
func (s *Server) ListResource(ctx context.Context, r *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m := s.methods["ListResource"]
	in := message{m.in.New()}
	in.setText("type_name", r.TypeName)
	in.setValue("config", r.Config)
	in.setInt("limit", r.Limit)
	stream, err := s.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, m.path)
	if err != nil {
		return nil, err
	}
	// A stream that the server ended gives its reason to RecvMsg.
	if err := stream.SendMsg(in.Interface()); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var results []tfprotov6.ListResourceResult
	for int64(len(results)) < r.Limit {
		event := message{m.out.New()}
		if err := stream.RecvMsg(event.Interface()); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		results = append(results, tfprotov6.ListResourceResult{Identity: event.identity("identity"), Diagnostics: listOf(event, "diagnostic", readDiagnostic)})
	}
	return &tfprotov6.ListResourceServerStream{Results: slices.Values(results)}, nil
}
