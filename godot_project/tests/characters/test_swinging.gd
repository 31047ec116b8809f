extends CharacterTest
## Swings, and the flight after them, with every style of script.

## The period of a 60° swing over √(L/g): 4 K(sin 30°).
const PERIOD_FACTOR := 6.743


func test_every_script_swings_as_a_pendulum_on_a_default_leash():
	await for_each(STYLES, _swing)


func _swing(style, at, label):
	var player = mover(style, at + DRAWN_BACK)
	# A script that keeps this swing by itself puts two weights on the rope, as it always could.
	var leash = rope(anchor(at), player, 5.0, {break_force = 1600.0} if style == "Keeper" else {})
	var period = PERIOD_FACTOR * sqrt(5.0 / player.gravity)
	await until(period, func(): return player.position.x < 0.0)
	var start = Engine.get_physics_frames()
	var speed = sqrt(5.0 * player.gravity)
	# What a script writes in a frame shows until the next tick.
	if style != "InFrames":
		within(player.velocity.length(), speed, 0.03, label)
	within(leash.get_tension(), 160.0 * player.gravity, 0.05, label)
	await until(period, func(): return player.position.x > 0.0)
	var height = await peak(0.45 * period, func(): return player.position.y)
	await until(period, func(): return player.position.x < 0.0)
	within((Engine.get_physics_frames() - start) * tick_time(), period, 0.02, label)
	near(height, -2.5, 0.06, label)
	check(is_instance_valid(leash), label)


func test_letting_go_throws_it_as_a_stone_and_the_script_takes_over_on_landing():
	await for_each(STYLES, _let_go)


func _let_go(style, at, label):
	strip(at + Vector3.DOWN * 10.9)
	var player = await _released_at_the_bottom(style, at)
	var from = player.position
	var fall_time = sqrt(10.0 / player.gravity)
	await seconds(0.1)
	check(is_carried(player) == (style != "Keeper"), label)
	var time = 0.1 + await until(3.0, func(): return player.position.y < -9.98)
	near(time, fall_time, 0.06, label)
	within(from.x - player.position.x, sqrt(5.0 * player.gravity) * fall_time, 0.08, label)
	await seconds(1.0)
	check(not is_carried(player) and player.stands(), label)
	var stop = player.position.x
	await seconds(0.1)
	near(player.position.x, stop, 0.002, label)


func _released_at_the_bottom(style, at, settings := {}):
	var player = mover(style, at + DRAWN_BACK)
	for property in settings:
		LeashAttachable.get_or_add(player).set(property, settings[property])
	var leash = cable(anchor(at), player, 5.0)
	await until(3.0, func(): return player.position.x < 0.0)
	leash.dispose()
	return player


func test_a_held_stick_does_not_pump():
	await for_each(STYLES + ["Staggered"], _hold_the_stick, [30, 120])


func _hold_the_stick(style, at, label):
	var player = mover(style, at + Vector3.DOWN * 3.0)
	cable(anchor(at), player, 3.0)
	await seconds(0.5)
	player.wish = Vector3(2.4, 0, 1.8)
	var widest = await peak(9.0, func(): return (player.position - at).angle_to(Vector3.DOWN))
	# A steady push swings a pendulum out to twice its angle of balance.
	below(widest, 2.0 * atan(STRENGTH / (80.0 * player.gravity)) + 0.05, label)
	above(widest, 0.1, "air control works, " + label)


func test_a_jump_in_the_air_works_on_the_rope_and_after_it():
	await for_each(STYLES, _jump_twice)


func _jump_twice(style, at, label):
	var hanger = mover(style, at + Vector3(20, -4, 0))
	rope(anchor(at + Vector3.RIGHT * 20.0), hanger, 4.0)
	var flyer = await _released_at_the_bottom(style, at)
	await seconds(0.2)
	for player in [flyer, hanger]:
		var from = player.position.y
		player.air_jump = true
		var height = await peak(0.6, func(): return player.position.y - from)
		# One that moves in frames jumps a frame late, and so from lower down.
		var margin = 0.15 if style == "InFrames" else 4.5 * tick_time()
		near(height, 4.5 * 4.5 / (2.0 * player.gravity), margin, label)


func test_a_knock_starts_a_swing():
	await for_each(["Keeper", "Template", "Eased", "OwnFall", "Collider"], _knock)


func _knock(style, at, label):
	var player = mover(style, at + Vector3.DOWN * 5.0)
	rope(anchor(at), player, 5.0)
	await seconds(0.5)
	player.knock = Vector3.RIGHT * 3.0
	var rise = await peak(1.6, func(): return player.position.y + 5.0)
	within(rise, 3.0 * 3.0 / (2.0 * G), 0.1, label)


func test_a_knock_that_fades_in_the_scripts_own_variable_is_effort():
	await for_each(["Staggered"], _stagger)


func _stagger(style, at, label):
	var player = mover(style, at + Vector3.DOWN * 5.0)
	rope(anchor(at), player, 5.0)
	await seconds(0.5)
	player.knock = Vector3.RIGHT * 3.0
	var rise = await peak(4.0, func(): return player.position.y + 5.0)
	above(rise, 0.05, label)
	# It fades for half a second, in which its strength could add 3.75 m/s.
	below(rise, 3.75 * 3.75 / (2.0 * G), label)


func test_an_own_fall_speed_does_not_grow_while_it_hangs():
	await for_each(["OwnFall", "OwnVector", "Stateful"], _hang_over_a_floor, [30, 60])


func _hang_over_a_floor(style, at, label):
	strip(at + Vector3.DOWN * 4.4)
	var player = mover(style, at + Vector3.DOWN * 3.0)
	var leash = rope(anchor(at), player, 3.0)
	await each_tick(8.0, func(): check(not player.is_on_floor(), label))
	leash.dispose()
	near(await until(1.0, player.is_on_floor), sqrt(1.0 / G), 0.05, label)


