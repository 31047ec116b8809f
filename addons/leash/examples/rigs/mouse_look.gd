extends Node3D
## Turns with the mouse. Escape frees the cursor, and a click takes it back.

const STEEPEST := deg_to_rad(88.0)

## Radians for each pixel.
@export var sensitivity := 0.0025

var _looking := false


func _ready() -> void:
	_capture(true)
	# A third-person camera's arm must not collide with its own player.
	for arm: SpringArm3D in find_children("*", "SpringArm3D"):
		arm.add_excluded_object((get_parent() as CollisionObject3D).get_rid())


func _exit_tree() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion != null and _looking:
		var turn := motion.screen_relative * sensitivity
		rotation.y -= turn.x
		rotation.x = clampf(rotation.x - turn.y, -STEEPEST, STEEPEST)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		_capture(false)
	elif event is InputEventMouseButton and event.is_pressed():
		_capture(true)


func _capture(looking: bool) -> void:
	_looking = looking
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if looking else Input.MOUSE_MODE_VISIBLE
