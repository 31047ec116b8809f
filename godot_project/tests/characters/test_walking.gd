extends RopeTest
## Characters on the floor.

const FEET := 0.9
const OUTWARD := Vector3(5, 0, 0)


func test_a_walker_stays_within_its_leash_and_comes_back_to_the_floor():
	ground()
	var cases := []
	for height in [0.1, 1.0, 3.0, 4.4, 4.8]:
		for jumps in [false, true]:
			for start in [0.1, 1.3]:
				var at := lane(9.5)
				var player := walker(at + Vector3(start * (0.5 if height > 4.5 else 1.0), FEET, 0))
				player.wish = OUTWARD
				player.jumps = jumps
				player.resets_in_air = true
				var leash := rope(anchor(at + Vector3(0, height, 0)), player, 4.0)
				var label := "tied at %s m, jumping %s" % [height, jumps]
				cases.append(
					{player = player, leash = leash, label = label, air = 0, longest = 0, far = 0.0}
				)
	for _tick in 60 * 8:
		await ticks(1)
		for it in cases:
			it.air = 0 if it.player.is_on_floor() else it.air + 1
			it.longest = maxi(it.longest, it.air)
			it.far = maxf(it.far, it.leash.get_span() if is_instance_valid(it.leash) else INF)
	for it in cases:
		near(it.far, 4.0, 0.05, it.label)
		# A jump at the end of the rope becomes a swing, which is over within a pendulum's period.
		var period := TAU * sqrt(4.0 / G)
		below(it.longest / 60.0, period if it.player.jumps else 0.1, "time in the air, " + it.label)


func test_a_walker_drags_light_crates_at_full_speed():
	ground()
	var pairs := []
	for mass in [1.0, 10.0, 30.0]:
		for settings in [{}, {inextensible = true}]:
			var at := lane()
			var player := walker(at + Vector3(2, FEET, 0))
			player.wish = OUTWARD
			pairs.append([player, crate(at + Vector3(0, 0.25, 0), mass, 0.5)])
			# A tumbling crate jerks an inextensible rope beyond the walker's strength.
			pairs[-1][1].lock_rotation = not settings.is_empty()
			rope(pairs[-1][1], player, 4.0, settings)
	await seconds(4.0)
	var starts := pairs.map(func(pair): return [pair[0].position.x, pair[1].position.x])
	await seconds(10.0)
	for index in pairs.size():
		for who in 2:
			above(
				(pairs[index][who].position.x - starts[index][who]) / 10.0, 4.9, "case %d" % index
			)


func test_a_walker_cannot_tow_the_platform_or_the_raft_that_it_stands_on():
	var decks := []
	for kind in [AnimatableBody3D, RigidBody3D]:
		var deck: PhysicsBody3D = add_box(kind.new(), Vector3(10, 1, 10))
		if deck is RigidBody3D:
			deck.mass = 200.0
			deck.axis_lock_linear_y = true
			deck.lock_rotation = true
		var at := lane()
		place(deck, at + Vector3.DOWN * 0.5)
		var player := walker(at + Vector3(0.5, FEET, 0))
		player.wish = OUTWARD
		decks.append([deck, rope(deck, player, 3.0, {offset_a = Vector3(0, 0.5 + FEET, 0)})])
	await seconds(3.0)
	for pair in decks:
		near(pair[0].position.x, 0.0, 0.01, pair[0].get_class())
		near(pair[1].get_span(), 3.0, 0.01, pair[0].get_class())


func test_a_heavy_crate_stops_a_walker_without_a_snap():
	ground()
	var cases := []
	for variant in [[false, {}], [true, {}], [false, {inextensible = true}]]:
		var at := lane()
		var player := walker(at + Vector3(2, FEET, 0))
		player.wish = OUTWARD
		player.jumps = variant[0]
		player.resets_in_air = true
		var box := crate(at + Vector3(0, 0.5, 0), 100.0)
		box.lock_rotation = true
		cases.append([player, rope(box, player, 4.0, variant[1])])
	await seconds(6.0)
	for it in cases:
		if check(is_instance_valid(it[1]), "snapped") and not it[0].jumps:
			within(it[1].get_tension(), 600.0, 0.01)
			near(stretch(it[1]), 0.0 if it[1].inextensible else 1.5, 0.02)
			near(it[1].node_a.position.x, 0.0, 0.01)


func test_a_standing_character_does_not_creep_under_a_steady_pull():
	ground()
	var player := walker(Vector3(0, FEET, 0))
	var kite := ball(Vector3(4, FEET, 0), 5.0, false)
	kite.constant_force = Vector3(50, 0, 0)
	var leash := rope(player, kite, 4.0)
	await seconds(10.0)
	within(leash.get_tension(), 50.0, 0.01)
	near(player.position.x, 0.0, 1e-4)


