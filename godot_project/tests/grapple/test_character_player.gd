extends "res://tests/grapple/any_player.gd"


func make_player(at: Vector3) -> PhysicsBody3D:
	return walker(at)


func test_a_script_that_overwrites_its_velocity_swings_to_the_far_side():
	hooked(Vector3(3, -4, 0))
	player.resets_in_air = true
	await seconds(0.5 * SwingLog.exact_period(5.0, asin(0.6)))
	near(player.position, Vector3(-3, -4, 0), 0.02)


func test_steering_against_the_rope_holds_it_out_to_one_side():
	hooked(Vector3(3, -4, 0))
	await each_tick(3.0, func(): player.velocity.x += G * 0.75 / 60.0)
	near(player.position.x, 3.0, 0.1)
