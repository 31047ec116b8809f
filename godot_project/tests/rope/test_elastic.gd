extends RopeTest
## The law of the default rope, between dynamic bodies and anchors.


class Subclass:
	extends Leash
	var ticks_seen := 0

	func _ready():
		max_length = 2.0

	func _physics_process(_delta):
		ticks_seen += 1


func test_a_slack_rope_changes_nothing():
	ground()
	var twins := [crate(Vector3(0, 3, -4)), crate(Vector3(0, 3, 4))]
	for twin in twins:
		twin.linear_velocity = Vector3(2, 1, 0)
	var leash := rope(anchor(Vector3(0, 4, 4)), twins[1], 8.0, {offset_b = Vector3(0.5, 0.5, 0)})
	for _tick in 40:
		await ticks(1)
		equal(twins[0].position.x, twins[1].position.x)
		equal(twins[0].position.y, twins[1].position.y)
		equal(leash.get_tension(), 0.0)
	await seconds(3.0)
	near(twins[1].position - twins[0].position, Vector3(0, 0, 8), 0.01, "after landing")
	check(twins[1].sleeping, "it sleeps as its twin does")


func test_a_rope_never_pushes():
	var body := ball(Vector3(4.5, 0, 0), 1.0, false)
	body.linear_velocity = Vector3(-20, 0, 0)
	var leash := rope(anchor(), body, 4.0)
	var speed := 20.0
	for _tick in 12:
		await ticks(1)
		check(leash.get_tension() >= 0.0)
		check(-body.linear_velocity.x >= speed - 1e-4, "the damper does not brake an approach")
		speed = -body.linear_velocity.x


func test_a_free_pair_keeps_its_momentum():
	var light := ball(Vector3.ZERO, 2.0, false)
	var heavy := ball(Vector3(2, 0, 0), 7.0, false)
	light.linear_velocity = Vector3(-6, 1, 2)
	heavy.linear_velocity = Vector3(3, 0, -1)
	var momentum := 2.0 * light.linear_velocity + 7.0 * heavy.linear_velocity
	var leash := rope(light, heavy, 3.0, {offset_a = Vector3(0, 0.2, 0)})
	var tightened := record(leash.tightened)
	await seconds(5.0)
	check(not tightened.is_empty())
	within(2.0 * light.linear_velocity + 7.0 * heavy.linear_velocity, momentum, 1e-4)


func test_hanging_loads_obey_hookes_law():
	for rate in [30, 60, 120]:
		await use_tick_rate(rate)
		var leashes := []
		for stiffness in [400.0, 1e4, 1e5, 1e6, 1e7]:
			for mass in [0.01, 0.1, 1.0, 10.0, 100.0]:
				# Near the origin, where 32-bit positions resolve 10 µm.
				var load := ball(Vector3.ZERO, mass)
				load.linear_damp = 0.5
				var settings := {stiffness = stiffness, break_force = 0.0}
				leashes.append(rope(anchor(Vector3(0, 2, 0)), load, 2.0, settings))
		await seconds(30.0)
		for leash in leashes:
			var weight: float = leash.node_b.mass * G
			var label := "%s kg, %s N/m, %d Hz" % [leash.node_b.mass, leash.stiffness, rate]
			var expected: float = weight / leash.stiffness
			near(stretch(leash), expected, 0.01 * expected + 1e-5, label)
			within(leash.get_tension(), weight, 0.01, label)
		await clear()


func test_tension_follows_the_law_while_moving():
	var body := ball(Vector3(5, 0, 0), 1e6, false)
	body.linear_velocity = Vector3(2, 0, 0)
	var leash := rope(anchor(), body, 4.0)
	await ticks(1)
	within(leash.get_tension(), 400.0 * 1.0 + 30.0 * 2.0, 0.002)
	near(LeashAttachable.find_on(body).get_net_force(), Vector3(-460, 0, 0), 1.0)


func test_eight_leashes_share_a_load():
	var top := anchor(Vector3(0, 2, 0))
	var load := ball(Vector3.ZERO, 1.0)
	var leashes := range(8).map(func(_index): return rope(top, load, 2.0))
	await seconds(4.0)
	for leash in leashes:
		within(leash.get_tension(), G / 8.0, 0.01)


func test_a_light_prop_tied_off_centre_settles():
	var prop := crate(Vector3(0.3, 0, 0), 0.1, 0.2)
	prop.linear_damp = 0.5
	prop.angular_damp = 0.5
	var leash := rope(anchor(), prop, 2.0, {offset_b = Vector3(0.1, 0.1, 0.1)})
	var inertia_per_kg := 0.2 * 0.2 / 6.0
	for _tick in 60 * 30:
		await ticks(1)
		var moving := prop.linear_velocity.length_squared()
		moving += inertia_per_kg * prop.angular_velocity.length_squared()
		if not below(0.5 * moving + G * prop.position.y, 1e-3, "J/kg"):
			break
	check(is_instance_valid(leash), "it did not snap")
	below(prop.linear_velocity.length(), 0.02)
	below(prop.angular_velocity.length(), 0.05)