func test_a_fall_speed_that_cannot_be_found_is_warned_of_once_and_does_not_throw_it():
	var player = mover("HiddenFall", Vector3.DOWN * 3.0, {cap = INF})
	var leash = rope(anchor(), player, 3.0)
	expect_error("own fall speed keeps growing")
	await seconds(9.0)
	leash.dispose()
	await seconds(1.0)
	within(-3.0 - player.position.y, 0.5 * G, 0.03)


func test_a_teleport_ends_the_carrying():
	await for_each(["Template", "InFrames"], _teleport)


func _teleport(style, at, label):
	var player = await _released_at_the_bottom(style, at)
	await seconds(0.2)
	player.position = at + Vector3(50, 0, 0)
	player.velocity = Vector3.ZERO
	await seconds(0.3)
	check(not is_carried(player), label)
	near(player.position.x, 50.0, 1e-3, label)


func test_without_carry_momentum_the_script_is_in_charge_once_it_lets_go():
	var player = await _released_at_the_bottom("Template", lane(), {carry_momentum = false})
	await ticks(3)
	check(not is_carried(player))
	var from = player.position.x
	await seconds(0.5)
	equal(player.position.x, from)


func test_until_a_rope_pulls_a_character_is_not_touched():
	await for_each(STYLES, _run_beside_a_twin, [60])


func _run_beside_a_twin(style, at, label):
	strip(at)
	var settings = {wish = Vector3.RIGHT * 3.0, jumps = true, collision_layer = 0}
	var twins = [mover(style, at + STANDING, settings), mover(style, at + STANDING, settings)]
	rope(anchor(at), twins[0], 20.0)
	await each_tick(3.0, func(): equal(twins[0].position, twins[1].position, label))


func test_up_may_be_any_direction():
	for up in [Vector3.RIGHT, Vector3(1, -2, 2) / 3.0]:
		await for_each(["Keeper", "Eased", "OwnFall"], _swing_under.bind(up), [60])


func _swing_under(style, at, label, up):
	var turn = Basis(Quaternion(Vector3.UP, up))
	var player = mover(style, at + turn * DRAWN_BACK, {up_direction = up, basis = turn})
	cable(anchor(at), player, 5.0)
	var far_side = await peak(3.0, func(): return -(player.position - at).dot(turn.x))
	near(far_side, DRAWN_BACK.x, 0.05, label)


func test_a_rod_and_a_ratchet_swing_too():
	for mode in [Leash.MODE_ROD, Leash.MODE_RATCHET]:
		await for_each(["Template", "OwnFall"], _swing_on.bind(mode))


func _swing_on(style, at, label, mode):
	# A rod holds it up from above the level of its pivot.
	var start = Vector3(4, 3, 0) if mode == Leash.MODE_ROD else DRAWN_BACK
	var player = mover(style, at + start)
	var leash = rope(anchor(at), player, 5.0, {mode = mode, break_force = 0.0})
	await seconds(2.0)
	near(await peak(2.0, func(): return player.position.y), start.y, 0.1, label)
	near(leash.get_span(), 5.0, 0.005, label)


func test_a_swing_that_wraps_a_bar_rises_as_high_as_it_started():
	await for_each(["Template", "Eased", "OwnFall"], _swing_past_a_bar)


func _swing_past_a_bar(style, at, label):
	block(at + Vector3(-0.05, -1.5, 0), Vector3(0.1, 0.1, 4))
	var player = mover(style, at + DRAWN_BACK)
	var leash = cable(anchor(at), player, 5.0, {obstruction = Leash.OBSTRUCTION_WRAP})
	var wraps = record(leash.wrapped)
	await seconds(1.3)
	near(await peak(1.5, func(): return player.position.y), -2.5, 0.1, label)
	equal(wraps.size(), 1, label)


func test_a_character_that_turns_swings_from_a_hand():
	await for_each(["Keeper", "Template"], _swing_and_turn)


func _swing_and_turn(style, at, label):
	var player = mover(style, at + DRAWN_BACK)
	var hand = place(Marker3D.new(), Vector3(0.3, 0, 0), player)
	var leash = cable(anchor(at), hand, hand.global_position.distance_to(at))
	var turn = func():
		player.rotate_y(6.0 * tick_time())
		return player.velocity.length()
	# It can fall 2.5 m, and a hand's reach more.
	var fastest = await peak(5.0, turn)
	within(fastest, sqrt(2.0 * G * 2.75), 0.1, label)
	near(stretch(leash), 0.0, 0.07, label)


func test_a_swing_that_the_script_keeps_still_snaps_a_rope_that_is_too_weak():
	var snaps = record(rope(anchor(), mover("Keeper", Vector3(5, 0, 0)), 5.0).broke)
	await seconds(1.5)
	equal(snaps.size(), 1, "three weights at the bottom")


func test_a_swing_goes_on_after_a_save_is_loaded():
	await for_each(["Template", "Eased", "Heavy"], _swing_through_a_load, [60])


func _swing_through_a_load(style, at, label):
	var level = place(Node3D.new(), Vector3.ZERO)
	var player = mover(style, at + DRAWN_BACK)
	for node in [player, cable(anchor(at), player, 5.0)]:
		node.reparent(level)
	level.get_child(1).node_a.reparent(level)
	await seconds(0.5)
	var saved = [LeashSave.to_json(level), player.position, player.velocity]
	await seconds(1.0)
	var expected = player.position
	await seconds(0.3)
	player.position = saved[1]
	player.velocity = saved[2]
	check(LeashSave.from_json(level, saved[0]).ok, label)
	await seconds(1.0)
	near(player.position, expected, 0.02, label)
