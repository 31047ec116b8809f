extends Node3D
## Turns a model to face the way that its parent, a CharacterBody3D, is moving.

## m/s. Slower than this, it keeps its heading.
const LEAST_SPEED := 0.3
## 1/s.
const TURN_RATE := 12.0

@onready var _body: CharacterBody3D = get_parent()


func _physics_process(delta: float) -> void:
	var travel := _body.velocity.slide(Vector3.UP)
	if travel.length() > LEAST_SPEED:
		var heading := atan2(-travel.x, -travel.z)
		global_rotation.y = lerp_angle(global_rotation.y, heading, 1.0 - exp(-TURN_RATE * delta))
