extends HandlingTest
## Heavy ropes, slipping winches, and blows.


func test_a_chain_over_a_gap_pulls_as_a_catenary():
	await for_each([true, false], _hang_a_chain)


func _hang_a_chain(inextensible, at, label):
	var settings := {mass_per_length = 0.5, inextensible = inextensible, stiffness = 1e6}
	var leash := cable(anchor(at), anchor(at + Vector3.RIGHT * 10.0), 12.0, settings)
	await ticks(2)
	for it in [[0.0, 37.33], [6.0, 23.01], [12.0, 37.33]]:
		within(leash.get_tension_at(it[0]), it[1], 0.005, label)
	within(leash.get_tension(), 37.33, 0.005, label)
	# The tension grows by the weight of as much rope as the ends are higher.
	near(leash.get_position_at(6.0), at + Vector3(5, (23.01 - 37.33) / (0.5 * G), 0), 0.03, label)


func test_a_mooring_line_draws_its_boat_in():
	await for_each([200.0], _moor_a_boat)


func _moor_a_boat(mass, at, label):
	var boat := ball(at + Vector3.RIGHT * 10.0, mass)
	boat.axis_lock_linear_y = true
	var leash := cable(anchor(at), boat, 12.0, {mass_per_length = 0.5})
	await ticks(2)
	var pull := await acceleration(0.3, func(): return -boat.linear_velocity.x)
	within(pull, 23.01 / (mass + 3.0), 0.02, label)
	within(LeashAttachable.find_on(boat).get_net_force(), Vector3(-23.01, -3.0 * G, 0), 0.02, label)
	check(not leash.is_taut(), label)


func test_a_heavy_rope_adds_its_weight_and_falls_with_its_load():
	await for_each([10.0], _drop_a_heavy_rope)


func _drop_a_heavy_rope(mass, at, label):
	var body := ball(at + Vector3.DOWN * 6.0, mass)
	var leash := cable(anchor(at), body, 6.0, {mass_per_length = 0.5, dangles = true})
	await seconds(0.5)
	within(leash.get_tension_at(0.0), (mass + 3.0) * G, 0.02, label)
	within(leash.get_tension_at(6.0), mass * G, 0.02, label)
	leash.node_a.queue_free()
	await seconds(0.2)
	within(await acceleration(0.5, falling(body)), G, 0.02, label)
	equal([leash.node_a, leash.node_b], [null, body], label)


func test_a_heavy_chain_hoists_a_slung_crate_off_the_floor_at_a_steady_speed():
	await for_each([0.5, 2.0], _hoist_by_a_chain)


func _hoist_by_a_chain(density, at, label):
	strip(at, 10.0)
	var hook := crate(at + Vector3.UP * 1.5, 5.0, 0.3)
	var load := crate(at + Vector3.UP * 0.5, 200.0)
	var chain := cable(anchor(at + Vector3.UP * 9.5), hook, 8.0, {mass_per_length = density})
	cable(hook, load, 1.0)
	await seconds(1.0)
	chain.reel_to(2.0, 1.5)
	await seconds(1.5)
	for reading in await readings(1.0, func(): return load.linear_velocity.y):
		within(reading, 1.5, 0.01, label)
	within(chain.get_tension(), (205.0 + density * chain.max_length) * G, 0.02, label)


func test_a_chain_runs_off_a_pulley_under_its_own_weight():
	await for_each([0.5], _run_off_a_pulley)


func _run_off_a_pulley(density, at, label):
	var body := ball(at + Vector3.DOWN * 2.0, 1.0)
	var leash := hanging(body, 10.0, {mass_per_length = density, guides = [anchor(at)]})
	await ticks(2)
	# 8 m on one side, against 2 m and the body on the other.
	var expected: float = G * (6.0 * density - 1.0) / (10.0 * density + 1.0)
	within(await acceleration(0.1, falling(body)), -expected, 0.03, label)
	body.mass = 100.0
	await seconds(2.0)
	equal(leash.guides, [], "the tail has run through, " + label)


func test_a_slipping_winch_pays_out_at_its_force_until_it_has_no_more():
	await for_each([true, false], _slip_a_winch)


func _slip_a_winch(inextensible, at, label):
	var body := ball(at + Vector3.DOWN * 3.0, 50.0)
	var settings := {
		reel_slip_force = 300.0, reel_slip_length = 9.0, stiffness = 1e6, damping = 1e5
	}
	var leash := cable(anchor(at), body, 3.0, settings.merged({inextensible = inextensible}))
	await seconds(0.2)
	within(await acceleration(0.5, falling(body)), G - 300.0 / 50.0, 0.02, label)
	leash.reel_to(1.0, 1.0)
	within(await acceleration(0.5, falling(body)), G - 300.0 / 50.0, 0.02, "running, " + label)
	within(leash.get_tension(), 300.0, 0.02, label)
	near(leash.max_length, -body.position.y, 0.005, label)
	leash.stop_reel()
	await seconds(3.0)
	near(leash.max_length, 9.0, 0.001, label)
	near(body.position.y, -9.0, 0.005, label)


func test_a_blow_is_shared_by_the_lever_rule():
	await for_each([20.0], _strike_a_rope)


func _strike_a_rope(impulse, at, label):
	var body := ball(at + Vector3.DOWN * 4.0, 10.0)
	var leash := cable(anchor(at), body, 4.0)
	await seconds(1.5)
	leash.apply_impulse(Vector3.RIGHT * impulse, 1.0)
	await ticks(1)
	within(body.linear_velocity.x, 0.25 * impulse / 10.0, 0.02, label)
	within(leash.get_velocity_at(2.0), Vector3.RIGHT * 0.125 * impulse / 10.0, 0.02, label)
	near(leash.get_closest_distance(at + Vector3(1, -3, 0)), 3.0, 0.01, label)
