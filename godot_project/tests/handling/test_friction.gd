extends HandlingTest
## Friction at bends and guides, by the capstan law.


## Two weights that hang `drop` below the edges of a beam 1 m wide.
func _over_a_beam(at, masses, friction) -> Dictionary:
	var beam := block(at + Vector3.DOWN * 0.25, Vector3(1, 0.5, 4))
	var bodies := [
		ball(at + Vector3(-3, 0.5, 0), masses[0]), ball(at + Vector3(3, 0.5, 0), masses[1])
	]
	bodies.map(func(body): body.freeze = true)
	var leash := cable(bodies[0], bodies[1], 30.0, WRAPS.merged({friction = friction}))
	await ticks(3)
	for side in 2:
		for place in [Vector3(3, -8, 0), Vector3(0.502, -8, 0)]:
			bodies[side].position = at + place * Vector3(2 * side - 1, 1, 1)
			await ticks(2)
	leash.max_length = leash.get_span()
	await ticks(1)
	leash.friction = 0.0
	await ticks(1)
	leash.friction = friction
	bodies.map(func(body): body.freeze = false)
	return {beam = beam, bodies = bodies, leash = leash}


func test_weights_over_a_beam_slip_by_the_capstan_law():
	await for_each([0.2, 0.05], _slip_over_a_beam)


func _slip_over_a_beam(friction, at, label):
	var it := await _over_a_beam(at, [10.0, 30.0], friction)
	var ratio := exp(friction * PI)
	var expected := G * (30.0 - 10.0 * ratio) / (30.0 + 10.0 * ratio)
	await seconds(0.2)
	within(await acceleration(0.5, falling(it.bodies[1])), expected, 0.02, label)
	within(it.leash.get_tension_at(1.0), 10.0 * (G + expected), 0.02, label)
	within(it.leash.get_tension_at(it.leash.max_length - 1.0), 30.0 * (G - expected), 0.02, label)
	within(it.leash.get_tension(), 30.0 * (G - expected), 0.02, label)
	LeashAttachable.get_or_add(it.beam).friction = 0.0
	await ticks(2)
	within(await acceleration(0.4, falling(it.bodies[1])), 0.5 * G, 0.02, "a pulley, " + label)


func test_a_turn_and_a_half_lets_5_kg_hold_80_but_not_120():
	await for_each([80.0, 120.0], _belay_on_a_bollard)


func _belay_on_a_bollard(mass, at, label):
	var shape := CylinderShape3D.new()
	shape.radius = 0.3
	shape.height = 4.0
	var bollard: Node3D = add_shape(StaticBody3D.new(), shape)
	bollard.rotation.x = PI / 2.0
	place(bollard, at)
	var tail := ball(at + Vector3(-0.302, -8, 0), 5.0)
	var cargo := ball(at + Vector3(-2, 0, 0), mass)
	[tail, cargo].map(func(body): body.freeze = true)
	var leash := cable(tail, cargo, 40.0, WRAPS)
	for step in 25:
		cargo.position = at + Vector3(-cos(step * PI / 8.0), sin(step * PI / 8.0), 0) * 2.0
		await ticks(1)
	cargo.position = at + Vector3(0.302, -4, 0)
	await ticks(2)
	leash.max_length = leash.get_span()
	leash.friction = 0.3
	[tail, cargo].map(func(body): body.freeze = false)
	var ratio := exp(0.3 * 3.0 * PI)
	await seconds(0.2)
	if mass < 5.0 * ratio:
		below(await peak(10.0, func(): return absf(cargo.position.y + 4.0)), 0.01, label)
		within(leash.get_tension_at(1.0), 5.0 * G, 0.02, label)
	else:
		var expected: float = G * (mass - 5.0 * ratio) / (mass + 5.0 * ratio)
		within(await acceleration(1.0, falling(cargo)), expected, 0.02, label)


func test_a_load_that_is_hauled_into_a_guide_with_friction_stops_short():
	await for_each([0.1], _haul_into_a_guide)


func _haul_into_a_guide(friction, at, label):
	var light := ball(at + Vector3(-1, -1, 0), 1.0)
	var heavy := ball(at + Vector3(1, -1, 0), 20.0)
	var guides := [anchor(at + Vector3.LEFT), anchor(at + Vector3.RIGHT)]
	var leash := cable(light, heavy, 4.0, {guides = guides, friction = friction})
	var energy := func():
		var each := func(body):
			var height: float = body.position.y - 0.5 * body.linear_velocity.y * tick_time()
			return body.mass * (0.5 * body.linear_velocity.length_squared() + G * height)
		return each.call(light) + each.call(heavy)
	below(await peak(4.0, energy), -21.0 * G + 0.01, label)
	near(light.position.distance_to(guides[0].position), 0.05, 0.005, label)
	near(heavy.position.y, -1.95, 0.005, label)
	within(leash.get_tension_at(3.5), 20.0 * G, 0.02, label)


func test_a_shorter_length_takes_the_slack_from_every_span():
	await for_each([true, false], _take_in_slack)


func _take_in_slack(is_held, at, label):
	var box := ball(at + Vector3.DOWN * 2.0, 300.0)
	box.freeze = true
	var guides := [anchor(at), anchor(at + Vector3(4, -4, 0))]
	var end := anchor(at + Vector3(10, -4, 0))
	var leash := cable(box, end, 30.0, {guides = guides, friction = 0.2})
	if is_held:
		leash.configure_endpoint_b_on_player_hand(end, null)
	await ticks(3)
	leash.max_length = leash.get_span()
	box.freeze = false
	below(await peak(1.0, func(): return absf(box.position.y + 2.0)), 0.01, label)
	within(leash.get_tension_at(1.0), 300.0 * G, 0.02, label)


func test_a_winch_hauls_against_friction_and_pays_out_with_its_help():
	await for_each([true, false], _winch_over_a_ring)


func _winch_over_a_ring(inextensible, at, label):
	var box := ball(at + Vector3.DOWN * 6.0, 50.0)
	var settings := {guides = [anchor(at)], friction = 0.3, inextensible = inextensible}
	var leash := cable(
		anchor(at + Vector3.LEFT * 3.0), box, 9.0, settings.merged({stiffness = 1e5})
	)
	var finished := record(leash.reel_finished)
	for target in [7.0, 9.0]:
		leash.reel_to(target, 1.0)
		await seconds(1.0)
		var ratio := exp(0.3 * PI / 2.0 * signf(leash.max_length - target))
		within(await average(0.5, leash.get_tension_at.bind(1.0)), 50.0 * G * ratio, 0.02, label)
		await seconds(1.5)
		equal(leash.max_length, target, label)
		near(box.position.y, 3.0 - target, 0.02, label)
	equal(finished.size(), 2, label)
