extends HandlingTest
## Bodies that hold a rope between its ends.

const CLIMBERS := ["Keeper", "Template", "OwnFall"]


func _tightrope(at) -> Dictionary:
	var leash := cable(anchor(at + Vector3.LEFT * 5.0), anchor(at + Vector3.RIGHT * 5.0), 10.2)
	var body := ball(at + Vector3.DOWN * 1.005, 80.0)
	return {leash = leash, body = body, grip = grip_on(body, leash, 5.1)}


func test_a_tightrope_sags_and_swings_when_it_is_cut():
	await for_each([7.0], _cut_a_tightrope)


func _cut_a_tightrope(distance, at, label):
	var it := _tightrope(at)
	await seconds(0.8)
	near(it.body.position, at + Vector3.DOWN * 1.005, 0.002, label)
	for side in [1.0, 9.0]:
		within(it.leash.get_tension_at(side), WEIGHT * 5.1 / (2.0 * 1.005), 0.02, label)
	var pieces := record(it.leash.split)
	var other: Leash = it.leash.cut(distance)
	equal(pieces, [other], label)
	near(Vector2(it.leash.max_length, other.max_length), Vector2(7, 3.2), 1e-5, label)
	equal([it.leash.node_b, other.node_a, other.get_parent()], [null, null, self], label)
	equal([it.leash.get_grips(), other.get_grips()], [[it.grip], []], label)
	var speed := await peak(2.0, func(): return it.body.linear_velocity.length())
	within(speed, sqrt(2.0 * G * (5.1 - 1.005)), 0.02, label)
	near(it.grip.distance, 5.1, 1e-6, label)


func test_a_character_climbs_and_another_hangs_below():
	await for_each(CLIMBERS, _climb_a_hanging_rope)


func _climb_a_hanging_rope(style, at, label):
	var leash := hanging(anchor(at), 10.0)
	var player := mover(style, at + Vector3.DOWN * 6.0)
	var grip := grip_on(player, leash, -1.0, {climb_speed = 1.0})
	near(grip.distance, 6.0, 0.01, label)
	await seconds(0.6)
	within(await acceleration(1.0, func(): return player.position.y), 1.0, 0.02, label)
	within(leash.get_tension_at(1.0), WEIGHT, 0.02, label)
	equal(leash.get_tension_at(9.0), 0.0, label)
	var below_it := ball(at + Vector3.DOWN * 9.0, 50.0)
	var second := grip_on(below_it, leash, 9.0)
	await seconds(0.5)
	equal(leash.get_grips(), [grip, second], label)
	within(await average(0.5, leash.get_tension_at.bind(1.0)), 130.0 * G, 0.02, label)
	within(leash.get_tension_at(8.0), 50.0 * G, 0.02, label)
	near(below_it.position.y, -9.0, 0.005, label)

	var stops := record(grip.blocked)
	await seconds(4.5)
	near(grip.distance, 0.05, 0.002, label)
	near(player.position, at, 0.06, label)
	grip.climb_speed = -4.0
	await seconds(3.5)
	near(grip.distance, 8.95, 0.002, label)
	equal(stops.size(), 2, label)


func test_a_rope_that_reaches_the_floor_starts_out_hanging():
	ground()
	var leash := hanging(anchor(Vector3.UP * 6.0), 6.0)
	await ticks(3)
	near(leash.get_closest_distance(Vector3.UP), 5.0, 0.05)
	# Its last third of a metre tips over, to lie the rope's radius above the floor.
	var aside := sqrt(pow(1.0 / 3.0, 2.0) - pow(1.0 / 3.0 - 0.02, 2.0))
	near(leash.get_rope_points()[-1].length(), aside, 0.01)


func test_a_rappel_slips_at_its_force_and_then_holds():
	await for_each(CLIMBERS + ["ball"], _rappel)


func _rappel(style, at, label):
	var leash := hanging(anchor(at), 20.0)
	var start: Vector3 = at + Vector3.DOWN * 2.0
	var body: Node3D = ball(start, 80.0) if style == "ball" else mover(style, start)
	var grip := grip_on(body, leash, 2.0, {slip_force = 600.0})
	await seconds(0.3)
	within(await acceleration(1.0, falling(body)), G - 600.0 / 80.0, 0.02, label)
	within(leash.get_tension(), 600.0, 0.02, label)
	grip.slip_force = 1000.0
	await ticks(1)
	within(await acceleration(0.7, falling(body)), G - 1000.0 / 80.0, 0.02, label)
	await seconds(0.8)
	var held := grip.distance
	await seconds(1.0)
	near(grip.distance, held, 1e-4, label)
	var reasons := record(grip.released)
	grip.slip_force = 0.0
	await seconds(2.5)
	equal(reasons, [LeashGrip.RELEASE_RAN_OUT], label)
	check(is_instance_valid(leash), label)


func test_a_grip_with_no_force_rides_a_zip_line():
	await for_each(CLIMBERS, _ride_a_zip_line)


