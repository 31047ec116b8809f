extends RefCounted
## Describes the addon's public API, one fact a line, as the engine sees it.

const SNAPSHOT := "res://tests/api/public_api.txt"
const LAYOUT_ONLY := PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY
## Enough for any default, and few enough to hide the rounding of 32-bit floats.
const DECIMALS := 6


static func describe() -> PackedStringArray:
	var lines: PackedStringArray = []
	for type in ClassDB.get_class_list():
		if type.begins_with("Leash") and _is_visible_to_scripts(type):
			lines.append("%s extends %s" % [type, ClassDB.get_parent_class(type)])
			for member in _members(type):
				lines.append("%s: %s" % [type, member])
	lines.sort()
	return lines


## Internal classes are listed like the rest, but scripts cannot name them.
static func _is_visible_to_scripts(type: String) -> bool:
	var script := GDScript.new()
	script.source_code = "var probe: %s" % type
	Engine.print_error_messages = false
	var compiles := script.reload() == OK
	Engine.print_error_messages = true
	return compiles


static func _members(type: String) -> PackedStringArray:
	var members: PackedStringArray = []
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		var value := ClassDB.class_get_integer_constant(type, constant)
		members.append("const %s = %d" % [constant, value])
	for property in ClassDB.class_get_property_list(type, true):
		if not property.usage & LAYOUT_ONLY and not property.name.begins_with("_"):
			var default: Variant = ClassDB.class_get_property_default_value(type, property.name)
			members.append("var %s: %s = %s" % [property.name, _type(property), _value(default)])
	for method in ClassDB.class_get_method_list(type, true):
		if not method.name.begins_with("_"):
			var suffix := " static" if method.flags & METHOD_FLAG_STATIC else ""
			members.append("func %s -> %s%s" % [_signature(method), _type(method.return), suffix])
	for event in ClassDB.class_get_signal_list(type, true):
		members.append("signal %s" % _signature(event))
	return members


static func _signature(method: Dictionary) -> String:
	var parameters: PackedStringArray = []
	var first_optional: int = method.args.size() - method.default_args.size()
	for parameter: Dictionary in method.args:
		var text := "%s: %s" % [parameter.name, _type(parameter)]
		if parameters.size() >= first_optional:
			text += " = " + _value(method.default_args[parameters.size() - first_optional])
		parameters.append(text)
	return "%s(%s)" % [method.name, ", ".join(parameters)]


static func _type(info: Dictionary) -> String:
	match info.type:
		TYPE_NIL:
			return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
		TYPE_OBJECT:
			return info.class_name if info.class_name else info.hint_string
		TYPE_ARRAY when info.hint_string:
			return "Array[%s]" % info.hint_string.rsplit(":", true, 1)[-1]
	return type_string(info.type)


static func _value(value: Variant) -> String:
	match typeof(value):
		TYPE_FLOAT:
			return String.num(value, DECIMALS)
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			return '"%s"' % value
		TYPE_NIL, TYPE_OBJECT:
			return "null" if value == null else value.get_class()
	return str(value)
