extends ToolTest
## The hook in flight, the zip to it, and which targets the tether pulls.

const SIGNALS := ["fired", "attached", "missed", "arrived", "released"]
const FAR := Vector3(0, 0, -20)

var player: PhysicsBody3D
var grapple: LeashGrapple
var heard: Array


## A weightless player at the origin, aiming along -Z.
func spawn(settings := {}, body: PhysicsBody3D = ball(Vector3.ZERO, 80.0, false)) -> void:
	player = body
	grapple = equip(LeashGrapple.new(), player, settings.merged({fire_action = &"missing"}))
	var names := []
	heard = names
	for title in SIGNALS:
		grapple.connect(title, func(_argument = null): names.append(title))
	await ticks(2)


## Seconds until the hook is down. It has no tether in any tick until then.
func flight_time(each := func(_time): pass) -> float:
	var time := 0.0
	while grapple.is_flying() and time < 5.0:
		check(not grapple.is_attached() and Leash.get_all(player.get_world_3d()).is_empty())
		each.call(time)
		await ticks(1)
		time += tick_time()
	return time


func test_it_flies_zips_arrives_and_misses_the_sky():
	for rate in RATES:
		for hangs in [false, true]:
			await use_tick_rate(rate)
			var label := "%d Hz, hanging: %s" % [rate, hangs]
			var point := hook_point(Vector3(0, 20, 0))
			var body: PhysicsBody3D = (
				walker(Vector3.ZERO) if hangs else ball(Vector3.ZERO, 80, false)
			)
			var ledge := block(Vector3(0, -1.4, 0))
			await spawn(
				{hook_speed = 40.0, reel_speed = 5.0, rotation = Vector3(PI / 2, 0, 0)}, body
			)
			check(grapple.fire(), label)
			equal(heard, ["fired"], label)
			near(await flight_time(), 0.5, 1e-6, label)
			point.get_child(0).collision_layer = 0
			ledge.queue_free()
			var tether := grapple.get_leash()
			var time := 0.0
			while "arrived" not in heard and time < 6.0:
				var before := player.position.y
				await ticks(1)
				time += tick_time()
				if time > 0.3 and tether.max_length > 2.5:
					within((player.position.y - before) / tick_time(), 5.0, 0.02, label)
			near(tether.max_length, 1.0, 1e-5, label)
			near(time, 19.0 / 5.0, 0.35, "easing in and out; " + label)
			await each_tick(0.3, func(): near(tether.max_length, 1.0, 1e-5, label))
			below(tether.get_span(), 1.01, label)
			equal(heard, ["fired", "attached", "arrived"], label)
			await clear()
		await spawn({hook_speed = 40.0})
		check(not grapple.fire())
		near(await flight_time(), ceilf(0.75 * rate) / rate, 1e-6, "30 m, in whole ticks")
		equal(heard, ["fired", "missed"])
		await clear()


func test_an_instant_shot_tells_too_and_a_miss_keeps_the_hook():
	hook_point(FAR)
	await spawn()
	check(grapple.fire())
	grapple.rotation.y = PI
	check(not grapple.fire())
	equal(heard, ["fired", "attached", "fired", "missed"])
	check(grapple.is_attached() and not grapple.is_flying())


func test_a_hook_misses_at_the_wall_that_it_cannot_take():
	block(Vector3(0, 0, -10.5))
	await spawn({hook_speed = 20.0})
	check(not grapple.fire())
	near(await flight_time(), 0.5, 1e-6)
	equal(heard, ["fired", "missed"])


func test_it_follows_its_target_and_takes_its_length_on_arrival():
	var point := hook_point(FAR)
	await spawn({hook_speed = 40.0, mode = LeashGrapple.MODE_LOOSE})
	grapple.fire()
	var time := await flight_time(func(_time): point.position.z += 10.0 * tick_time())
	near(time, 20.0 / (40.0 + 10.0), 1e-6)
	near(grapple.get_leash().max_length, 16.0, 1e-3)


func test_a_target_that_goes_or_leaves_the_range_is_missed():
	for is_freed in [true, false]:
		var point := hook_point(FAR)
		await spawn({hook_speed = 40.0})
		check(grapple.fire())
		await ticks(6)
		if is_freed:
			point.free()
		else:
			point.position.z = -50.0
		near(0.1 + await flight_time(), 0.5 if is_freed else 0.75, 0.02)
		equal(heard, ["fired", "missed"])
		await clear()


func test_whatever_ends_a_flight_is_one_miss():
	hook_point(FAR)
	var endings := [
		func(): grapple.release(),
		func(): grapple.equipped = false,
		func(): grapple.reparent(self),
		func(): LeashSave.from_json(self, LeashSave.to_json(self)),
	]
	for ending in endings:
		await spawn({hook_speed = 40.0})
		grapple.fire()
		await ticks(5)
		ending.call()
		check(not grapple.is_flying())
		await seconds(0.6)
		equal(heard, ["fired", "missed"])


