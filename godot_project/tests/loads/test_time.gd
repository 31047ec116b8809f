extends LoadTest
## Slow motion, stopped physics, pauses, frames that are not ticks, and a shifted origin.

const Movers := preload("../characters/movers.gd")
## 60° out on 3 m, from where a swing passes the bottom at this speed and under twice its weight.
const DRAWN_BACK := Vector3(2.598076, -1.5, 0)
const BOTTOM_SPEED := sqrt(2.0 * G * 1.5)


class Hoist:
	extends Node
	var speed := 2.0

	func _process(delta):
		get_parent().position.y += speed * delta


func _bottom_speed(velocity: Vector3, position: Vector3) -> float:
	return sqrt(velocity.length_squared() + 2.0 * G * (position.y + 3.0))


func _template(at: Vector3) -> CharacterBody3D:
	return place(add_box(Movers.Template.new(), Vector3.ONE * 0.5), at)


func test_slow_motion_changes_no_force():
	var bob := ball(DRAWN_BACK, 40.0)
	var player := _template(DRAWN_BACK + Vector3.BACK * 5.0)
	var ropes := [
		rope(anchor(), bob, 3.0, {inextensible = true, break_force = 1.05 * 2.0 * 40.0 * G}),
		rope(anchor(Vector3.BACK * 5.0), player, 3.0)
	]
	for scale in [1.0, 0.1, 1.0, 0.01, 0.5, 2.0, 0.02, 1.0, 0.3]:
		Engine.time_scale = scale
		for _tick in 33:
			await ticks(1)
			if not check(ropes.all(is_instance_valid), "snapped at %s" % scale):
				return
			below(ropes[0].get_tension(), 1.05 * 2.0 * 40.0 * G)
	within(_bottom_speed(bob.linear_velocity, bob.position), BOTTOM_SPEED, 0.03)
	within(_bottom_speed(player.velocity, player.position), BOTTOM_SPEED, 0.03)


func test_a_catch_that_holds_at_full_speed_holds_at_any():
	var drops := [0.03, 0.05, 0.07, 0.1, 0.3]
	var limits := []
	for scale in [1.0, 1.3, 0.7, 0.2, 0.03]:
		Engine.time_scale = scale
		await frames(2)
		var ropes := []
		for drop in drops:
			var at := lane()
			ropes.append(cable(anchor(at), ball(at + Vector3.DOWN * (2.0 - drop), 10.0), 2.0))
		var read := func(): return ropes.map(func(leash): return leash.get_tension())
		var tensions := await readings(0.5, read)
		for index in drops.size():
			var most: float = tensions.map(func(row): return row[index]).max()
			if scale == 1.0:
				limits.append(most)
			below(most, 1.02 * limits[index], "a drop of %s at %s" % [drops[index], scale])
			within(tensions[-1][index], 10.0 * G, 0.05)
		await clear()


func test_a_swing_goes_on_after_time_has_stood_still():
	var scale := func(frozen): Engine.time_scale = 0.0 if frozen else 1.0
	var server := func(frozen): PhysicsServer3D.set_active(not frozen)
	var pause := func(frozen): get_tree().paused = frozen
	for freezes in [[scale], [server], [pause], [scale, pause], [scale, server]]:
		var bob := ball(DRAWN_BACK, 40.0)
		bob.process_mode = Node.PROCESS_MODE_PAUSABLE
		cable(anchor(), bob, 3.0)
		var it := pallet(5.0, Vector3.BACK * 5.0)
		var box := solid(80.0, Vector3(0, 0.25, 5))
		await seconds(0.7)
		freezes.map(func(freeze): freeze.call(true))
		await frames(100)
		freezes.map(func(freeze): freeze.call(false))
		await frames(1)
		below(await peak(0.5, top_speed.bind([it.deck, box])), 0.1, str(freezes.size()))
		within(_bottom_speed(bob.linear_velocity, bob.position), BOTTOM_SPEED, 0.02)
		await clear()


func test_a_pause_keeps_a_characters_swing_and_stops_a_winch():
	var player := _template(DRAWN_BACK)
	var leash := rope(anchor(), player, 3.0)
	var box := ball(Vector3(0, -3, 5))
	var winch := cable(anchor(Vector3.BACK * 5.0), box, 3.0)
	for node in [player, leash, winch, box]:
		node.process_mode = Node.PROCESS_MODE_PAUSABLE
	winch.reel_to(1.0, 0.5)
	await seconds(0.7)
	await frames(1)
	get_tree().paused = true
	PhysicsServer3D.set_active(true)
	var before := [player.position, winch.max_length]
	await seconds(1.0)
	equal([player.position, winch.max_length], before)
	near(box.position.y, -winch.max_length, 0.001, "what the engine still moves is held")
	get_tree().paused = false
	await seconds(0.3)
	within(_bottom_speed(player.velocity, player.position), BOTTOM_SPEED, 0.03)
	below(winch.max_length, before[1] - 0.1)