func test_a_stronger_pull_drags_it_along_the_floor_unless_a_wall_braces_it():
	ground()
	block(Vector3(3, 2, 0), Vector3(0.2, 4, 4))
	var player := walker(Vector3(0, FEET, 0))
	var tug := ball(Vector3(8, FEET + 1.0, 0), 200.0, false)
	tug.constant_force = Vector3(900, 0, 0)
	tug.linear_damp = 2.0
	var leash := rope(player, tug, 8.0)
	await seconds(3.5)
	within(leash.get_tension(), 600.0, 0.01)
	check(player.is_on_floor())
	above(player.position.x, 0.3)
	await seconds(12.0)
	near(player.position.x, 3.0 - 0.1 - 0.3, 0.01)
	within(leash.get_tension(), 900.0, 0.02)


func test_a_leashed_dog_stays_on_the_ground():
	ground()
	var player := walker(Vector3(0, FEET, 0))
	var dog := walker(Vector3(-2, FEET, 1))
	LeashAttachable.get_or_add(dog).mass = 20.0
	rope(dog, player, 2.5, {offset_a = Vector3(0, -0.6, 0), offset_b = Vector3(0, 0.6, 0)})
	await ticks(3)
	player.wish = OUTWARD
	for tick in 240:
		dog.wish = Vector3(4, 0, 0).rotated(Vector3.UP, tick * 0.05)
		await ticks(1)
		near(dog.position.y, FEET, 0.01)
	above(dog.position.x, 10.0)


func test_two_characters_share_the_correction_by_mass():
	ground()
	var cases := []
	for mass in [80.0, 20.0]:
		var at := lane()
		cases.append([walker(at + Vector3(0, FEET, 0)), walker(at + Vector3(5, FEET, 0)), mass])
		LeashAttachable.get_or_add(cases[-1][1]).mass = mass
	await ticks(5)
	for it in cases:
		rope(it[0], it[1], 4.0)
	await ticks(1)
	for it in cases:
		near(it[0].position.x, it[2] / (80.0 + it[2]), 1e-3)
		near(it[1].position.x, 5.0 - 80.0 / (80.0 + it[2]), 1e-3)
		near(it[1].velocity.x, 0.0, 1e-3, "an old overshoot is no catapult")


func test_response_share_moves_it_by_half_against_a_dynamic_body():
	ground()
	var player := walker(Vector3(0, FEET, 0))
	var body := ball(Vector3(5, FEET, 0), 1e6, false)
	await ticks(5)
	rope(player, body, 4.0, {response_a = Leash.RESPONSE_SHARE})
	await ticks(1)
	near(player.position.x, 0.5, 2e-3)


func test_a_character_is_lifted_only_when_the_floor_is_out_of_reach():
	ground()
	var top := anchor(Vector3(0, FEET + 2.0, 0))
	var player := walker(Vector3(3, FEET, 0))
	var leash := rope(top, player, 4.0)
	for _tick in 240:
		top.position.y += 1.0 / 60.0
		await ticks(1)
		if top.position.y - FEET < 0.94 * 4.0:
			near(player.position.y, FEET, 0.01)
		below(leash.get_span(), 4.01)
	above(player.position.y, FEET + 1.9)


func test_a_character_that_no_script_moves_is_dragged_and_gains_no_speed():
	var statue := place(add_box(CharacterBody3D.new(), Vector3.ONE), Vector3.ZERO)
	var puller := anchor(Vector3(4, 0, 0))
	rope(statue, puller, 4.0)
	await each_tick(2.0, func(): puller.position.x += 2.0 / 60.0)
	near(statue.position.x, 4.0, 0.01)
	below(statue.velocity.length(), 2.01)


func test_a_character_and_a_kinematic_body_each_move_half():
	ground()
	var player := walker(Vector3(0, FEET, 0))
	var cart := animatable(Vector3(5, FEET, 0))
	await ticks(5)
	rope(player, cart, 4.0)
	await ticks(1)
	near(player.position.x, 0.5, 1e-3)
	near(cart.position.x, 4.5, 1e-3)


func test_a_teleport_snaps_the_leash_and_does_not_throw_the_walker_back():
	allow_error(EARLY_SNAP)
	ground()
	var players := []
	var reasons := []
	for settings in [{}, {inextensible = true}]:
		for mass in [1.0, 10.0, 500.0]:
			var at := lane()
			players.append(walker(at + Vector3(0, 0.9, 0)))
			var box := crate(at + Vector3(-3, 0.5, 0), mass)
			reasons.append(record(rope(box, players[-1], 8.0, settings).disposed))
	await seconds(0.5)
	for player in players:
		player.position.x = 60.0
	await seconds(0.5)
	for index in players.size():
		near(players[index].position.x, 60.0, 1e-3, "case %d" % index)
		equal(reasons[index], [Leash.REASON_SNAPPED], "case %d" % index)


func test_a_walker_does_not_drag_an_anchored_platform_from_under_itself():
	var platform := place(add_box(AnimatableBody3D.new(), Vector3(12, 1, 12)), Vector3(0, -0.5, 0))
	LeashAttachable.get_or_add(platform).response = Leash.RESPONSE_ANCHOR
	var player := walker(Vector3(0, 0.9, 0))
	rope(platform, player, 3.0, {offset_a = Vector3(0, 1.4, 0)})
	player.wish = Vector3.RIGHT * 5.0
	await seconds(2.0)
	near(platform.position, Vector3(0, -0.5, 0), 1e-5)
	near(player.position.x, 3.0, 0.01)