func _ride_a_zip_line(style, at, label):
	var bottom := Vector3(20, -4, 0)
	var leash := cable(anchor(at), anchor(at + bottom), 20.6)
	# The point that is 1.5 m from the top and 19.1 m from the bottom.
	var angle := acos((1.5 ** 2 + bottom.length_squared() - 19.1 ** 2) / (3.0 * bottom.length()))
	var start := (bottom.normalized() * 1.5).rotated(Vector3.FORWARD, angle)
	var player := mover(style, at + start)
	grip_on(player, leash, 1.5, {slip_force = 0.0})
	below(await until(6.0, func(): return player.position.x > 15.0), 6.0, label)
	within(player.velocity.length(), sqrt(2.0 * G * (start.y - player.position.y)), 0.02, label)


func test_a_span_is_as_stiff_as_it_is_short_before_and_after_a_cut():
	await for_each([6.0], _stretch_and_cut)


func _stretch_and_cut(distance, at, label):
	var leash := hanging(anchor(at), 8.0, {inextensible = false, break_force = 1500.0})
	var body := ball(at + Vector3.DOWN * 4.0, 80.0)
	body.linear_damp = 5.0
	grip_on(body, leash, 4.0)
	await seconds(4.0)
	within(-4.0 - body.position.y, WEIGHT / 800.0, 0.02, label)
	var reasons := record(leash.split)
	leash.cut(distance)
	equal(reasons.size(), 1, label)
	below(await peak(1.0, func(): return absf(body.position.y + 4.0 + WEIGHT / 800.0)), 0.02, label)


func test_a_character_jumps_onto_a_rope_swings_and_flies_off():
	await for_each(CLIMBERS, _swing_across)


func _swing_across(style, at, label):
	var leash := hanging(anchor(at), 8.0, {break_force = 1500.0, inextensible = false})
	strip(at + Vector3(-40.5, -6.9, 0))
	var player := mover(style, at + Vector3(-4, -6.9, 0) + STANDING, {wish = Vector3.RIGHT * 5.0})
	var grip := grip_on(player)
	await until(2.0, func(): return player.position.x > -0.6)
	player.air_jump = true
	await until(1.0, func(): return player.position.x > -0.1)
	check(grip.grab(leash), label)
	await seconds(0.9)
	player.wish = Vector3.ZERO
	await seconds(0.1)
	above(player.position.x, 2.0, label)
	grip.release()
	var speed := player.velocity.x
	await seconds(0.5)
	above(speed, 1.0, label)
	near(player.velocity.x, speed, 0.01, label)


func test_a_climber_goes_from_the_floor_over_a_ledge():
	await for_each(CLIMBERS, _climb_a_wall, [60, 240])


func _climb_a_wall(style, at, label):
	strip(at)
	block(at + Vector3(-3, 2.5, 0), Vector3(6, 5, 6))
	var player := mover(style, at + STANDING + Vector3.RIGHT * 0.35)
	# It is tied at both ends, and its path is 7.9 m long when the climber stands on the lip.
	var leash := hanging(
		anchor(at + Vector3(-2, 5.3, 0)), 9.5, WRAPS.merged({break_force = 1500.0})
	)
	leash.node_b = anchor(at + Vector3(0.1, 6, 0))
	await ticks(3)
	await create_tween().tween_property(leash.node_b, "position:y", 0.1, 1.0).finished
	await seconds(0.2)
	var grip := grip_on(player, leash, -1.0, {climb_speed = 1.5})
	await seconds(7.0)
	check(grip.is_holding() and player.is_on_floor(), label)
	near(player.position.y, 5.9, 0.02, label)
	below(player.position.x, -0.2, label)


func test_a_gap_within_reach_closes_gently_and_a_wider_one_fails():
	var leash := hanging(anchor(), 8.0, {break_force = 900.0})
	var body := ball(Vector3(0, -5.5, 0), 80.0)
	var grip := grip_on(body)
	var grabs := record(grip.grabbed)
	check(not grip.grab(leash, 4.0) and not grip.is_holding())
	check(grip.grab(leash, 4.6))
	equal(grabs, [leash])
	below(await peak(1.5, func(): return body.linear_velocity.length()), 2.01)
	near(body.position.y, -4.6, 0.005)
	equal(grip.leash, leash)


func test_a_scene_may_start_with_a_hold():
	var level := Node3D.new()
	var body := ball(Vector3(0, -3, 0), 10.0)
	var leash := hanging(anchor(), 8.0)
	var grip := grip_on(body, leash, 3.0)
	for node in [body, leash.node_a, leash]:
		remove_child(node)
		level.add_child(node)
	level.find_children("*", "", true, false).map(func(node): node.owner = level)
	var scene := PackedScene.new()
	equal([grip.leash, scene.pack(level)], [leash, OK])
	level.free()
	level = scene.instantiate()
	add_child(level)
	below(await peak(0.5, func(): return absf(level.get_child(0).position.y + 3.0)), 0.001)


func test_a_grip_is_told_when_its_rope_goes_and_the_rope_outlives_its_grip():
	var it := _tightrope(Vector3.ZERO)
	var other := grip_on(ball(Vector3(-4, -0.2, 0)), it.leash)
	var reasons := record(it.grip.released)
	other.get_parent().free()
	await ticks(2)
	equal(it.leash.get_grips(), [it.grip])
	it.leash.dispose()
	equal(
		[reasons, it.grip.is_holding(), it.grip.leash], [[LeashGrip.RELEASE_ROPE_LOST], false, null]
	)
