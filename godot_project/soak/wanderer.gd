extends CharacterBody3D
## A character that walks one way, and jumps when its wish points up.

const GRAVITY := 9.8

var wish := Vector3.ZERO


func _physics_process(delta: float) -> void:
	# With physics on its own thread, a question makes it catch up with a body that was just added.
	PhysicsServer3D.body_get_space(get_rid())
	if is_on_floor():
		velocity = wish
	else:
		velocity.y -= GRAVITY * delta
	move_and_slide()
