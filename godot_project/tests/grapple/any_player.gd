extends ToolTest
## The grapple's tests. Each subclass runs them with its own kind of player.

var player: PhysicsBody3D
var grapple: LeashGrapple
var released: Array


func make_player(_at: Vector3) -> PhysicsBody3D:
	return null


func speed_property() -> String:
	return "velocity" if player is CharacterBody3D else "linear_velocity"


func velocity() -> Vector3:
	return player.get(speed_property())


func spawn(at: Vector3, settings := {}) -> void:
	player = make_player(at)
	grapple = equip(LeashGrapple.new(), player, settings.merged({fire_action = &"missing"}))
	released = record(grapple.released)


## A player hooked to a point at the origin, with no collider in the way.
func hooked(at: Vector3, settings := {}, start_velocity := Vector3.ZERO) -> Node3D:
	var point := anchor()
	point.add_to_group("grappling_node")
	spawn(at, settings)
	player.set(speed_property(), start_velocity)
	check(grapple.attach_to(point, Vector3.ZERO))
	return point


func test_loose_pulls_only_at_full_length():
	hooked(Vector3(3, -4, 0), {mode = LeashGrapple.MODE_LOOSE}, Vector3(-4, 7, 0))
	var free_ticks := 0
	for _tick in 300:
		var before := player.position
		var coasting := velocity() + Vector3(0, -G / 60.0, 0)
		await ticks(1)
		if before.length() < 4.999 and (before + coasting / 60.0).length() < 4.999:
			free_ticks += 1
			equal(grapple.get_leash().get_tension(), 0.0)
			if free_ticks > 1:
				near(velocity(), coasting, 1e-4)
		below(player.position.length(), 5.01)
	above(free_ticks, 60)
	equal(grapple.get_leash().max_length, 5.0)


func test_ratcheting_follows_the_closest_approach_and_does_not_creep():
	hooked(Vector3(6, -8, 0), {}, Vector3(-6, 4, 0))
	var leash := grapple.get_leash()
	var closest := 10.0
	for _tick in 120:
		var length := leash.max_length
		await ticks(1)
		closest = minf(closest, player.position.length())
		check(leash.max_length <= length)
	below(closest, 9.0)
	near(leash.max_length, closest, 0.002)
	var length := leash.max_length
	await seconds(60.0)
	equal(leash.max_length, length)


func test_rigid_holds_the_distance_both_ways():
	hooked(Vector3(1, 4, 0), {mode = LeashGrapple.MODE_RIGID})
	await each_tick(6.0, func(): near(player.position.length(), sqrt(17.0), 0.01))


func test_a_long_swing_keeps_its_energy():
	for rate in [30, 60, 120]:
		await use_tick_rate(rate)
		hooked(Vector3(10, 0, 0))
		var swing := SwingLog.new(Vector3.ZERO)
		while swing.pass_times.size() < 10:
			await ticks(1)
			swing.add(player.position, 0.0, tick_time())
		near(swing.energy_share(9, 10.0), 1.0, 0.01, "%d Hz" % rate)
		check(grapple.is_swinging())
		await clear()


func test_letting_go_keeps_the_momentum():
	hooked(Vector3(5.0 * sin(PI / 3.0), -2.5, 0))
	while player.position.x > 0.0:
		await ticks(1)
	grapple.release()
	equal(released, [LeashGrapple.RELEASE_INPUT])
	await seconds(0.5)
	within(velocity().x, -7.0, 0.02)
	check(not (grapple.is_attached() or grapple.get_leash() or grapple.get_target()))


