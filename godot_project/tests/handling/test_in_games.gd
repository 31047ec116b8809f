extends HandlingTest
## Grips and friction with what games add: slow motion, offsets, floors, moving tops and sleep.


func _exit_tree():
	Engine.time_scale = 1.0


func test_a_climb_and_a_rappel_keep_to_game_time():
	Engine.time_scale = 0.25
	await ticks(2)
	var climber := mover("Template", Vector3.DOWN * 6.0)
	grip_on(climber, hanging(anchor(), 10.0), 6.0, {climb_speed = 1.0})
	var body := ball(Vector3(5, -2, 0), 80.0)
	grip_on(body, hanging(anchor(Vector3.RIGHT * 5.0), 20.0), 2.0, {slip_force = 600.0})
	await ticks(120)
	for _tick in 120:
		var before := Vector2(climber.position.y, body.linear_velocity.y)
		await ticks(1)
		var change := (Vector2(climber.position.y, body.linear_velocity.y) - before) * 240.0
		near(change, Vector2(1.0, 600.0 / 80.0 - G), 0.03)


func test_a_crate_hangs_under_a_grip_on_its_corner():
	await for_each([0.0, 1.0], _hang_by_a_corner, [60, 240])


func _hang_by_a_corner(climb_speed, at, label):
	var box := crate(at + Vector3(0.5, -8.5, 0), 30.0)
	box.linear_damp = 3.0
	box.angular_damp = 3.0
	var grip := grip_on(box, null, -1.0, {climb_speed = climb_speed})
	grip.position = Vector3(-0.5, 0.5, 0)
	check(grip.grab(hanging(anchor(at), 10.0), 8.0), label)
	var stretched := func(): return grip.global_position.distance_to(at) - grip.distance
	below(await peak(5.0, stretched), 0.01, label)
	near(grip.global_position - box.position, Vector3.UP * sqrt(0.5), 0.03, label)
	near(grip.distance, 8.0 - 5.0 * climb_speed, 0.15, label)


func test_a_grip_on_the_floor_walks_along_a_handrail_and_a_tight_one_is_held():
	await for_each([0.0, INF], _walk_along_a_rail, [60, 240])


func _walk_along_a_rail(slip_force, at, label):
	strip(at)
	var leash := cable(anchor(at + STANDING), anchor(at + STANDING + Vector3.RIGHT * 10.0), 10.1)
	var player := mover("Template", at + STANDING + Vector3.RIGHT * 2.0)
	await ticks(3)
	grip_on(player, leash, 2.02, {slip_force = slip_force})
	player.wish = Vector3.RIGHT * 3.0
	await each_tick(2.0, func(): check(player.is_on_floor(), label))
	near(player.position.x - at.x, 8.0 if slip_force == 0.0 else 2.02, 0.01, label)


func test_a_climber_goes_up_with_a_winch_and_with_a_moving_top():
	await for_each(["winch", "top"], _go_up_twice, [60, 240])


func _go_up_twice(way, at, label):
	var leash := hanging(anchor(at), 12.0)
	var player := mover("Template", at + Vector3.DOWN * 10.0)
	grip_on(player, leash, 10.0, {climb_speed = 1.0})
	if way == "winch":
		leash.reel_to(4.0, 1.0)
	else:
		var rise := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		rise.tween_property(leash.node_a, "position:y", at.y + 3.0, 3.0)
	await seconds(1.0)
	within(await acceleration(1.5, func(): return player.position.y), 2.0, 0.02, label)


func test_a_character_on_the_ground_belays_more_than_its_strength():
	await for_each([0.0, 0.8], _belay, [60, 240])


func _belay(friction, at, label):
	strip(at + Vector3.LEFT * 41.0)
	var player := mover("Template", at + STANDING + Vector3.LEFT * 8.0)
	var body := ball(at + STANDING + Vector3.DOWN * 3.0, 150.0)
	body.freeze = true
	await ticks(3)
	cable(player, body, 11.0, {guides = [anchor(at + STANDING)], friction = friction})
	body.freeze = false
	await seconds(1.0)
	# A quarter turn multiplies the player's 600 N by 3.5, and the load weighs 1470 N.
	var drop: float = at.y + STANDING.y - 3.0 - body.position.y
	if friction > 0.0:
		below(drop, 0.01, label)
	else:
		within(drop, 0.5 * (G - 600.0 / 150.0), 0.03, label)


func test_a_gripped_rope_sleeps_and_a_climb_wakes_it():
	var body := ball(Vector3.DOWN * 6.0, 20.0)
	body.can_sleep = true
	var leash := hanging(anchor(), 10.0)
	var grip := grip_on(body, leash, 6.0)
	await seconds(3.0)
	check(body.sleeping)
	within(leash.get_tension_at(3.0), 20.0 * G, 0.02)
	grip.climb_speed = 1.0
	await seconds(1.0)
	within(body.linear_velocity.y, 1.0, 0.02)


func test_a_climber_who_is_respawned_with_the_rope_let_go_is_left_alone():
	var player := mover("Template", Vector3.DOWN * 6.0)
	var grip := grip_on(player, hanging(anchor(), 10.0), 6.0, {climb_speed = 2.0})
	await seconds(1.0)
	grip.release()
	player.position = Vector3(50, 0, 0)
	player.velocity = Vector3.ZERO
	await seconds(0.5)
	near(player.position, Vector3(50, -0.5 * G * 0.25, 0), 0.06)
