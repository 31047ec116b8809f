extends "res://addons/leash/examples/rigs/player.gd"
## Keeps its run and its fall in variables of its own, and reads `velocity` only as it starts.

## 1/s.
const EASING := 10.0

var _run := Vector3.ZERO
var _fall_speed := -velocity.y


func _walk(wish: Vector3, delta: float) -> void:
	_fall_speed = -jump_speed if Controls.strength(&"jump") > 0.0 else 0.0
	_go(wish, delta)


func _fly(wish: Vector3, delta: float) -> void:
	_fall_speed += get_gravity().length() * delta
	_go(wish, delta)


func _go(wish: Vector3, delta: float) -> void:
	_run = _run.lerp(wish * walk_speed, EASING * delta)
	velocity = _run + Vector3.DOWN * _fall_speed
