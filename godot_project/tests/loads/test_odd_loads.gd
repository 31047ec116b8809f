extends LoadTest
## Scripts' forces, ropes of no length, loads that reach a guide, and winches that stall.


class OwnGravity:
	extends RigidBody3D

	func _integrate_forces(state):
		state.linear_velocity += state.total_gravity * state.step


func test_a_scripts_steady_force_is_held():
	await for_each([5.0, 90.0], _hold_a_thruster)


func _hold_a_thruster(gravities, at, label):
	var body := ball(at + Vector3.RIGHT * 3.0, 10.0, false)
	var leash := cable(anchor(at), body, 3.0)
	var push := func():
		body.apply_central_force(Vector3.RIGHT * 10.0 * gravities * G)
		return stretch(leash)
	# It is believed after two ticks, which move it by 3 a dt².
	below(await peak(7.0, push), 3.1 * gravities * G * tick_time() ** 2, label)
	below(stretch(leash), 0.001, label)
	within(leash.get_tension(), 10.0 * gravities * G, 0.02, label)


func test_a_custom_integrator_hangs_and_swings():
	await for_each([true, false], _swing_own_gravity)


func _swing_own_gravity(inextensible, at, label):
	var body: RigidBody3D = add_box(OwnGravity.new(), Vector3.ONE * 0.4)
	body.mass = 20.0
	body.custom_integrator = true
	place(body, at + Vector3(3, -4, 0))
	var leash := cable(anchor(at), body, 5.0, {inextensible = inextensible, stiffness = 1e5})
	below(await peak(5.0, stretch.bind(leash)), 0.005, label)
	near(await peak(5.0, func(): return body.position.y), -4.0, 0.05, label)
	# At the bottom: m g + m v²/L, with v² = 2 g · 1 m.
	within(await peak(2.5, leash.get_tension), 20.0 * G * 1.4, 0.03, label)


func test_a_chain_of_ropes_with_next_to_no_length_stays_closed():
	var stiff := {inextensible = false, stiffness = 1e8}
	var variants := [[0.0, {}], [0.002, {}], [0.015, {}], [0.0, stiff], [0.0, {mode = 2}]]
	await for_each(variants, _swing_a_chain)


func _swing_a_chain(variant, at, label):
	var last: Node3D = anchor(at)
	var ropes := []
	for index in 10:
		var depth: float = 0.15 + 0.3 * index + variant[0] * (index + 1)
		var mass := 0.5 if index < 9 else 100.0
		var link := part(mass, at + Vector3.DOWN * depth, Vector3(0.1, 0.3, 0.1), 0.0)
		var ends := {offset_a = Vector3.DOWN * 0.15 * signi(index), offset_b = Vector3.UP * 0.15}
		ropes.append(cable(last, link, variant[0], ends.merged(variant[1])))
		last = link
	last.linear_velocity = Vector3(2, 0, 1)
	below(await peak(3.0, most_stretch.bind(ropes)), 0.005, label)
	within(await peak(2.0, top_speed.bind([last])), sqrt(5.0), 0.3, label)
	below(await peak(2.0, top_speed.bind([last])), 1.02 * sqrt(5.0), label)


func test_a_winch_runs_a_swinging_load_all_the_way_in():
	await for_each([Vector3.ZERO, Vector3.ONE * 0.2], _reel_to_zero)


func _reel_to_zero(offset, at, label):
	var box := part(30.0, at + Vector3(0.3, -2, 0))
	var leash := cable(anchor(at), box, 2.2, {offset_b = offset})
	var finished := record(leash.reel_finished)
	leash.reel_to(0.0, 1.0)
	below(await peak(4.0, stretch.bind(leash)), 0.02, label)
	equal(finished.size(), 1, label)
	below(await peak(1.0, leash.get_span), 0.002, label)
	within(await average(4.0, leash.get_tension), 30.0 * G, 0.03, label)


func test_a_load_that_is_hauled_into_a_guide_stops_there():
	var variants := [[10.0, {}], [0.2, {}], [10.0, {inextensible = false, stiffness = 2e4}]]
	await for_each(variants, _haul_into_a_guide)


func _haul_into_a_guide(variant, at, label):
	var light := part(variant[0], at + Vector3(-1.2, -2, 0))
	var heavy := part(40.0, at + Vector3(1, -1, 0))
	var guides := [anchor(at + Vector3.LEFT), anchor(at + Vector3.RIGHT)]
	var leash := cable(light, heavy, 5.02, variant[1].merged({guides = guides, damping = 500.0}))
	below(await peak(4.0, top_speed.bind([heavy])), sqrt(2.0 * G * 2.0), label)
	below(
		await peak(1.0, func(): return light.position.distance_to(guides[0].position)), 0.06, label
	)
	var give := 0.0 if leash.inextensible else 40.0 * G / 2e4
	near(heavy.position.y, -(5.02 - 2.0 - 0.05) - give, 0.005, label)
	within(leash.get_tension(), 40.0 * G, 0.02, label)


