class_name SampleTest
extends ToolTest
## Runs the manual's GDScript samples, each named as in manual.gd.
##
## A sample is a whole script that starts with `extends`, or a fragment: statements, functions, or
## both. A fragment runs on a stage, whose nodes it may reach by path or through variables.

const Manual := preload("manual.gd")
const MEMBER_WORDS := ["var", "const", "signal", "enum", "func", "static", "class"]


func source_of(id: String) -> String:
	var samples = Manual.blocks("gdscript")
	check(id in samples, "the manual has no sample '%s'" % id)
	return samples.get(id, "")


func compile(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	equal(script.reload(), OK, "this does not compile:\n" + source)
	return script


## A floor, a crate on a leash of 4 m from a post, and a player with both tools.
func stage() -> Node3D:
	var level := Node3D.new()
	var parts := {
		Floor = ground(),
		Post = block(Vector3(0, 0.5, 0)),
		Crate = crate(Vector3(2, 0.5, 0)),
		Player = walker(Vector3(0, 0.9, 5)),
	}
	var camera = place(Camera3D.new(), Vector3.ZERO, parts.Player)
	for node in [camera, LeashArtifact.new(), LeashGrapple.new()]:
		node.name = node.get_class()
		if node != camera:
			parts.Player.add_child(node)
	parts.Leash = Leash.between(parts.Post, parts.Crate, 4.0)
	for part in parts:
		if parts[part].get_parent():
			remove_child(parts[part])
		parts[part].name = part
		level.add_child(parts[part])
	return level


## Runs a fragment on `level`, with `extras` as more variables, and returns the level.
func run_fragment(id: String, extras := {}, level := stage()) -> Node3D:
	var variables := {
		leash = level.get_node("Leash"),
		post = level.get_node("Post"),
		crate = level.get_node("Crate"),
		player = level.get_node("Player"),
		artifact = level.get_node("Player/LeashArtifact"),
		grapple = level.get_node("Player/LeashGrapple"),
	}
	variables.merge(extras, true)
	level.set_script(compile(_as_script(source_of(id), variables)))
	for variable in variables:
		level.set(variable, variables[variable])
	enter(level)
	await level.run_statements()
	return level


func enter(level: Node3D):
	get_tree().root.add_child(level)
	get_tree().current_scene = level


## Beside functions, a fragment's variables are members. Everything else runs once.
func _as_script(fragment: String, variables: Dictionary) -> String:
	var has_functions := ("\n" + fragment).contains("\nfunc ")
	var members := ""
	var statements := ""
	var in_member := false
	for line in fragment.split("\n"):
		if line and line[0] not in "\t)]}":
			var declares := line.get_slice(" ", 0) in MEMBER_WORDS or line[0] in "@#"
			in_member = has_functions and declares
		if in_member:
			members += line + "\n"
		else:
			statements += "\t" + line + "\n"
	for variable in variables:
		if not RegEx.create_from_string(r"(?m)^(@.* )?var %s\b" % variable).search(members):
			members = "var %s: %s\n" % [variable, variables[variable].get_class()] + members
	return "extends Node3D\n%s\nfunc run_statements() -> void:\n\tpass\n%s" % [members, statements]
