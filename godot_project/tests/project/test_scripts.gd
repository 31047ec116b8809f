extends LeashTest
## Untyped declarations are errors in this project, so a script that compiles is typed.


func test_the_extension_is_loaded():
	check(GDExtensionManager.is_extension_loaded("res://addons/leash/leash.gdextension"))


func test_every_script_outside_the_tests_compiles():
	for path in _scripts_under("res://"):
		var script: GDScript = load(path)
		check(script != null and script.get_instance_base_type() != &"", path)


func _scripts_under(folder: String) -> Array:
	var paths = []
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if child != "tests":
			paths.append_array(_scripts_under(folder.path_join(child)))
	return paths
