extends "res://addons/leash/examples/rigs/mouse_look.gd"
## Hands its heading to the body, since Godot's template walks the way that the body faces.


func _input(event: InputEvent) -> void:
	super(event)
	get_parent_node_3d().rotate_y(rotation.y)
	rotation.y = 0.0
