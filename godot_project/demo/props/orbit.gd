extends Node3D
## The pivot of a camera. Drag to turn it, and roll the wheel to zoom.

## Radians for each pixel.
const SENSITIVITY := 0.005
const ZOOM_STEP := 1.1
## 1/s.
const FOLLOW_RATE := 4.0

## Optional. The pivot trails this node, and turns with it.
@export var follows: Node3D

var _heading := 0.0

@onready var _camera: Camera3D = $Camera


func _physics_process(delta: float) -> void:
	if follows != null:
		var share := 1.0 - exp(-FOLLOW_RATE * delta)
		var turn := angle_difference(_heading, follows.global_rotation.y) * share
		position = position.lerp(follows.global_position, share)
		rotation.y += turn
		_heading += turn


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var click := event as InputEventMouseButton
	if motion != null and motion.button_mask != 0:
		rotation.y -= motion.screen_relative.x * SENSITIVITY
		rotation.x = clampf(rotation.x - motion.screen_relative.y * SENSITIVITY, -1.4, 0.0)
	elif click != null and click.pressed and click.button_index == MOUSE_BUTTON_WHEEL_UP:
		_camera.position.z = maxf(_camera.position.z / ZOOM_STEP, 2.0)
	elif click != null and click.pressed and click.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		_camera.position.z = minf(_camera.position.z * ZOOM_STEP, 80.0)