func test_only_group_members_are_hooked_at_their_origin():
	spawn(Vector3(0.1, 0, 0))
	var shield := place(add_box(StaticBody3D.new(), Vector3.ONE * 0.1), Vector3(0, 0, -1), player)
	player.add_collision_exception_with(shield)
	var wall := block(Vector3(0, 0, -10), Vector3(20, 20, 1))
	var aimed := record(grapple.target_changed)
	var caught := record(grapple.attached)
	await ticks(2)
	check(not grapple.fire() and not grapple.attach_to(wall, Vector3.ZERO))
	var point := hook_point(Vector3(0, 0, -5))
	await ticks(2)
	equal([grapple.get_aim_target(), aimed], [point, [point]])
	check(grapple.fire())
	equal([grapple.get_target(), caught], [point, [point]])
	equal(grapple.get_leash().get_end_a_position(), point.position)
	point.free()
	grapple.target_group = &""
	await ticks(1)
	check(grapple.fire())
	near(grapple.get_leash().get_end_a_position(), Vector3(0.1, player.position.y, -9.5), 0.01)


func test_a_third_person_camera_measures_range_from_the_muzzle():
	spawn(Vector3.ZERO, {aim = null, max_range = 10.0})
	place(Camera3D.new(), Vector3(0, 0, 8))
	var point := hook_point(Vector3(0, 0, -9))
	await ticks(2)
	equal(grapple.get_aim_target(), point)
	grapple.max_range = 8.0
	check(not grapple.fire())


func test_passing_the_speed_limit_releases():
	hooked(Vector3(10, 0, 0), {break_tether_velocity = 8.0})
	while released.is_empty() and player.position.x > 0.0:
		await ticks(1)
	equal(released, [LeashGrapple.RELEASE_TOO_FAST])
	near(velocity().length(), 8.2, 0.2)
	hooked(Vector3(0, -30, 0), {}, Vector3(150, 0, 0))
	await seconds(1.0)
	equal(released, [], "INF never does")


func test_only_a_wall_breaks_the_line_of_sight():
	spawn(Vector3(0, -5, 0), {disconnect_on_los_break = true})
	grapple.attach_to(hook_point(Vector3.ZERO), Vector3.ZERO)
	await seconds(0.5)
	equal(released, [])
	block(Vector3(0, -2, 0), Vector3(2, 0.1, 2))
	await ticks(2)
	equal(released, [LeashGrapple.RELEASE_LINE_OF_SIGHT])


func test_a_moving_platform_carries_the_player_and_is_not_moved():
	var platform := animatable(Vector3.ZERO)
	spawn(Vector3(1, -5, 0), {target_group = &"", mode = LeashGrapple.MODE_LOOSE})
	grapple.attach_to(platform, Vector3(1, 0, 0))
	for tick in 240:
		var pose := Transform3D(Basis(Vector3.UP, tick * PI / 120.0), Vector3(tick * 0.05, 0, 0))
		platform.transform = pose
		await ticks(1)
		near(platform.position, pose.origin, 1e-5)
		near(grapple.get_leash().get_end_a_position(), pose * Vector3(1, 0, 0), 1e-3)
		below(grapple.get_leash().get_span(), 5.08)
	above(player.position.x, 7.0)
	check(platform.sync_to_physics)


func test_a_light_crate_is_dragged_by_walking_away_or_reeling_in():
	ground()
	var box := crate(Vector3(-6, 0.25, 0), 5.0, 0.5)
	# It slides, and stops with the winch. A tumbling one may roll on.
	box.lock_rotation = true
	spawn(Vector3(0, 0.9, 0), {target_group = &""})
	await seconds(0.5)
	grapple.attach_to(box, box.position)
	var walk := func(speed):
		player.set("wish" if player is Walker else "linear_velocity", Vector3(speed, 0, 0))
	await each_tick(1.0, walk.bind(3.0))
	above(box.position.x, -3.5)
	await each_tick(1.0, walk.bind(0.0))
	var stand := player.position.x
	grapple.get_leash().reel_to(2.0, 2.0)
	await seconds(3.0)
	near(box.position.distance_to(player.position), 2.0, 0.1)
	near(player.position.x, stand, 0.2)


