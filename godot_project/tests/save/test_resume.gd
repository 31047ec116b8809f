extends SaveTest
## A run that is saved and loaded goes on as one that is not.

## m.
const TOLERANCE := 0.01


func build_swing() -> void:
	named(anchor(Vector3(0, 6, 0)), "Hook")
	named(block(Vector3(0, 4, 0), Vector3(0.4, 0.4, 6)), "Beam")
	named(ball(Vector3(-4, 3, 0), 20.0), "Load")
	named(undamped(crate(Vector3(-5, 2, 0.5), 3.0, 0.4)), "Tail").collision_layer = 0


func body_states() -> Dictionary:
	var states := {}
	for child in get_children():
		if child is RigidBody3D:
			var state := PhysicsServer3D.body_get_direct_state(child.get_rid())
			states[child.name] = [state.transform, state.linear_velocity, state.angular_velocity]
		elif child is CharacterBody3D:
			states[child.name] = [child.transform, child.velocity]
	return states


func set_body_states(states: Dictionary) -> void:
	for title in states:
		var body := get_node(NodePath(title))
		body.transform = states[title][0]
		if body is CharacterBody3D:
			body.velocity = states[title][1]
		else:
			body.linear_velocity = states[title][1]
			body.angular_velocity = states[title][2]


## Saves now, then compares the next two seconds with those after a quick-load, and after a load
## into the scene that `build` makes. `drive` is the game's own work on each tick.
func compare_runs(build: Callable, drive := func(_tick): pass) -> void:
	var text := LeashSave.to_json(self)
	var start := body_states()
	var expected := {}
	for run in ["uninterrupted", "quick-loaded", "fresh"]:
		if run == "fresh":
			free_everything()
			build.call()
			# The engine gives a character no gravity on its first tick.
			await ticks(1 if has_node("Player") else 0)
		drive.call(0)
		if run != "uninterrupted":
			set_body_states(start)
			restore(text)
		for tick in 120:
			drive.call(tick + 1)
			await ticks(1)
		var states := body_states()
		expected.merge(states)
		for title in states:
			near(
				states[title][0].origin,
				expected[title][0].origin,
				TOLERANCE,
				"%s, %s" % [run, title]
			)
			above(
				states[title][0].origin.distance_to(start[title][0].origin), 0.3, "it is in motion"
			)


func test_in_mid_swing_wrapped_and_winching():
	for inextensible in [false, true]:
		build_swing()
		var settings := {inextensible = inextensible, break_force = 0.0}
		var hoist := rope(
			$Hook, $Load, 5.0, settings.merged({obstruction = Leash.OBSTRUCTION_WRAP})
		)
		rope($Load, $Tail, 1.5, settings.merged({offset_b = Vector3(0, 0.2, 0)}))
		hoist.reel_to(3.5, 0.3)
		await seconds(1.6)
		check(hoist.is_reeling() and hoist.get_path_points().size() > 2)
		above($Load.linear_velocity.length(), 1.0)
		await compare_runs(build_swing)
		free_everything()


func test_a_character_on_its_grapple():
	var build := func():
		named(anchor(Vector3(0, 10, 0)), "Hook").add_to_group("grappling_node")
		named(LeashGrapple.new(), "Grapple", named(walker(Vector3(6, 7, 0)), "Player"))
	build.call()
	$Player/Grapple.attach_to($Hook, Vector3.ZERO)
	$Player/Grapple.get_leash().reel_to(3.0, 1.0)
	await seconds(0.8)
	await compare_runs(build)
	check($Player/Grapple.is_swinging())


func test_a_load_behind_a_moving_anchor():
	var build := func():
		named(anchor(), "Tug")
		named(ball(Vector3(0, -3, 0), 5.0), "Load")
	var drive := func(tick): $Tug.position.x = 0.1 * (tick + 40)
	build.call()
	cable($Tug, $Load, 3.0)
	for tick in range(-39, 1):
		drive.call(tick)
		await ticks(1)
	await compare_runs(build, drive)


func test_a_simulated_rope_keeps_its_shape_and_swing():
	var style := LeashStyle.new()
	style.shape = LeashStyle.SHAPE_SIMULATED
	var leash := rope(
		named(anchor(), "A"), named(anchor(Vector3(3, 0, 0)), "B"), 6.0, {style = style}
	)
	await each_tick(0.3, func(): $B.position.z += 0.1)
	await ticks(5)
	var text := LeashSave.to_json(self)
	var at_save := leash.get_rope_points()
	await ticks(20)
	var later := leash.get_rope_points()
	above(later[9].distance_to(at_save[9]), 0.2)
	leash = restore(text)[0]
	near(leash.get_rope_points()[9], at_save[9], 1e-5)
	await ticks(20)
	near(leash.get_rope_points()[9], later[9], TOLERANCE)
