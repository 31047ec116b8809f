extends CharacterTest
## Winches on characters.

const CLIMBERS := ["Keeper", "Template", "Eased", "OwnFall", "HiddenFall", "Collider"]


func test_a_steep_reel_lifts_it_off_the_floor_without_skating():
	await for_each(CLIMBERS, _reel_from_the_floor)


func _reel_from_the_floor(style, at, label):
	strip(at)
	var player = mover(style, at + STANDING)
	await seconds(0.2)
	cable(anchor(at + STANDING + Vector3(5, 12, 0)), player, 13.0).reel_to(3.0, 4.0)
	below(await until(1.0, func(): return player.position.y > STANDING.y + 0.05), 0.4, label)
	below(player.position.x, 0.4, label)


func test_a_fast_reel_does_not_fling_it():
	await for_each(CLIMBERS + ["InFrames"], _reel_fast)


func _reel_fast(style, at, label):
	strip(at)
	var player = mover(style, at + STANDING)
	var hook = anchor(at + Vector3(15, 20, 0))
	await seconds(0.2)
	cable(hook, player, player.position.distance_to(hook.position)).reel_to(2.0, 15.0)
	below(await peak(3.0, func(): return player.velocity.length()), 1.3 * 15.0, label)
	below(player.position.distance_to(hook.position), 2.1, label)


func test_it_runs_to_length_zero_and_hangs_there():
	for speed in [3.0, 20.0]:
		await for_each(["Keeper", "Template", "OwnFall"], _reel_to_nothing.bind(speed))


func _reel_to_nothing(style, at, label, speed):
	var player = mover(style, at + Vector3(3, -4, 0))
	var leash = cable(anchor(at), player, 5.0)
	leash.reel_to(0.0, speed)
	# The swing adds what a fall of 1 m gives.
	below(await peak(3.0, speedometer(player)), 1.1 * speed + sqrt(2.0 * G), label)
	near(player.position, at, 0.01, label)
	within(leash.get_tension(), WEIGHT, 0.02, label)
	leash.dispose()
	await seconds(0.5)
	near(player.position, at + Vector3.DOWN * 0.125 * G, 0.12, label)


func test_it_is_taken_over_a_lip():
	for hook in [Vector3(2, 0.1, 0), Vector3(3, 1.2, 1)]:
		await for_each(CLIMBERS, _reel_over_a_lip.bind(hook))


func _reel_over_a_lip(style, at, label, hook):
	block(at + Vector3(10, -5, 0), Vector3(20, 10, 10))
	var player = mover(style, at + Vector3(-0.31, -4, hook.z))
	cable(anchor(at + hook), player, player.position.distance_to(at + hook)).reel_to(1.3, 2.0)
	below(await peak(5.0, speedometer(player)), 3.0 * 2.0, label)
	check(player.stands() and player.position.x > 0.3, label)


func test_with_no_climb_height_it_stays_under_the_lip():
	block(Vector3(10, -5, 0), Vector3(20, 10, 10))
	var player = mover("Template", Vector3(-0.31, -4, 0))
	LeashAttachable.get_or_add(player).climb_height = 0.0
	var leash = cable(anchor(Vector3(2, 0.1, 0)), player, 4.8)
	leash.reel_to(1.0, 2.0)
	below(await peak(6.0, func(): return player.position.y), 0.4)
	near(player.position.x, -0.3, 0.02)
	near(stretch(leash), 0.0, 0.01, "the winch waits")


func test_a_counterweight_takes_it_over_a_lip():
	block(Vector3(5, -5, 0), Vector3(10, 10, 10))
	var player = mover("Template", Vector3(-0.31, -4, 0))
	var weight = ball(Vector3(12, -1, 0), 200.0)
	weight.linear_damp = 3.0
	var guides: Array[Node3D] = [anchor(Vector3(0.3, 0.2, 0)), anchor(Vector3(12, 0.2, 0))]
	var leash = cable(player, weight, 0.0, {guides = guides})
	leash.max_length = leash.get_span()
	await until(6.0, player.is_on_floor)
	check(player.is_on_floor() and player.position.y > 0.85)


func test_two_winches_lift_it_between_their_hooks():
	await for_each(["Keeper", "Template", "OwnFall"], _reel_on_two_ropes)


func _reel_on_two_ropes(style, at, label):
	strip(at + Vector3.DOWN * 8.9)
	var player = mover(style, at + Vector3.DOWN * 7.999)
	var leashes = [-3, 3].map(func(x): return cable(anchor(at + Vector3.RIGHT * x), player, 8.6))
	leashes.map(func(leash): leash.reel_to(5.0, 2.0))
	below(await peak(3.0, speedometer(player)), 2.0 * 5.0 / 4.0 + 0.1, label)
	near(player.position, at + Vector3.DOWN * 4.0, 0.01, label)
	for leash in leashes:
		within(leash.get_tension(), 0.5 * WEIGHT * 5.0 / 4.0, 0.02, label)


func test_a_weak_winch_stalls_under_its_weight():
	var player = mover("Template", Vector3.DOWN * 5.0)
	var leash = rope(anchor(), player, 5.0, {reel_max_force = 0.9 * WEIGHT})
	await seconds(0.2)
	leash.reel_to(1.0, 2.0)
	await seconds(1.0)
	near(player.position.y, -5.0, 0.005)
	leash.reel_max_force = 1.2 * WEIGHT
	await seconds(4.0)
	near(player.position.y, -1.0, 0.005)