func test_a_walker_that_runs_in_a_pause_is_held_by_a_load_that_does_not():
	ground()
	var dog := walker(Vector3(1, 0.901, 0))
	dog.process_mode = Node.PROCESS_MODE_ALWAYS
	var box := crate(Vector3(0, 0.5, 0), 1.0)
	rope(box, dog, 3.0).process_mode = Node.PROCESS_MODE_PAUSABLE
	await ticks(5)
	get_tree().paused = true
	dog.wish = Vector3.RIGHT * 3.0
	below(await peak(2.0, func(): return dog.position.distance_to(box.position)), 3.01)
	dog.wish = Vector3.ZERO
	get_tree().paused = false
	below(await peak(0.5, top_speed.bind([box])), 0.1, "no force has piled up")


func test_a_disabled_body_that_is_kept_active_hangs_on():
	for disables_all in [false, true]:
		var level: Node3D = place(Node3D.new(), lane())
		var box := ball(level.position + Vector3.DOWN * 2.0, 20.0)
		box.disable_mode = CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE
		var leash := cable(anchor(level.position), box, 2.0)
		box.reparent(level)
		leash.reparent(level)
		await seconds(0.3)
		(level if disables_all else box).process_mode = Node.PROCESS_MODE_DISABLED
		below(await peak(0.5, stretch.bind(leash)), 0.001)
		within(leash.get_tension(), 20.0 * G, 0.01)


func test_an_anchor_that_moves_in_frames_gives_the_true_tension():
	var variants := ["process", "tween", "animation", "platform"]
	await for_each(variants, _hoist_in_frames, [25, 50, 60, 90, 144, 240])


func _hoist_in_frames(how, at, label):
	var hook: Node3D = animatable(at, false) if how == "platform" else anchor(at)
	var box := ball(at + Vector3.DOWN * 3.0, 50.0)
	var leash := cable(hook, box, 3.0, {response_a = Leash.RESPONSE_ANCHOR})
	await seconds(1.5)
	if how == "tween":
		hook.create_tween().tween_property(hook, "position:y", 10.0, 5.0)
	elif how == "animation":
		var animation := Animation.new()
		animation.length = 5.0
		animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), ".:position:y")
		animation.track_insert_key(0, 0.0, 0.0)
		animation.track_insert_key(0, 5.0, 10.0)
		var player := AnimationPlayer.new()
		player.add_animation_library("", AnimationLibrary.new())
		player.get_animation_library("").add_animation("rise", animation)
		hook.add_child(player)
		player.play("rise")
	else:
		hook.add_child(Hoist.new())
	below(await peak(1.0, top_speed.bind([box])), 2.02, "it is not thrown, " + label)
	var tensions := await readings(1.0, leash.get_tension)
	within(tensions.max(), 50.0 * G, 0.02, label)
	within(tensions.min(), 50.0 * G, 0.02, label)


func test_moving_the_whole_level_is_no_event():
	for moment in [ticks, frames]:
		var levels := [_level(Vector3.ZERO), _level(Vector3.BACK * 40.0)]
		await seconds(2.0)
		var events := []
		for leash in levels[0].get_children().filter(func(node): return node is Leash):
			for emitted in [leash.wrapped, leash.unwrapped, leash.broke, leash.slackened]:
				events.append(record(emitted))
		await moment.call(1)
		levels[0].position += Vector3(-600, 0, 800)
		await frames(1)
		var parted := func():
			var pairs := range(levels[0].get_child_count())
			return (
				pairs
				. map(func(i): return _place(levels[0], i).distance_to(_place(levels[1], i)))
				. max()
			)
		below(await peak(0.5, parted), 0.03)
		equal(events.filter(func(seen): return not seen.is_empty()), [])
		await clear()


## Where a level's child is in it; for a leash, the middle of its drawing.
func _place(level: Node3D, index: int) -> Vector3:
	var node := level.get_child(index)
	return level.to_local(node.sample_transform(0.5).origin) if node is Leash else node.position


## A load over a beam, a swinging character, a loaded pallet, and a simulated rope that swings.
func _level(at: Vector3) -> Node3D:
	var before := get_child_count()
	block(at + Vector3(0, -0.25, 0), Vector3(0.5, 0.5, 4))
	var box := part(30.0, at + Vector3(3, 0.5, 0), Vector3.ONE * 0.4, 3.0)
	cable(anchor(at + Vector3(-3, 0, 0)), box, 6.05, {obstruction = Leash.OBSTRUCTION_WRAP})
	rope(anchor(at + Vector3.BACK * 6.0), _template(at + DRAWN_BACK + Vector3.BACK * 6.0), 3.0)
	pallet(5.0, at + Vector3.BACK * 12.0)
	solid(50.0, at + Vector3(0, 0.25, 12)).can_sleep = false
	var style := LeashStyle.new()
	style.shape = LeashStyle.SHAPE_SIMULATED
	var bob := ball(at + DRAWN_BACK + Vector3.BACK * 18.0)
	cable(anchor(at + Vector3.BACK * 18.0), bob, 3.0)
	rope(anchor(at + Vector3(0, -1, 19)), bob, 6.0, {style = style})
	var parts := get_children().slice(before)
	var level: Node3D = place(Node3D.new(), at)
	parts.map(func(node): node.reparent(level))
	return level