func test_an_overload_snaps_it():
	var load := ball(Vector3(0, -2, 0), 200.0)
	var leash := rope(anchor(), load, 2.0)
	var events := []
	leash.broke.connect(func(at, tension): events.append([at, tension]))
	leash.disposed.connect(func(reason): events.append(reason))
	await seconds(3.0)
	if equal(events.size(), 2):
		near(events[0][1], 1530.0, 30.0, "within a tick of 1500 N")
		near(events[0][0].x, 0.0, 1e-3)
		equal(events[1], Leash.REASON_SNAPPED)
	check(not is_instance_valid(leash))
	check(not LeashAttachable.find_on(load).has_leashes())


func test_a_sleeping_load_falls_when_its_rope_goes():
	for rate in [60, 240]:
		await use_tick_rate(rate)
		for way in ["dispose", "snap", "queue_free"]:
			var load := ball(Vector3(0, -2, 0))
			var leash := rope(anchor(), load, 2.0)
			await seconds(3.0)
			check(load.sleeping, "it sleeps")
			within(leash.get_tension(), G, 0.01, "a sleeping rope keeps reporting")
			var height := load.position.y
			leash.call(way)
			await ticks(2)
			below(load.position.y, height, way)
			await seconds(0.5)
			within(height - load.position.y, 0.5 * G * 0.25, 0.2, "and keeps falling")
		await clear()


func test_a_sleeping_load_follows_its_anchor_and_its_length():
	var top := anchor()
	var load := ball(Vector3(0, -2, 0))
	var leash := rope(top, load, 2.0)
	for change in [
		[top, "position", Vector3(0, 1, 0)],
		[top, "position", Vector3(0, 0.5, 0)],
		[leash, "max_length", 3.0]
	]:
		await seconds(5.0)
		check(load.sleeping)
		create_tween().tween_property(change[0], change[1], change[2], 1.0)
		await seconds(4.0)
		near(load.position.y, top.position.y - leash.max_length - G / 400.0, 1e-3)


func test_a_body_spawned_and_tied_in_one_tick_moves_like_an_older_one():
	for settings in [{}, {inextensible = true, break_force = 0.0}]:
		var older := crate(Vector3(0, 50, 0), 5.0)
		await ticks(3)
		older.position = Vector3(1.2, -1.6, 0)
		older.linear_velocity = Vector3.ZERO
		var newer := crate(Vector3(1.2, -1.6, 4), 5.0)
		var first := rope(anchor(), older, 2.0, settings)
		var second := rope(anchor(Vector3(0, 0, 4)), newer, 2.0, settings)
		for wait in [1, 5, 30]:
			await ticks(wait)
			within(newer.linear_velocity, older.linear_velocity, 0.01)
			within(second.get_tension(), first.get_tension(), 0.01)
		await clear()


func test_a_subclass_with_its_own_callbacks_still_pulls():
	var leash := Subclass.new()
	leash.node_a = anchor()
	leash.node_b = ball(Vector3(0, -2, 0))
	add_child(leash)
	await seconds(2.0)
	above(leash.ticks_seen, 100)
	within(leash.get_tension(), G, 0.01)


func test_a_disabled_rope_pulls_nothing_until_enabled():
	var load := ball(Vector3(0, -2, 0))
	var leash := rope(anchor(), load, 2.0, {enabled = false})
	await ticks(12)
	within(load.linear_velocity.y, -G * 12.0 / 60.0, 1e-3)
	leash.enabled = true
	await seconds(3.0)
	within(leash.get_tension(), G, 0.01)


func test_tightened_and_slackened_do_not_chatter():
	ground()
	var top := anchor(Vector3(2, 0.5, 0))
	var sled := crate(Vector3(0, 0.5, 0))
	sled.lock_rotation = true
	var leash := cable(top, sled, 3.0)
	var tightened := record(leash.tightened)
	var slackened := record(leash.slackened)
	await each_tick(4.0, func(): top.position.x += 2.0 / 60.0)
	equal([tightened.size(), slackened.size(), leash.is_taut()], [1, 0, true])
	await each_tick(0.5, func(): top.position.x -= 2.0 / 60.0)
	equal([tightened.size(), slackened.size(), leash.is_taut()], [1, 1, false])


func test_a_subviewports_world_has_its_own_ropes():
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	var load := ball(Vector3(0, -2, 0))
	var leash := rope(anchor(), load, 2.0)
	for node in [leash.node_a, load, leash]:
		node.reparent(viewport)
	await seconds(3.0)
	within(leash.get_tension(), G, 0.01)


func test_the_debugger_has_monitors():
	rope(anchor(), ball(Vector3(2, 0, 0)), 2.0)
	rope(anchor(), anchor(), 2.0)
	await seconds(1.5)
	equal(Performance.get_custom_monitor("Leash/Ropes"), 2)
	equal(Performance.get_custom_monitor("Leash/Awake ropes"), 1)
	above(Performance.get_custom_monitor("Leash/Solver time (µs)"), 0.0)


func test_a_sleeping_load_that_is_made_heavier_sinks():
	var leash := rope(anchor(), ball(Vector3(0, -2, 0)), 2.0)
	await seconds(3.0)
	check(leash.node_b.sleeping)
	leash.node_b.mass = 3.0
	await seconds(4.0)
	within(stretch(leash), 3.0 * G / 400.0, 0.01)
