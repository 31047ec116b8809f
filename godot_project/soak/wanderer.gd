extends CharacterBody3D
## A character that walks one way, and jumps when its wish points up.

## Sent from inside a move by a rope, too.
signal moved

const GRAVITY := 9.8

var wish := Vector3.ZERO


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED:
		moved.emit()


func _physics_process(delta: float) -> void:
	# With physics on its own thread, a question makes it catch up with a body that was just added.
	PhysicsServer3D.body_get_space(get_rid())
	if is_on_floor():
		velocity = wish
	else:
		velocity.y -= GRAVITY * delta
	move_and_slide()
