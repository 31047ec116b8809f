extends CharacterTest
## Slopes, kerbs and stairs, teams, and weight.

const WALKERS := ["Keeper", "Template", "Eased", "OwnFall", "Stateful", "Stepper", "Collider"]


func test_a_level_lead_does_not_lift_a_dog_off_a_slope():
	for way in [Vector3.LEFT, Vector3(0.6, 0, 0.8), Vector3.RIGHT]:
		await for_each(["Template", "Eased", "OwnFall"], _strain_on_a_slope.bind(way), [30, 120])


func _strain_on_a_slope(style, at, label, way):
	var tilt = Basis(Vector3.BACK, deg_to_rad(20.0))
	strip(at).transform = Transform3D(tilt, at + tilt * Vector3.DOWN * 0.5)
	var dog = mover(style, at + Vector3.UP * 0.93, {wish = way * 2.0, floor_snap_length = 0.2})
	var leash = rope(anchor(at + Vector3.UP * 0.9), dog, 3.0)
	await seconds(2.5)
	await each_tick(1.0, func(): check(dog.is_on_floor(), label))
	near(stretch(leash), 0.0, 0.002, label)


func test_straining_at_a_post_reads_its_strength_and_does_not_snap_a_thin_lead():
	await for_each(WALKERS, _strain_at_a_post)


func _strain_at_a_post(style, at, label):
	strip(at)
	var dog = mover(style, at + STANDING, {wish = Vector3.RIGHT * 4.0})
	var leash = rope(anchor(at + STANDING), dog, 2.0, {break_force = 400.0})
	await seconds(1.5)
	within(leash.get_tension(), STRENGTH, 0.01, label)
	dog.jumps = true
	var farthest = await peak(3.0, func(): return leash.get_span())
	near(farthest, 2.0, 0.002, label)


func test_running_and_jumping_apart_never_snaps_a_default_leash():
	await for_each(STYLES, _jump_apart)


func _jump_apart(style, at, label):
	strip(at)
	var left = mover(style, at + STANDING + Vector3.LEFT, {wish = Vector3(-6, 0, 0), jumps = true})
	var right = mover("Template", at + STANDING + Vector3.RIGHT, {wish = Vector3(5, 0, 0)})
	var snaps = record(rope(left, right, 2.5).broke)
	await seconds(0.3)
	right.jumps = true
	below(await peak(4.0, func(): return maxf(left.position.y, right.position.y)), 2.4, label)
	equal(snaps, [], label)


func test_a_team_adds_its_strength_and_does_not_snap_its_leash():
	await for_each(["Template", "Eased", "Collider"], _pull_together)


func _pull_together(style, at, label):
	strip(at)
	var ahead = anchor(at + STANDING)
	var leashes = []
	for index in 3:
		var puller = mover(style, at + STANDING + Vector3.RIGHT * 2.0 * (index + 1))
		puller.wish = Vector3.RIGHT * 3.0
		leashes.append(rope(ahead, puller, 2.0))
		ahead = puller
	await seconds(1.0)
	for index in 3:
		within(leashes[index].get_tension(), (3 - index) * STRENGTH, 0.01, label)


func test_a_team_holds_what_one_cannot():
	await for_each([1, 2], _hold_a_load)


func _hold_a_load(members, at, label):
	strip(at + Vector3.RIGHT * 41.0)
	var weight = ball(at + STANDING + Vector3.DOWN * 2.0, 100.0)
	var first = mover("Template", at + STANDING + Vector3.RIGHT * 8.0)
	var guides: Array[Node3D] = [anchor(at + STANDING)]
	cable(weight, first, 10.0, {guides = guides})
	if members == 2:
		cable(first, mover("Template", first.position + Vector3.RIGHT * 2.0), 2.0)
	await seconds(1.0)
	var sunk = 0.5 * maxf(G - members * STRENGTH / 100.0, 0.0)
	near(STANDING.y - 2.0 - weight.position.y, sunk, 0.1 if members == 1 else 0.02, label)


func test_the_stronger_holds_its_ground_and_equals_share_by_mass():
	await for_each([[900.0, 20.0, 0.0], [600.0, 80.0, 2.0], [600.0, 20.0, 3.2]], _walk_off)


func _walk_off(other, at, label):
	strip(at)
	var player = mover(
		"Template", at + STANDING + Vector3.RIGHT * 2.0, {wish = Vector3.RIGHT * 4.0}
	)
	var held = mover("Template", at + STANDING)
	LeashAttachable.get_or_add(held).pull_strength = other[0]
	LeashAttachable.get_or_add(held).mass = other[1]
	rope(held, player, 2.0)
	await seconds(0.5)
	var from = held.position.x
	await seconds(1.0)
	near(held.position.x - from, other[2], 0.05, label)


func test_dragged_up_stairs_it_is_not_thrown():
	await for_each(["Keeper", "Template", "OwnFall", "Collider"], _drag_upstairs)


func _drag_upstairs(style, at, label):
	strip(at)
	for step in 5:
		block(at + Vector3(12.0 + 0.6 * step, 0.15 * step + 0.075, 0), Vector3(20, 0.15, 6))
	var prisoner = mover(style, at + STANDING)
	var horse = anchor(at + STANDING + Vector3(3, 0.75, 0))
	rope(horse, prisoner, sqrt(9.0 + 0.75 * 0.75), {break_force = 0.0})
	var drag = func():
		horse.position.x += 2.0 * tick_time()
		return prisoner.position.y - STANDING.y
	# All of its speed, turned upward, would be a hop of v²/2g.
	below(await peak(3.5, drag), 0.75 + 2.0 * 2.0 / (2.0 * G), label)
	near(prisoner.position.x, 7.0 - 0.1, 0.1, label)


