class_name DemoMenu
extends Control
## The list of scenes, opened with Escape.

const SCENES: Dictionary[String, String] = {
	"The yard": "res://demo/yard/yard.tscn",
	"The climb": "res://demo/climb/climb.tscn",
	"Swing course": "res://demo/swing_course/swing_course.tscn",
	"Crane": "res://demo/crane/crane.tscn",
	"Tow truck": "res://demo/tow_truck/tow_truck.tscn",
	"Dog round a tree": "res://demo/dog_and_tree/dog_and_tree.tscn",
	"Block and tackle": "res://demo/block_and_tackle/block_and_tackle.tscn",
	"Zip line": "res://demo/zip_line/zip_line.tscn",
	"A thousand ropes": "res://demo/thousand_ropes/thousand_ropes.tscn",
	"Two players": "res://demo/multiplayer/two_players.tscn",
}

var pauses := true

var _mouse_mode := Input.MOUSE_MODE_VISIBLE


func _ready() -> void:
	for title in SCENES:
		var button := Button.new()
		button.text = title
		button.pressed.connect(_play.bind(SCENES[title]))
		%Entries.add_child(button)


func _input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		get_viewport().set_input_as_handled()
		if visible:
			close()
		else:
			open()


func open() -> void:
	show()
	get_tree().paused = pauses
	_mouse_mode = Input.mouse_mode
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	var scene := get_tree().current_scene
	var present := SCENES.values().find(scene.scene_file_path) if scene != null else 0
	(%Entries.get_child(maxi(present, 0)) as Button).grab_focus()


func close() -> void:
	hide()
	get_tree().paused = false
	Input.mouse_mode = _mouse_mode


func _play(path: String) -> void:
	close()
	get_tree().change_scene_to_file(path)


func _restart() -> void:
	close()
	get_tree().reload_current_scene()


func _quit() -> void:
	get_tree().quit()
