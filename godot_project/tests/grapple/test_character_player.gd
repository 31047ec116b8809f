extends "res://tests/grapple/any_player.gd"


func make_player(at: Vector3) -> PhysicsBody3D:
	return walker(at)


func test_a_script_that_erases_the_swing_is_warned_of_once():
	hooked(Vector3(3, -4, 0))
	player.resets_in_air = true
	expect_error("erases the swing")
	await seconds(3.0)


func test_steering_against_the_rope_is_not_mistaken_for_that():
	hooked(Vector3(3, -4, 0))
	await each_tick(3.0, func(): player.velocity.x += G * 0.75 / 60.0)
	near(player.position.x, 3.0, 0.1)
