class_name ToolTest
extends RopeTest
## Builders for the tests of the leash tool and the grapple.


## A leash tool on a kinematic player that stays where it is put.
func artifact(at := Vector3.ZERO, settings := {}) -> LeashArtifact:
	var player := block(at, Vector3.ONE * 0.5)
	return equip(LeashArtifact.new(), player, settings)


## Gives the tool to a player, aiming along the tool's own -Z.
func equip(tool: Node3D, player: Node3D, settings := {}) -> Node3D:
	tool.aim = tool
	for property in settings:
		tool.set(property, settings[property])
	player.add_child(tool)
	return tool


## A node that the grapple can hook, with its collider as a child.
func hook_point(at: Vector3) -> Node3D:
	var point := place(Node3D.new(), at)
	point.add_to_group("grappling_node")
	point.add_child(add_box(StaticBody3D.new(), Vector3.ONE * 0.4))
	return point


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	await ticks(1)


func mouse(button: MouseButton, pressed: bool, at := Vector2.ZERO) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.pressed = pressed
	event.position = at
	await send(event)


func click(button := MOUSE_BUTTON_LEFT, at := Vector2.ZERO) -> void:
	await mouse(button, true, at)
	await mouse(button, false, at)