func test_a_tackle_that_is_hauled_up_to_its_block_stalls():
	var block_load := part(100.0, Vector3(0, -1, 0))
	var top := anchor()
	var settings := {guides = [block_load, anchor(), block_load, anchor()], reel_max_force = 2000.0}
	var leash := cable(top, anchor(Vector3(3, 0, 0)), 7.0, settings)
	leash.reel_to(1.0, 2.0)
	below(await peak(4.0, top_speed.bind([block_load])), 1.0)
	near(block_load.position, Vector3.DOWN * 0.05, 0.01)
	near(leash.max_length, 3.2, 0.01)
	within(leash.get_tension(), 2000.0, 0.01)


func test_a_winch_stalls_at_its_limit_against_a_wall_and_the_load_rests():
	ground()
	block(Vector3(2.5, 2, 0), Vector3(1, 4, 200))
	await for_each([700.0, 3000.0], _winch_into_a_wall, [60])


func _winch_into_a_wall(limit, at, label):
	var box := part(40.0, at + Vector3.UP * 0.3, Vector3.ONE * 0.6, 0.1)
	var settings := {offset_b = Vector3(0.3, 0.1, 0.1), reel_max_force = limit}
	var leash := cable(anchor(at + Vector3(5, 0.8, 0.3)), box, 4.8, settings)
	leash.reel_to(0.1, 1.0)
	# It holds the load's rebound from the wall, as it would any other pull.
	await seconds(3.0)
	below(await peak(2.0, leash.get_tension), 1.1 * limit, label)
	within(leash.get_tension(), limit, 0.01, label)
	below(await peak(1.0, top_speed.bind([box])), 0.01, label)
	leash.stop_reel()
	below(await average(1.0, leash.get_tension), 1.1 * limit, "stopped, " + label)


func test_a_stalled_winch_holds_a_heavier_load_without_creeping():
	var box := part(200.0, Vector3.DOWN * 3.0)
	var leash := cable(anchor(), box, 3.0, {reel_max_force = 500.0})
	leash.reel_to(1.0, 1.0)
	below(await peak(20.0, func(): return absf(box.position.y + 3.0)), 2e-4)


func test_an_old_stall_does_not_snap_the_rope_later():
	var box := part(100.0, Vector3.DOWN * 20.0, Vector3.ONE, 0.0)
	var leash := rope(anchor(), box, 20.0, {inextensible = true})
	var snaps := record(leash.broke)
	for _snag in 4:
		box.constant_force = Vector3.DOWN * 450.0
		leash.reel_to(1.0, 0.5)
		await seconds(0.6)
		box.constant_force = Vector3.ZERO
		await seconds(1.0)
	leash.reel_to(1.0, 3.0)
	await seconds(2.0)
	equal(snaps, [])
	above(box.position.y, -15.0)


func test_changing_guides_keeps_the_bends():
	block(Vector3(0, -0.25, 0), Vector3(0.5, 0.5, 4))
	var box := part(20.0, Vector3(3, 0.5, 0), Vector3.ONE * 0.4, 3.0)
	var leash := cable(anchor(Vector3(-3, 0, 0)), box, 6.05, {obstruction = Leash.OBSTRUCTION_WRAP})
	await seconds(6.0)
	var before := box.position
	var signals := [record(leash.wrapped), record(leash.unwrapped)]
	var first := anchor(Vector3(-2, 0, 0))
	var last := anchor(Vector3(before.x, -1.5, 0))
	for guides in [[first], [first, last], [last], [], [first, last], []]:
		leash.guides = guides
		below(await peak(0.3, func(): return box.position.distance_to(before)), 0.01, str(guides))
	equal(signals, [[], []])


func test_writing_present_values_does_nothing():
	var twins := []
	for _twin in 2:
		var at := lane()
		block(at + Vector3(0, -1.25, 0), Vector3(0.5, 0.5, 4))
		var box := part(20.0, at + Vector3(3, -1, 0))
		var settings := {obstruction = Leash.OBSTRUCTION_WRAP, style = LeashStyle.new()}
		settings.guides = [anchor(at + Vector3(-2, 0, 0)), null]
		twins.append(cable(anchor(at + Vector3(-3, 0, 0)), box, 6.2, settings))
	var objects := [twins[0], twins[0].style, LeashAttachable.find_on(twins[0].node_b)]
	var changes := record(twins[0].style.changed)
	var write := func():
		for object in objects:
			for property in ClassDB.class_get_property_list(object.get_class(), true):
				if property.usage & PROPERTY_USAGE_STORAGE:
					object.set(property.name, object.get(property.name))
		twins.map(func(leash): leash.node_a.position.x -= 0.2 * tick_time())
		return (twins[0].node_b.position - twins[1].node_b.position).slide(Vector3.BACK).length()
	below(await peak(3.0, write), 1e-4)
	equal(changes, [])
