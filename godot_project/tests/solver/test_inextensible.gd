extends RopeTest
## Ropes and rods that do not stretch.


func test_any_mass_hangs_without_stretch():
	for clock in [[60, 1.0], [30, 1.0], [240, 1.0], [60, 0.25], [60, 2.0]]:
		Engine.time_scale = clock[1]
		await use_tick_rate(clock[0])
		var leashes := []
		for mass in [0.01, 1.0, 100.0, 10000.0]:
			leashes.append(cable(anchor(Vector3(0, 5, 0)), ball(Vector3.ZERO, mass), 5.0))
		for _tick in 90:
			await ticks(1)
			for leash in leashes:
				near(stretch(leash), 0.0, 1e-3, str(clock))
				within(leash.get_tension(), leash.node_b.mass * G, 0.01, str(clock))
		await clear()


func check_swing(length: float, degrees: float, settings := {}) -> void:
	var angle := deg_to_rad(degrees)
	var height := length * (1.0 - cos(angle))
	var bob := ball(Vector3(sin(angle), -cos(angle), 0) * length, 3.0)
	var leash := cable(anchor(), bob, length, settings)
	var swing := SwingLog.new(Vector3.ZERO)
	while swing.pass_times.size() < 20:
		await ticks(1)
		swing.add(bob.position, leash.get_tension(), tick_time())
	for index in 20:
		near(swing.energy_share(index, height), 1.0, 0.005, "energy")
		within(swing.pass_tensions[index], 3.0 * G * (1.0 + 2.0 * height / length), 0.01, "tension")
	within(swing.period(), SwingLog.exact_period(length, angle), 0.001, "period")


func test_a_short_swing_keeps_its_energy():
	await check_swing(2.0, 90.0)


func test_a_long_swing_keeps_its_energy():
	await check_swing(10.0, 90.0)


func test_a_rod_swings_from_above_its_pivot():
	await check_swing(5.0, 149.0, {mode = Leash.MODE_ROD})


func test_an_orbit_keeps_its_speed():
	var bob := ball(Vector3(5, 0, 0), 2.0, false)
	bob.linear_velocity = Vector3(0, 0, 10)
	var leash := cable(anchor(), bob, 5.0)
	await seconds(10.0)
	within(bob.linear_velocity.length(), 10.0, 0.01)
	within(leash.get_tension(), 2.0 * 100.0 / 5.0, 0.01)


func test_a_catch_shares_momentum():
	var resting := ball(Vector3.ZERO, 30.0, false)
	var leaving := ball(Vector3(1, 0, 0), 10.0, false)
	leaving.linear_velocity = Vector3(6, 0, 0)
	cable(resting, leaving, 5.0)
	await seconds(2.0)
	near(resting.linear_velocity, Vector3(1.5, 0, 0), 0.005)
	near(leaving.linear_velocity, Vector3(1.5, 0, 0), 0.005)


func test_a_rod_pushes():
	for settings in [{inextensible = true}, {}]:
		var top := ball(lane() + Vector3(0, 2, 0), 5.0)
		top.linear_damp = 1.0
		var leash := rope(
			anchor(top.position - Vector3(0, 2, 0)),
			top,
			2.0,
			settings.merged({mode = Leash.MODE_ROD})
		)
		await seconds(3.0)
		within(leash.get_tension(), -5.0 * G, 0.01)
		near(stretch(leash), 0.0 if settings else -5.0 * G / 400.0, 1e-3)


func test_two_ropes_share_a_load_whichever_came_first():
	for sides in [[-2.0, 2.0], [2.0, -2.0]]:
		var load := ball(Vector3(0, -1.4, 0), 50.0)
		var leashes: Array = sides.map(func(x): return cable(anchor(Vector3(x, 0, 0)), load, 2.5))
		await seconds(2.0)
		near(load.position, Vector3(0, -1.5, 0), 1e-3)
		for leash in leashes:
			within(leash.get_tension(), 25.0 * G / 0.6, 0.005)


func test_a_platform_on_four_ropes_hangs_level_and_still():
	var platform := undamped(place(add_box(RigidBody3D.new(), Vector3(3, 0.2, 2)), Vector3.ZERO))
	platform.mass = 200.0
	platform.can_sleep = false
	var leashes := []
	for corner in [
		Vector3(1.5, 0, 1), Vector3(-1.5, 0, 1), Vector3(1.5, 0, -1), Vector3(-1.5, 0, -1)
	]:
		leashes.append(cable(anchor(corner + Vector3(0, 3, 0)), platform, 3.0, {offset_b = corner}))
	await seconds(5.0)
	near(platform.basis.y, Vector3.UP, 1e-4)
	below(platform.linear_velocity.length() + platform.angular_velocity.length(), 1e-3)
	for leash in leashes:
		within(leash.get_tension(), 50.0 * G, 0.05)


