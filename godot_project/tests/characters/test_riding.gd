extends CharacterTest
## Characters on bodies that ropes hold.

const RIDERS := ["Keeper", "Template", "OwnFall"]


func test_a_rider_goes_up_and_down_with_a_winched_deck():
	for is_leashed in [false, true]:
		await for_each(RIDERS, _ride_a_lift.bind(is_leashed))


func _ride_a_lift(style, at, label, is_leashed):
	var deck = place(add_box(RigidBody3D.new(), Vector3(3, 0.2, 3)), at + Vector3.DOWN * 4.0)
	deck.mass = 30.0
	var cables = []
	for corner in [Vector3(1, 0, 1), Vector3(1, 0, -1), Vector3(-1, 0, 1), Vector3(-1, 0, -1)]:
		cables.append(cable(anchor(at + corner * 1.4), deck, 4.0, {offset_b = corner * 1.4}))
	await seconds(0.3)
	var spot = STANDING + Vector3(-0.6, 0.1, 0.4)
	var rider = mover(style, deck.position + spot + Vector3.UP * 0.01)
	if is_leashed:
		rope(deck, rider, 2.0)
	await seconds(2.0)
	for length in [2.0, 5.0]:
		cables.map(func(leash): leash.reel_to(length, 1.5))
		below(await peak(3.0, speedometer(deck)), 1.1 * 1.5, label)
		near(deck.position, at + Vector3.DOWN * length, 0.02, label)
		near(rider.position, deck.position + spot, 0.05, label)


func test_a_rider_stays_on_a_towed_cart():
	await for_each(RIDERS, _ride_a_cart)


func _ride_a_cart(style, at, label):
	strip(at)
	var cart = place(add_box(RigidBody3D.new(), Vector3(4, 0.3, 2)), at + Vector3.UP * 0.15)
	cart.mass = 60.0
	cart.physics_material_override = PhysicsMaterial.new()
	cart.physics_material_override.friction = 0.2
	var horse = anchor(at + Vector3(5, 0.15, 0))
	var rider = mover(style, at + STANDING + Vector3.UP * 0.31)
	cable(horse, cart, 3.0, {offset_b = Vector3.RIGHT * 2.0})
	await seconds(0.4)
	var speed = speedometer(cart)
	var tow = func():
		horse.position.x += 3.0 * tick_time()
		return speed.call()
	below(await peak(3.0, tow), 1.1 * 3.0, label)
	near(cart.position.x, 9.0, 0.15, label)
	near(rider.position - cart.position, STANDING + Vector3.UP * 0.15, 0.15, label)


func test_a_rider_hauls_its_raft_along_a_rope_to_the_shore():
	await for_each(["Template"], _haul_a_raft)


func _haul_a_raft(style, at, label):
	var raft = undamped(add_box(RigidBody3D.new(), Vector3(6, 0.4, 3)))
	raft.mass = 200.0
	raft.axis_lock_linear_y = true
	raft.axis_lock_angular_z = true
	place(raft, at + Vector3.DOWN * 0.2)
	var rider = mover(style, at + STANDING)
	rope(raft, rider, 5.0)
	var line = cable(anchor(at + STANDING + Vector3.RIGHT * 20.0), rider, 20.0)
	await seconds(0.3)
	line.reel_to(2.0, 1.0)
	await seconds(2.0)
	within(raft.linear_velocity.x, 1.0, 0.02, label)
	# Its feet give the raft 600 N, so it slides v²/2a at most while that gets going.
	below(rider.position.x - raft.position.x, 1.0 / (2.0 * STRENGTH / 200.0), label)


func test_nobody_lifts_himself_by_his_own_rope():
	for mass in [1.0, 20.0]:
		await for_each(RIDERS, _hop_on_a_held_box.bind(mass))


func _hop_on_a_held_box(style, at, label, mass):
	strip(at)
	var box = place(add_box(RigidBody3D.new(), Vector3(1, 0.4, 1)), at + Vector3.UP * 0.2)
	box.mass = mass
	var player = mover(style, at + STANDING + Vector3.UP * 0.41)
	var leash = rope(box, player, 1.2, {break_force = 0.0})
	await seconds(0.3)
	player.jumps = true
	var jump = 4.5 * 4.5 / (2.0 * G) + 4.5 * tick_time()
	var feet = func(): return player.position.y - STANDING.y
	# A box that has tipped over is a higher step than the 0.4 m that it starts as.
	var step := [0.0]
	var over_box = func():
		var height: float = box.basis.transposed().y.abs().dot(Vector3(1, 0.4, 1))
		step[0] = maxf(step[0], height)
		return feet.call() - step[0]
	below(await peak(4.0, over_box), jump + 0.3, label)
	player.jumps = false
	await seconds(1.5)
	leash.reel_to(0.0, 2.0)
	below(await peak(2.0, feet), 1.0, "nor by a winch, " + label)
