class_name Walker
extends CharacterBody3D
## A character with the usual movement script: gravity, a jump, and a velocity set every tick.

## The horizontal velocity that it asks for.
var wish := Vector3.ZERO
var jumps := false
## Whether it overwrites its horizontal velocity in the air too, as Godot's template does.
var resets_in_air := false


func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif jumps:
		velocity.y = 4.5
	if is_on_floor() or resets_in_air:
		velocity.x = wish.x
		velocity.z = wish.z
	move_and_slide()
