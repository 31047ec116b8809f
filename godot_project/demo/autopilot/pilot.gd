class_name DemoPilot
extends Node
## Plays the demo with the keyboard and mouse events that a person would make, for the tests and
## for the README's animation.


func key(code: Key, pressed: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.pressed = pressed
	_send(event)


func button(index: MouseButton, pressed: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = index
	event.pressed = pressed
	event.position = get_window().size / 2.0
	_send(event)


func hold(code: Key, seconds := 0.05) -> void:
	key(code, true)
	await wait(seconds)
	key(code, false)
	await wait(0.05)


func click(index := MOUSE_BUTTON_LEFT) -> void:
	button(index, true)
	await wait(0.05)
	button(index, false)
	await wait(0.05)


func wait(seconds: float) -> void:
	for _tick in ceili(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


## Waits until `condition` returns true, or for `seconds` at most. Returns whether it did.
func until(condition: Callable, seconds: float) -> bool:
	for _tick in ceili(seconds * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await get_tree().physics_frame
	return false


## Moves the mouse by `share` of what it takes to put the crosshair on `point`.
func turn_towards(point: Vector3, share := 1.0) -> void:
	var camera := get_viewport().get_camera_3d()
	var wanted := Basis.looking_at(point - camera.global_position).get_euler()
	var turn := Vector2(
		angle_difference(wanted.y, camera.global_rotation.y), camera.global_rotation.x - wanted.x
	)
	var event := InputEventMouseMotion.new()
	event.position = get_window().size / 2.0
	event.screen_relative = turn * share / camera.find_parent("Head").sensitivity
	_send(event)


## Brings the crosshair smoothly onto a node, which may be moving.
func aim_at(target: Node3D, offset := Vector3.ZERO, seconds := 0.1) -> void:
	var steps := ceili(seconds * Engine.physics_ticks_per_second)
	for step in steps:
		var done := smoothstep(0.0, steps, step)
		var share := (smoothstep(0.0, steps, step + 1) - done) / (1.0 - done)
		turn_towards(target.global_position + offset, share)
		await get_tree().physics_frame


## Delivers at once, so that a run is the same at any frame rate.
func _send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()
