extends RefCounted
## Makes docs/reference.md. The engine gives the names, types and defaults, and the doc comments the
## text.

const DocComments := preload("doc_comments.gd")
const PublicApi := preload("res://tests/api/public_api.gd")
const PAGE := "docs/reference.md"
const INTRODUCTION := """# Class reference

The text is the same as the editor's F1 help. `cargo xtask reference` writes this page from the doc
comments in `rust/godot/src`, so make changes there.

A bad value gets one error, and the old value stays. Properties have `get_` and `set_` methods.
"""
## For each kind of member: its heading, and its table's first columns.
const TABLES := {
	"var": ["properties", "| Property | Type | Default |"],
	"func": ["methods", "| Method | Returns |"],
	"signal": ["signals", "| Signal |"],
	"const": ["constants", "| Constant | Value |"],
}

## Classes and members with no doc comment.
var undocumented := []
var text := INTRODUCTION

var _comments := DocComments.read()
var _api := PublicApi.describe()


func _init():
	var types = Array(_api).filter(func(line): return " extends " in line and ":" not in line)
	types = types.map(func(line): return line.get_slice(" ", 0))
	text += (
		"\n%s\n" % " · ".join(types.map(func(type): return "[%s](#%s)" % [type, type.to_lower()]))
	)
	for type in types:
		text += "\n## %s\n\nExtends %s.\n\n" % [type, ClassDB.get_parent_class(type)]
		text += _comment(type, "class") + "\n"
		for kind in TABLES:
			_add_table(type, kind)


func _add_table(type: String, kind: String):
	var prefix = "%s: %s " % [type, kind]
	var order = _comments.get(type, {}).keys()
	var rows = []
	for line in _api:
		if not line.begins_with(prefix):
			continue
		var declaration = line.trim_prefix(prefix)
		var name = RegEx.create_from_string(r"\w+").search(declaration).get_string()
		if _is_listed(type, kind, name):
			var key = "%s %s" % [kind, name]
			var meaning = _comment(type, key).replace("\n", " ").replace("  ", " ")
			var cells = _cells(type, kind, name, declaration) + [meaning]
			rows.append([order.find(key), "| %s |\n" % " | ".join(cells)])
	if rows.is_empty():
		return
	rows.sort()
	var columns = TABLES[kind][1]
	text += "\n### %s %s\n\n%s Meaning |\n" % [type, TABLES[kind][0], columns]
	text += "|---".repeat(columns.count("|")) + "|\n"
	text += "".join(rows.map(func(row): return row[1]))


func _cells(type: String, kind: String, name: String, declaration: String) -> Array:
	match kind:
		"var":
			var default = declaration.get_slice(" = ", 1).replace("inf", "INF")
			var value_type = declaration.get_slice(" = ", 0).get_slice(": ", 1)
			return ["`%s`" % name, value_type, _default(_property(type, name), default)]
		"func":
			var result = declaration.get_slice(" -> ", 1)
			var label = "static " if result.ends_with(" static") else ""
			return [
				label + "`%s`" % declaration.get_slice(" -> ", 0), result.trim_suffix(" static")
			]
		"const":
			return ["`%s`" % name, declaration.get_slice(" = ", 1)]
	return ["`%s`" % declaration]


## With its unit, or the name that the inspector shows for it.
func _default(property: Dictionary, value: String) -> String:
	var hint = property.hint_string
	if property.hint == PROPERTY_HINT_ENUM:
		return "`%s` (%s)" % [value, hint.get_slice(",", value.to_int()).get_slice(":", 0)]
	var unit = " " + hint.get_slice("suffix:", 1) if "suffix:" in hint else ""
	return "`%s`%s" % [value, "°" if "degrees" in hint else unit]


## Accessors and internal properties are left out, as in the editor's help.
func _is_listed(type: String, kind: String, name: String) -> bool:
	if kind == "var":
		return not _property(type, name).usage & PROPERTY_USAGE_INTERNAL
	var is_accessor = name.left(4) in ["get_", "set_"] and _property(type, name.substr(4))
	return not (kind == "func" and is_accessor)


func _property(type: String, name: String) -> Dictionary:
	for property in ClassDB.class_get_property_list(type, true):
		if property.name == name:
			return property
	return {}


func _comment(type: String, key: String) -> String:
	var comment = _comments.get(type, {}).get(key, "")
	if comment.is_empty():
		undocumented.append("%s: %s" % [type, key])
	return comment
