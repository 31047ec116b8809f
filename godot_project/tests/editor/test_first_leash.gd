@tool
extends EditorTest
## Follows "A first leash, with no code" of docs/getting-started.md, and plays the result.

const EXAMPLES := "res://addons/leash/examples/"


func test_first_leash():
	_drop("props/stage.tscn", Vector3.ZERO)
	_drop("rigs/first_person_leash.tscn", Vector3(0, 1, 7))
	var box = _drop("props/crate.tscn", Vector3(3, 5, 0))
	await select([anchor(Vector3(0, 5, 0)), box])
	await press(button("Tie with a leash"))
	var leash = scene.get_node("Leash")
	equal(await warning(leash), "")
	await save()

	var output = []
	var project = ProjectSettings.globalize_path("res://")
	var arguments = ["--headless", "--no-header", "--fixed-fps", "60", "--path", project]
	arguments += ["--script", "res://tests/editor/play_first_leash.gd", "--", scene.scene_file_path]
	equal(OS.execute(OS.get_executable_path(), arguments, output, true), 0)
	var lines = Array(output[0].split("\n", false))
	equal(lines.filter(func(line): return "ERROR" in line or "WARNING" in line), [])
	below(lines[-1].to_float(), -2.0, "the crate swings to the far side")

	leash.max_length = 3.6
	leash.offset_b = Vector3(-0.4, 0, 0)
	leash.style = load("res://addons/leash/styles/hemp.tres")
	await _focus_on_selection()
	await screenshot("editor")


func _drop(path, at):
	var node = load(EXAMPLES + path).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	node.position = at
	scene.add_child(node)
	node.owner = scene
	return node


func _focus_on_selection():
	var view = controls("Node3DEditorViewport")[0]
	for menu in view.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == "Focus Selection":
				menu.id_pressed.emit(menu.get_item_id(index))
	await seconds(1.0)
