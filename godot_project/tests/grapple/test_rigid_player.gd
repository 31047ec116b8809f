extends "res://tests/grapple/any_player.gd"


func make_player(at: Vector3) -> PhysicsBody3D:
	var body := undamped(crate(at, 80.0, 0.6))
	body.lock_rotation = true
	return body
