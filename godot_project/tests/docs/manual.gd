extends RefCounted
## Reads the code blocks of README.md and docs/*.md.


static func root() -> String:
	return ProjectSettings.globalize_path("res://").path_join("..").simplify_path()


## Each page's path from the root of the checkout.
static func pages() -> Array:
	var paths = Array(DirAccess.get_files_at(root()))
	for file in DirAccess.get_files_at(root().path_join("docs")):
		paths.append("docs/" + file)
	return paths.filter(func(path): return path.ends_with(".md"))


static func read(path: String) -> String:
	return FileAccess.get_file_as_string(root().path_join(path))


## The blocks in one language, by names such as "recipes.md: Dog". A second block under the same
## heading is "recipes.md: Dog 2".
static func blocks(language: String) -> Dictionary:
	var found = {}
	var heading_or_block = RegEx.create_from_string(r"(?ms)^#+ ([^\n]+)|^( *)```(\w*)\n(.*?)^ *```")
	for page in pages():
		var heading = ""
		for part in heading_or_block.search_all(read(page)):
			if part.get_string(1):
				heading = "%s: %s" % [page.get_file(), part.get_string(1)]
			elif part.get_string(3) == language:
				var count = found.keys().filter(func(id): return _is_under(id, heading)).size()
				var id = "%s %d" % [heading, count + 1] if count else heading
				found[id] = part.get_string(4).dedent()
	return found


static func _is_under(id: String, heading: String) -> bool:
	return id == heading or id.trim_prefix(heading + " ").is_valid_int()