func test_a_new_shot_takes_the_one_hook_and_attach_to_stays_instant():
	var point := hook_point(FAR)
	await spawn({hook_speed = 40.0})
	grapple.fire()
	grapple.fire()
	check(grapple.attach_to(point, FAR) and grapple.is_attached())
	grapple.fire()
	equal(heard, ["fired", "missed", "fired", "missed", "attached", "released", "fired"])


func test_the_button_calls_a_flying_hook_back():
	hook_point(FAR)
	for holds in [true, false]:
		await spawn({hook_speed = 10.0, hold_to_swing = holds})
		await click()
		equal(grapple.is_flying(), not holds)
		if not holds:
			await click()
		equal(heard, ["fired", "missed"])
		player.free()


func test_a_handler_may_free_the_player():
	hook_point(Vector3(0, 0, -2))
	allow_error("while a signal is being emitted")
	for title in ["fired", "attached", "arrived", "missed"]:
		await spawn({hook_speed = 40.0, reel_speed = 10.0})
		grapple.rotation.y = PI if title == "missed" else 0.0
		grapple.connect(title, func(_argument = null): player.free())
		await mouse(MOUSE_BUTTON_LEFT, true)
		await seconds(1.0)
		check(not is_instance_valid(player), title)


func test_a_flying_hook_is_drawn_and_waits_in_a_pause():
	hook_point(FAR)
	await spawn({hook_speed = 40.0, draw_dev_line = true})
	Leash.set_drawing_forced(true)
	grapple.fire()
	await ticks(1)
	for tick in range(1, 20):
		var before := Leash.get_statistics()
		near(grapple.get_node("DevLine").basis.x, Vector3.FORWARD * 40.0 * tick / 60.0, 1e-3)
		await ticks(1)
		above(Leash.get_statistics().mesh_updates, before.mesh_updates)
	get_tree().paused = true
	await frames(60)
	check(grapple.is_flying())
	get_tree().paused = false
	Leash.set_drawing_forced(false)


func test_reel_speed_stops_pays_out_and_comes_in_again():
	var point := hook_point(Vector3(0, 8, 0))
	await spawn({reel_speed = 4.0, max_range = 10.0, arrive_distance = 2.0}, ball(Vector3.ZERO))
	grapple.attach_to(point, point.position)
	var tether := grapple.get_leash()
	await seconds(0.5)
	grapple.reel_speed = 0.0
	var length := tether.max_length
	tether.mode = Leash.MODE_ROPE
	await each_tick(1.0, func(): equal(tether.max_length, length))
	grapple.reel_speed = -4.0
	await seconds(3.0)
	near(player.position.y, -2.0, 0.01)
	equal(heard, ["attached"])
	grapple.reel_speed = 4.0
	await seconds(4.0)
	near(player.position.y, 6.0, 0.01)
	equal(heard, ["attached", "arrived"])


func test_a_hook_that_is_near_already_arrives_and_pays_nothing_out():
	await spawn({reel_speed = 4.0, arrive_distance = 5.0})
	grapple.attach_to(hook_point(Vector3(0, 3, 0)), Vector3.ZERO)
	await each_tick(0.5, func(): equal(grapple.get_leash().max_length, 3.0))
	equal(heard, ["attached", "arrived"])


func test_a_zip_carries_on_after_a_load():
	await spawn({reel_speed = 5.0})
	grapple.attach_to(hook_point(FAR), FAR)
	await seconds(1.0)
	check(LeashSave.from_json(self, LeashSave.to_json(self)).ok)
	await each_tick(1.0, func(): within(-player.linear_velocity.z, 5.0, 0.02))
	await seconds(2.5)
	near(grapple.get_leash().max_length, 1.0, 1e-5)
	equal(heard.count("arrived"), 1)


func test_target_response_chooses_what_is_pulled():
	var pulled := {
		LeashGrapple.TARGET_AUTO: [true, false],
		LeashGrapple.TARGET_ANCHOR: [false, false],
		LeashGrapple.TARGET_PULL: [true, true],
	}
	for response in pulled:
		for kind in 2:
			for is_set_late in [false, true]:
				var start := Vector3(0, 0, -6)
				var target: Node3D = animatable(start) if kind else ball(start, 80.0, false)
				target.add_to_group("grappling_node")
				var first: int = (response + 1) % 3 if is_set_late else response
				await spawn({target_response = first, reel_speed = 2.0}, block(Vector3.ZERO))
				grapple.attach_to(target, start)
				grapple.target_response = response
				await seconds(1.075)
				var expected := 2.0 if pulled[response][kind] else 0.0
				near(target.position.z - start.z, expected, 0.25, "%s" % [[response, kind, first]])
				await clear()
