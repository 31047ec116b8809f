class_name DemoTest
extends LeashTest
## Opens a demo scene, and plays it by input events.

var pilot := DemoPilot.new()
var scene: Node
var hud: DemoHud


func _init():
	add_child(pilot)


func open(path: String) -> void:
	get_tree().change_scene_to_file(path)
	await ticks(10)
	scene = get_tree().current_scene
	hud = scene.get_node_or_null("%Hud")


func part(unique_name: String) -> Node:
	return scene.get_node("%" + unique_name)


## The first number in a line of the HUD, after its colon.
func figure(line: StringName) -> float:
	var text := hud.get_line(line).get_slice(": ", 1).get_slice(" ", 0)
	return text.to_float() if text.is_valid_float() else NAN
