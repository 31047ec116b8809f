extends "res://addons/leash/examples/rigs/player.gd"
## Moves as Godot's template does: the keys are the level velocity, in the air too.


func _walk(wish: Vector3, _delta: float) -> void:
	_steer(wish)
	if Controls.strength(&"jump") > 0.0:
		velocity.y = jump_speed


func _fly(wish: Vector3, delta: float) -> void:
	velocity += get_gravity() * delta
	_steer(wish)


func _steer(wish: Vector3) -> void:
	if wish:
		velocity.x = wish.x * walk_speed
		velocity.z = wish.z * walk_speed
	else:
		velocity.x = move_toward(velocity.x, 0.0, walk_speed)
		velocity.z = move_toward(velocity.z, 0.0, walk_speed)
