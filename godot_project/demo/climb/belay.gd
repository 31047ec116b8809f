extends "pitch.gd"
## A crate that must reach the jetty gently. That opens the gate.

signal smashed

## m/s. The crate survives a landing up to this speed.
const SAFE_SPEED := 4.0
## m. How far the gate sinks.
const GATE_TRAVEL := 2.3

var _is_delivered := false
var _fall_speed := 0.0

@onready var _crate: RigidBody3D = $Crate


func _physics_process(_delta: float) -> void:
	if $Jetty not in _crate.get_colliding_bodies():
		# A contact is reported after it has slowed the crate, so the speed is let fade.
		_fall_speed = maxf(-_crate.linear_velocity.y, 0.9 * _fall_speed)
		return
	set_physics_process(false)
	if _fall_speed > SAFE_SPEED:
		smashed.emit()
	else:
		_is_delivered = true
		create_tween().tween_property($Gate, ^"position:y", -GATE_TRAVEL, 0.8)


func is_cleared() -> bool:
	return _is_delivered