func test_step_up_code_works_while_it_drags_a_load():
	await for_each(["Stepper"], _climb_a_step_with_a_load)


func _climb_a_step_with_a_load(style, at, label):
	strip(at)
	block(at + Vector3(12, 0.14, 0), Vector3(20, 0.28, 6))
	var player = mover(style, at + STANDING, {wish = Vector3.RIGHT * 2.0})
	var kite = ball(at + STANDING + Vector3.LEFT * 3.0, 10.0, false)
	kite.constant_force = Vector3.LEFT * 200.0
	rope(player, kite, 3.0)
	below(await peak(3.0, func(): return player.position.y - STANDING.y), 0.3, label)
	above(player.position.x, 5.5, label)


func test_a_walker_on_a_moving_floor_stays_on_its_lead():
	await for_each(["Keeper", "Template", "Eased"], _walk_on_a_barge)


func _walk_on_a_barge(style, at, label):
	var barge = place(add_box(AnimatableBody3D.new(), Vector3(20, 1, 8)), at + Vector3.DOWN * 0.5)
	var mast = place(Marker3D.new(), STANDING + Vector3.UP * 0.5, barge)
	var dog = mover(style, at + STANDING + Vector3.RIGHT)
	var leash = rope(mast, dog, 3.0, {response_a = Leash.RESPONSE_ANCHOR})
	await seconds(0.2)
	dog.wish = Vector3.LEFT * 3.0
	var sail = func(): barge.position += Vector3(4, 0.5, 0) * tick_time()
	await each_tick(2.5, sail)
	# The engine has already given the barge its next move.
	near(leash.get_span(), 3.0 + 4.0 * tick_time(), 0.01, label)
	check(dog.is_on_floor() and not is_carried(dog), label)
	dog.wish = Vector3.ZERO
	await each_tick(1.0, sail)
	near(leash.get_span(), 3.0, 0.15, "it is not thrown forward, " + label)


func test_a_flyer_has_no_weight():
	for way in [Vector3.UP, Vector3.DOWN, Vector3.RIGHT]:
		await for_each(["Drone", "Swimmer"], _fly_to_the_end.bind(way), [30, 120])


func _fly_to_the_end(style, at, label, way):
	var flyer = mover(style, at + way * 2.5, {wish = way * 1.5})
	var mooring = rope(anchor(at), flyer, 3.0)
	await seconds(2.0)
	# The swimmer eases by 4 × 1.5 m/s² at most.
	above(mooring.get_tension(), 0.95 * 80.0 * 6.0, label)
	below(mooring.get_tension(), 1.01 * STRENGTH, label)
	flyer.wish = Vector3.ZERO
	await seconds(0.5)
	near(mooring.get_tension(), 0.0, 1.0, label)
	flyer.wish = -way * 1.5
	await seconds(1.0)
	mooring.dispose()
	flyer.wish = Vector3.ZERO
	await seconds(2.0)
	below(await peak(0.1, speedometer(flyer)), 0.01, label)
	check(not is_carried(flyer), label)


func test_a_scripts_own_gravity_is_its_weight_and_does_not_snap_a_default_leash():
	await for_each([5.0, 30.0, 64.0], _hang_heavily)


func _hang_heavily(gravity, at, label):
	var player = mover("Template", at + Vector3.DOWN, {gravity = gravity})
	var leash = rope(anchor(at), player, 4.0)
	await seconds(2.0)
	within(leash.get_tension(), 80.0 * gravity, 0.01, label)
	leash.reel_to(2.0, 2.0)
	await seconds(2.0)
	near(player.position.y, -2.0, 0.002, "a default winch lifts it, " + label)


func test_axis_locks_hold():
	await for_each(["Keeper", "Template"], _swing_in_a_plane)


func _swing_in_a_plane(style, at, label):
	strip(at + Vector3.DOWN * 6.0)
	var player = mover(style, at + Vector3(3, -2, 0), {axis_lock_linear_z = true})
	var leash = cable(anchor(at + Vector3.FORWARD * 2.0), player, sqrt(17.0))
	near(await peak(2.5, func(): return -player.position.x), 3.0, 0.05, label)
	leash.reel_to(6.0, 3.0)
	await until(4.0, player.is_on_floor)
	player.wish = Vector3.RIGHT * 4.0
	await seconds(1.5)
	near(leash.get_span(), 6.0, 0.002, label)
	equal(player.position.z, at.z, label)


func test_response_weight_makes_a_bungee():
	await for_each(["Keeper", "Template", "OwnFall"], _jump_on_a_cord)


func _jump_on_a_cord(style, at, label):
	var cord = {
		stiffness = 200.0, damping = 0.0, break_force = 0.0, response_b = Leash.RESPONSE_WEIGHT
	}
	var jumper = mover(style, at)
	var leash = rope(anchor(at), jumper, 5.0, cord)
	# m g (L + x) = k x²/2
	var give = (WEIGHT + sqrt(WEIGHT * WEIGHT + 2.0 * 200.0 * WEIGHT * 5.0)) / 200.0
	within(await peak(3.0, leash.get_tension), 200.0 * give, 0.03, label)
	near(await peak(3.0, func(): return jumper.position.y), 0.0, 0.5, "and back up, " + label)
