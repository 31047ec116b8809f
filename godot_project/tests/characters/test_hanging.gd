extends RopeTest
## Characters in the air.

const WEIGHT := 80.0 * G


func test_a_hanging_character_reads_its_weight():
	var leashes := []
	for settings in [{inextensible = true, break_force = 0.0}, {}]:
		var at := lane()
		leashes.append(rope(anchor(at), walker(at + Vector3(0, -5, 0)), 5.0, settings))
		at = lane()
		var lamp := ball(at, 2.0)
		cable(anchor(at + Vector3(0, 1, 0)), lamp, 1.0)
		var sag := 0.0 if settings else WEIGHT / 400.0
		leashes.append(rope(lamp, walker(at + Vector3(0, -5 - sag, 0)), 5.0, settings))
		at = lane()
		block(at + Vector3(0, -1.4, 0))
		var friend := walker(at)
		LeashAttachable.get_or_add(friend).pull_strength = 1000.0
		leashes.append(rope(friend, walker(at + Vector3(0, -5, 0)), 5.0, settings))
	await seconds(15.0)
	var heights := leashes.map(func(leash): return leash.node_b.position.y)
	await seconds(15.0)
	for index in leashes.size():
		var leash: Leash = leashes[index]
		within(leash.get_tension(), WEIGHT, 0.02, "case %d" % index)
		below(leash.node_b.velocity.length(), 0.05, "case %d" % index)
		if leash.node_a is RigidBody3D and not leash.inextensible:
			within(stretch(leash), WEIGHT / 400.0, 0.02, "it bobs on a spring")
		else:
			near(stretch(leash), 0.0, 1e-3)
			near(leash.node_b.position.y, heights[index], 1e-4, "case %d" % index)


func test_a_swing_keeps_its_energy_and_reads_three_weights_at_the_bottom():
	var player := walker(Vector3(5, 0, 0))
	var leash := cable(anchor(), player, 5.0)
	var swing := SwingLog.new(Vector3.ZERO)
	while swing.pass_times.size() < 10:
		await ticks(1)
		swing.add(player.position, leash.get_tension(), tick_time())
	near(swing.energy_share(9, 5.0), 1.0, 0.01)
	within(swing.pass_tensions[9], 3.0 * WEIGHT, 0.02)


func test_the_catch_of_a_fall_does_not_snap_a_default_leash():
	var player := walker(Vector3(0, -1, 0))
	var leash := rope(anchor(), player, 20.0)
	await seconds(4.0)
	near(player.position.y, -20.0, 1e-3)
	within(leash.get_tension(), WEIGHT, 0.02)


func test_effort_in_the_air_is_bounded_by_pull_strength():
	var player := walker(Vector3(0, -4, 0))
	LeashAttachable.get_or_add(player).pull_strength = 300.0
	rope(anchor(), player, 4.0)
	await ticks(5)
	player.wish = Vector3(50, 0, 0)
	player.resets_in_air = true
	var widest := 0.0
	for _tick in 200:
		await ticks(1)
		widest = maxf(widest, player.position.angle_to(Vector3.DOWN))
	# A steady sideways force swings a pendulum out to twice its angle of balance.
	within(widest, 2.0 * atan(300.0 / WEIGHT), 0.02)


func test_a_weak_holder_is_dragged_by_a_hanging_friend():
	block(Vector3(-5, -0.5, 0), Vector3(10, 1, 4))
	var friend := walker(Vector3(-6, 0.9, 0))
	var faller := walker(Vector3(1, -2, 0))
	var guides: Array[Node3D] = [anchor(Vector3(1, 0.9, 0))]
	var leash := cable(friend, faller, 9.9, {guides = guides})
	await seconds(1.0)
	within(leash.get_tension(), 600.0, 0.02)
	within(faller.velocity.y, -(WEIGHT - 600.0) / 80.0, 0.1)
	near(stretch(leash), 0.0, 1e-3)
	check(friend.is_on_floor())


func test_a_character_carries_what_hangs_from_it():
	var player := walker(Vector3(0, -2, 0))
	var upper := cable(anchor(), player, 2.0)
	var lower := cable(player, ball(Vector3(0, -4, 0), 20.0), 2.0)
	await seconds(3.0)
	within(upper.get_tension(), 100.0 * G, 0.02)
	within(lower.get_tension(), 20.0 * G, 0.02)
	near(stretch(upper) + stretch(lower), 0.0, 1e-3)


func test_a_swing_into_a_wall_stops_there():
	block(Vector3(1.4, -3, 0), Vector3(0.2, 10, 10))
	var player := walker(Vector3(4, -3, 0))
	var leash := cable(anchor(), player, 5.0)
	await seconds(6.0)
	near(player.position.x, 1.8, 0.01)
	near(stretch(leash), 0.0, 5e-3)
	below(player.velocity.length(), 0.3)


func test_a_respawn_without_reset_snaps_the_rope_or_comes_back_but_is_no_catapult():
	allow_error(EARLY_SNAP)
	var leashes := []
	for break_force in [1500.0, 0.0]:
		var at := lane()
		leashes.append(
			rope(anchor(at), walker(at + Vector3(0, -5, 0)), 5.0, {break_force = break_force})
		)
	var players := leashes.map(func(leash): return leash.node_b)
	var reasons := record(leashes[0].disposed)
	await ticks(5)
	for player in players:
		player.position.y -= 100.0
	await ticks(2)
	equal(reasons, [Leash.REASON_SNAPPED])
	near(players[0].position.y, -105.0, 0.1)
	near(players[1].position.y, -5.0, 0.01)
	for player in players:
		below(player.velocity.length(), 1.0)
