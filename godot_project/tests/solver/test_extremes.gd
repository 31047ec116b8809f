extends RopeTest
## Scenes that break simple solvers.


func test_two_ropes_too_short_for_their_span_stay_finite_and_still():
	var cases := []
	for settings in [{inextensible = true}, {stiffness = 1e7}]:
		var at := lane()
		var load := ball(at + Vector3(0.3, 0, 0), 10.0)
		settings.break_force = 0.0
		cases.append(
			[-3, 3].map(func(x): return rope(anchor(at + Vector3(x, 0, 0)), load, 2.0, settings))
		)
		load.can_sleep = false
	await seconds(4.0)
	for _tick in 60:
		await ticks(1)
		for leashes in cases:
			below(leashes[0].node_b.linear_velocity.length(), 0.01)
			below(leashes[0].get_tension(), 1e6)
			within(leashes[0].get_tension(), leashes[1].get_tension(), 0.01)


func test_reset_after_a_teleport_adds_no_speed():
	var cases := []
	for inextensible in [true, false]:
		for character in [true, false]:
			var twins := []
			for _twin in 2:
				var at := lane()
				var bob: Node3D = (
					walker(at + Vector3(3, -4, 0))
					if character
					else ball(at + Vector3(3, -4, 0), 10.0)
				)
				twins.append(rope(anchor(at), bob, 5.0, {inextensible = inextensible}))
			cases.append(twins)
	await seconds(0.7)
	for twins in cases:
		for end in [twins[0].node_a, twins[0].node_b]:
			end.position += Vector3(600, 0, 800)
		twins[0].reset()
	for _tick in 30:
		await ticks(1)
		for twins in cases:
			var property := "velocity" if twins[0].node_b is Walker else "linear_velocity"
			near(twins[0].node_b.get(property), twins[1].node_b.get(property), 0.1)


func test_a_swing_far_from_the_origin_is_stable():
	var pivot := Vector3(3000, 0, 4000)
	var bobs := [ball(pivot + Vector3(5, 0, 0), 10.0), walker(pivot + Vector3(5, 0, 0))]
	var leashes := bobs.map(func(bob): return cable(anchor(pivot), bob, 5.0))
	var swings := bobs.map(func(_bob): return SwingLog.new(pivot))
	for _tick in 60 * 28:
		await ticks(1)
		for index in 2:
			swings[index].add(bobs[index].position, 0.0, tick_time())
			below(stretch(leashes[index]), 0.005)
	for swing in swings:
		near(swing.energy_share(9, 5.0), 1.0, 0.03)


func test_coincident_ends_and_zero_length_stay_finite():
	var bodies := []
	for settings in [{}, {inextensible = true}, {inextensible = true, mode = Leash.MODE_ROD}]:
		for length in [0.0, 1.0]:
			for make in [ball, walker, animatable]:
				var at := lane(4.0)
				bodies.append([make.call(at), at, length])
				rope(anchor(at), bodies[-1][0], length, settings.merged({break_force = 0.0}))
	await seconds(2.0)
	for it in bodies:
		near(it[0].position, it[1], it[2] + 0.1)


func test_a_chain_of_200_stays_stable():
	var previous: Node3D = anchor()
	var leashes := []
	for index in 200:
		var link := ball(Vector3(0.6, -0.8, 0) * 0.25 * (index + 1))
		leashes.append(cable(previous, link, 0.25))
		previous = link
	await seconds(5.0)
	below(leashes.reduce(func(sum, leash): return sum + maxf(stretch(leash), 0.0), 0.0), 0.01)
	# Its end starts 10 m above its lowest point; a chain's tip can whip to a few times that fall.
	below(previous.linear_velocity.length(), 2.0 * sqrt(2.0 * G * 10.0))


func test_a_net_of_20_by_20_stays_stable():
	var knots := {}
	var leashes := []
	for x in 20:
		for z in 20:
			var at := Vector3(x, 0, z) * 0.5
			var knot: Node3D = anchor(at) if x % 19 == 0 and z % 19 == 0 else ball(at)
			knots[Vector2i(x, z)] = knot
			for other in [Vector2i(x - 1, z), Vector2i(x, z - 1)]:
				if other in knots:
					leashes.append(cable(knots[other], knot, 0.55))
	await seconds(3.0)
	below(leashes.map(stretch).max(), 0.01)
	var energy := 0.0
	for knot in knots.values():
		if knot is RigidBody3D:
			energy += 0.5 * knot.linear_velocity.length_squared() + G * knot.position.y
	below(energy, 0.0, "no more than it started with")
