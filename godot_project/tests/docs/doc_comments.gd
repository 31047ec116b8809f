extends RefCounted
## Reads the doc comments that also make the F1 help, from the Rust sources.

const Manual := preload("manual.gd")


## By class, then by "var name", "func name", "signal name" or "const NAME", in the order of the
## source. The class's own comment is under "class".
static func read() -> Dictionary:
	var comments = {}
	for path in _sources(Manual.root().path_join("rust/godot/src")):
		_read_file(FileAccess.get_file_as_string(path), comments)
	return comments


static func _sources(folder: String) -> Array:
	var paths = Array(DirAccess.get_files_at(folder)).map(folder.path_join)
	# A class is declared in its module's own file, which so goes first.
	paths.sort_custom(
		func(a, b): return [not a.ends_with("mod.rs"), a] < [not b.ends_with("mod.rs"), b]
	)
	for child in DirAccess.get_directories_at(folder):
		paths += _sources(folder.path_join(child))
	return paths


static func _read_file(source: String, comments: Dictionary):
	var opener = RegEx.create_from_string(r"^(?:pub )?(struct|impl) (?:\w+ for )?(\w+)")
	var item = RegEx.create_from_string(r"^(?:pub(?:\(\w+\))? )?(fn |const )?(\w+)[(:]")
	var rename = RegEx.create_from_string(r"rename = (\w+)")
	var members = {}
	var comment = []
	var attributes = ""
	for raw_line in source.split("\n"):
		var line = raw_line.strip_edges()
		if line.begins_with("///"):
			comment.append(line.trim_prefix("///").trim_prefix(" "))
			continue
		if line.begins_with("#[") or attributes.count("[") > attributes.count("]"):
			attributes += line
			continue
		var opened = opener.search(raw_line)
		var found = item.search(line)
		if opened:
			members = comments.get_or_add(opened.get_string(2), {})
			if opened.get_string(1) == "struct":
				members["class"] = "\n".join(comment)
		elif found and _kind(attributes):
			var renamed = rename.search(attributes)
			var name = renamed.get_string(1) if renamed else found.get_string(2)
			members["%s %s" % [_kind(attributes), name]] = "\n".join(comment)
		comment = []
		attributes = ""


static func _kind(attributes: String) -> String:
	var kinds = {
		"func": "func", "signal": "signal", "constant": "const", "export": "var", "var": "var"
	}
	for attribute in kinds:
		if attributes.contains("#[" + attribute):
			return kinds[attribute]
	return ""