func test_a_chain_with_a_heavy_end_does_not_stretch():
	var chains := []
	for ratio in [100.0, 1000.0]:
		var previous: Node3D = anchor()
		chains.append([])
		for index in 10:
			var link := ball(Vector3(0.5 * (index + 1), 0, 0), ratio if index == 9 else 1.0)
			chains[-1].append(cable(previous, link, 0.5))
			previous = link
	var worst := [0.0, 0.0]
	for _tick in 600:
		await ticks(1)
		for index in 2:
			var total: float = chains[index].reduce(
				func(sum, leash): return sum + maxf(stretch(leash), 0.0), 0.0
			)
			worst[index] = maxf(worst[index], total)
	below(worst[0], 1e-3, "100 to 1")
	below(worst[1], 1e-3, "1000 to 1")


func test_a_ratchet_keeps_the_closest_approach_down_to_min_length():
	var body := ball(Vector3(5, 0, 0), 1.0, false)
	body.linear_velocity = Vector3(-2, 0, 0)
	var leash := cable(anchor(), body, 6.0, {mode = Leash.MODE_RATCHET, min_length = 2.0})
	await seconds(1.0)
	body.linear_velocity = Vector3(3, 0, 0)
	await seconds(1.0)
	near(leash.max_length, 3.0, 2e-3)
	near(body.position.x, 3.0, 2e-3)
	body.linear_velocity = Vector3(-2, 0, 0)
	await seconds(1.2)
	equal(leash.max_length, 2.0)


func test_a_steady_load_breaks_it_only_above_break_force():
	allow_error(EARLY_SNAP)
	var strong := cable(anchor(), ball(Vector3(0, -5, 0), 100.0), 5.0, {break_force = 1100.0})
	strong.node_b.can_sleep = false
	var weak := cable(anchor(), ball(Vector3(0, -5, 0), 100.0), 5.0, {break_force = 900.0})
	var reasons := record(weak.disposed)
	await seconds(60.0)
	check(is_instance_valid(strong))
	equal(reasons, [Leash.REASON_SNAPPED])


func test_break_window_makes_the_breaking_drop_the_same_at_any_tick_rate():
	# m (v + g w) = F w gives 14.02 m/s, a drop of 10.03 m.
	for rate in [30, 60, 120]:
		await use_tick_rate(rate)
		var settings := {break_force = 1500.0, break_window = 0.1}
		var short := cable(anchor(), ball(Vector3.ZERO, 10.0), 9.6, settings)
		var long := cable(anchor(), ball(Vector3.ZERO, 10.0), 10.5, settings)
		await seconds(2.0)
		check(is_instance_valid(short), "9.6 m holds at %d Hz" % rate)
		check(not is_instance_valid(long), "10.5 m breaks at %d Hz" % rate)


func test_a_force_that_a_script_applies_each_tick_is_held():
	var body := ball(Vector3(5, 0, 0), 10.0, false)
	var leash := cable(anchor(), body, 5.0)
	await each_tick(1.0, func(): body.apply_central_force(Vector3(800, 0, 0)))
	near(stretch(leash), 0.0, 1e-3)
	within(leash.get_tension(), 800.0, 0.01)


func test_a_body_on_an_engine_joint_is_held():
	var door := undamped(place(add_box(RigidBody3D.new(), Vector3(2, 0.1, 1)), Vector3(1, 0, 0)))
	door.mass = 40.0
	var hinge := place(HingeJoint3D.new(), Vector3.ZERO)
	hinge.node_a = door.get_path()
	var leash := cable(anchor(Vector3(0, 2, 0)), door, sqrt(8.0), {offset_b = Vector3(1, 0, 0)})
	await seconds(3.0)
	near(stretch(leash), 0.0, 2e-3)
	within(leash.get_tension(), 20.0 * G * sqrt(2.0), 0.03, "a drawbridge at 45°")


func test_a_tweened_length_is_followed_without_lag():
	var leash := cable(anchor(), ball(Vector3(0, -6, 0), 20.0), 6.0)
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(leash, "max_length", 2.0, 2.0)
	await seconds(1.0)
	near(stretch(leash), 0.0, 1e-3)
	near(leash.node_b.linear_velocity.y, 2.0, 0.01)
