package child

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// message is a protobuf message whose fields go by name. Protocols 5 and 6 use
// the same names, so one piece of code serves both.
type message struct{ protoreflect.Message }

func (m message) field(name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

func (m message) has(name protoreflect.Name) bool {
	field := m.field(name)
	return field != nil && m.Has(field)
}

func (m message) get(name protoreflect.Name) protoreflect.Value { return m.Get(m.field(name)) }
func (m message) text(name protoreflect.Name) string            { return m.get(name).String() }
func (m message) flag(name protoreflect.Name) bool              { return m.get(name).Bool() }
func (m message) child(name protoreflect.Name) message          { return message{m.get(name).Message()} }

func (m message) edit(name protoreflect.Name) message {
	return message{m.Mutable(m.field(name)).Message()}
}

func (m message) setText(name protoreflect.Name, text string) {
	m.Set(m.field(name), protoreflect.ValueOfString(text))
}

func (m message) setBytes(name protoreflect.Name, data []byte) {
	m.Set(m.field(name), protoreflect.ValueOfBytes(data))
}

func (m message) setInt(name protoreflect.Name, n int64) {
	m.Set(m.field(name), protoreflect.ValueOfInt64(n))
}

func (m message) setValue(name protoreflect.Name, v *tfprotov6.DynamicValue) {
	if v != nil {
		m.edit(name).setBytes("msgpack", v.MsgPack)
	}
}

func (m message) setIdentity(name protoreflect.Name, identity *tfprotov6.ResourceIdentityData) {
	if identity != nil {
		m.edit(name).setValue("identity_data", identity.IdentityData)
	}
}

// setCapabilities says that we can keep write-only values out of state, and cannot defer.
func (m message) setCapabilities() {
	can := m.edit("client_capabilities")
	can.Set(can.field("write_only_attributes_allowed"), protoreflect.ValueOfBool(true))
}

func listOf[T any](m message, name protoreflect.Name, read func(message) T) []T {
	list := m.get(name).List()
	items := make([]T, list.Len())
	for i := range items {
		items[i] = read(message{list.Get(i).Message()})
	}
	return items
}

func mapOf[T any](m message, name protoreflect.Name, read func(message) T) map[string]T {
	entries := map[string]T{}
	m.get(name).Map().Range(func(key protoreflect.MapKey, entry protoreflect.Value) bool {
		entries[key.String()] = read(message{entry.Message()})
		return true
	})
	return entries
}

func (m message) value(name protoreflect.Name) *tfprotov6.DynamicValue {
	v := m.child(name)
	return &tfprotov6.DynamicValue{MsgPack: v.get("msgpack").Bytes(), JSON: v.get("json").Bytes()}
}

func (m message) identity(name protoreflect.Name) *tfprotov6.ResourceIdentityData {
	if !m.has(name) {
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: m.child(name).value("identity_data")}
}

func (m message) deferred() *tfprotov6.Deferred {
	if !m.has("deferred") {
		return nil
	}
	return &tfprotov6.Deferred{Reason: tfprotov6.DeferredReason(m.child("deferred").get("reason").Enum())}
}

func (m message) capabilities() *tfprotov6.ServerCapabilities {
	can := m.child("server_capabilities")
	return &tfprotov6.ServerCapabilities{PlanDestroy: can.flag("plan_destroy"), GetProviderSchemaOptional: can.flag("get_provider_schema_optional")}
}

func (m message) diagnostics() []*tfprotov6.Diagnostic {
	return listOf(m, "diagnostics", readDiagnostic)
}

func readDiagnostic(m message) *tfprotov6.Diagnostic {
	return &tfprotov6.Diagnostic{
		Severity: tfprotov6.DiagnosticSeverity(m.get("severity").Enum()),
		Summary:  m.text("summary"), Detail: m.text("detail"), Attribute: readPath(m.child("attribute")),
	}
}

func readPath(m message) *tftypes.AttributePath {
	return tftypes.NewAttributePathWithSteps(listOf(m, "steps", func(step message) tftypes.AttributePathStep {
		switch {
		case step.has("attribute_name"):
			return tftypes.AttributeName(step.text("attribute_name"))
		case step.has("element_key_string"):
			return tftypes.ElementKeyString(step.text("element_key_string"))
		default:
			return tftypes.ElementKeyInt(step.get("element_key_int").Int())
		}
	}))
}