func test_freeing_things_in_mid_swing():
	var outcomes := {target = [LeashGrapple.RELEASE_TARGET_LOST], player = [], grapple = []}
	outcomes.separate_player = [LeashGrapple.RELEASE_UNEQUIPPED]
	for victim in outcomes:
		for now in [true, false]:
			var point := hooked(Vector3(3, -4, 0))
			if victim == "separate_player":
				grapple.player = player
				grapple.reparent(self)
			await ticks(10)
			var nodes := {target = point, grapple = grapple}
			destroy(nodes.get(victim, player), now)
			await ticks(3)
			equal(released, outcomes[victim], victim)
			await clear()


func test_unequipping_releases():
	hooked(Vector3(3, -4, 0))
	grapple.equipped = false
	equal(released, [LeashGrapple.RELEASE_UNEQUIPPED])
	check(not grapple.attach_to(hook_point(Vector3.ONE), Vector3.ZERO))


func aim_up_at_a_point(settings := {}) -> void:
	spawn(Vector3(0, -5, 0), settings)
	grapple.rotation.x = PI / 2.0
	hook_point(Vector3.ZERO)
	await ticks(2)


func test_holding_the_button_and_releasing_it_during_a_pause():
	await aim_up_at_a_point()
	for pause in [false, true]:
		await mouse(MOUSE_BUTTON_LEFT, true)
		await ticks(5)
		check(grapple.is_attached())
		get_tree().paused = pause
		await mouse(MOUSE_BUTTON_LEFT, false)
		equal(grapple.is_attached(), pause)
		get_tree().paused = false
		await ticks(1)
		check(not grapple.is_attached())
	equal(released, [LeashGrapple.RELEASE_INPUT, LeashGrapple.RELEASE_INPUT])


func test_toggling():
	await aim_up_at_a_point({hold_to_swing = false})
	await click()
	check(grapple.is_attached())
	await click()
	check(not grapple.is_attached())


func test_a_gamepad_trigger_with_aim_assist():
	var trigger := func(value):
		var event := InputEventJoypadMotion.new()
		event.axis = JOY_AXIS_TRIGGER_RIGHT
		event.axis_value = value
		return event
	InputMap.add_action("test_fire")
	InputMap.action_add_event("test_fire", trigger.call(1.0))
	spawn(Vector3.ZERO, {fire_action = &"test_fire", aim_assist_angle = 20.0})
	hook_point(Vector3(1.5, 0, -20))
	block(Vector3(0.75, 0, -10), Vector3(0.8, 4, 0.2))
	var visible_point := hook_point(Vector3(-2, 1, -10))
	hook_point(Vector3(3, 1, -10))
	var caught := record(grapple.attached)
	await ticks(2)
	for value in [0.7, 0.8, 1.0]:
		await send(trigger.call(value))
	equal(caught, [visible_point], "the best visible one, once")
	await send(trigger.call(0.0))
	equal(released, [LeashGrapple.RELEASE_INPUT])
	grapple.aim_assist_angle = 2.0
	check(not grapple.fire())
	InputMap.erase_action("test_fire")


func test_reel_to_climbs_and_descends_in_every_mode():
	for mode in 3:
		hooked(Vector3(0, -8, 0), {mode = mode})
		for length in [3.0, 9.0]:
			grapple.get_leash().reel_to(length, 3.0)
			await seconds(3.0)
			near(player.position.y, -length, 0.01, "mode %d" % mode)
		await clear()


func test_the_dev_line_runs_from_the_player_to_the_hook():
	hooked(Vector3(3, -4, 0), {draw_dev_line = true})
	await frames(3)
	var line: MeshInstance3D = grapple.find_child("DevLine", false, false)
	near(line.global_position, player.position, 0.05)
	near(line.global_transform * Vector3.RIGHT, Vector3.ZERO, 1e-3)
	grapple.release()
	await frames(2)
	check(not line.visible)
