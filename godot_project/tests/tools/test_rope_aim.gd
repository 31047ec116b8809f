extends ToolTest
## Finding ropes: Leash.get_all, Leash.intersect_ray and the artifact's preview.

## The default rope's, in m.
const RADIUS := 0.02


func cast(from: Vector3, to: Vector3, radius := 0.0) -> Dictionary:
	return Leash.intersect_ray(get_viewport().find_world_3d(), from, to, radius)


## A straight rope of 8 m along X, `depth` metres ahead.
func across(depth: float, settings := {}) -> Leash:
	return rope(anchor(Vector3(-2, 0, -depth)), anchor(Vector3(6, 0, -depth)), 8.0, settings)


func test_the_first_rope_is_hit_on_its_centre_line_through_walls():
	var far := across(9.0)
	var first := across(5.0)
	block(Vector3(0, 0, -2))
	for wait in [0, 3]:
		await ticks(wait)
		var hit := cast(Vector3(0, 0.015, 0), Vector3(0, 0.015, -20))
		equal(hit.leash, first)
		near(hit.position, Vector3(0, 0, -5), 1e-5)
		near(hit.distance, 2.0, 1e-5)
		equal(cast(Vector3(0, 0, -20), Vector3.ZERO).leash, far)
	first.snap()
	equal(cast(Vector3.ZERO, Vector3(0, 0, -20)).leash, far, "a fading rope is skipped")
	equal(Leash.get_all(far.get_world_3d()), [far])


func test_the_radius_counts_from_the_surface_and_past_the_ends():
	across(5.0)
	await ticks(2)
	for radius in [0.0, 0.3, 4.0]:
		for play in [-0.001, 0.001]:
			var gap: float = RADIUS + radius + play
			equal(cast(Vector3(0, gap, 0), Vector3(0, gap, -9), radius).is_empty(), play > 0)
			equal(cast(Vector3(0, 0, 9), Vector3(0, 0, gap - 5), radius).is_empty(), play > 0)
			equal(
				cast(Vector3(6 + gap, 0, 0), Vector3(6 + gap, 0, -9), radius).is_empty(), play > 0
			)
	near(cast(Vector3(20, 0, -5), Vector3(-20, 0, -5)).distance, 8.0, 1e-5, "along the rope")
	near(cast(Vector3(1, 0, -5), Vector3(1, 0, -5)).distance, 3.0, 1e-5, "a ray of no length")


func test_a_slack_rope_is_hit_where_it_hangs():
	var style := LeashStyle.new()
	style.shape = LeashStyle.SHAPE_CATENARY
	across(5.0, {style = style, max_length = 12.0})
	await ticks(2)
	equal(cast(Vector3(2, 0, 0), Vector3(2, 0, -9)), {})
	var hit := cast(Vector3(2, 0, -5), Vector3(2, -9, -5))
	# sinh(z) / z = 1.5 has z = 1.6221, and the sag is 6 tanh(z / 2).
	near(hit.position, Vector3(2, -6.0 * tanh(0.81105), -5), 0.01)
	near(hit.distance, 6.0, 0.01)


func test_every_drawn_point_of_a_moving_rope_is_found_in_every_tick():
	var leashes := []
	for shape in 3:
		for guided in [false, true]:
			var at := lane(30.0)
			var style := LeashStyle.new()
			style.shape = shape
			var body := ball(at + Vector3(3, 0, 0))
			body.linear_velocity = Vector3(-10, 20, 3)
			var guides := [anchor(at + Vector3(1, 2, 0))] if guided else []
			leashes.append(cable(anchor(at), body, 8.0, {style = style, guides = guides}))
	for _tick in 90:
		await ticks(1)
		for leash in leashes:
			for point in leash.get_rope_points():
				equal(cast(point, point).get("leash"), leash)


func test_a_teleported_rope_is_found_after_a_reset_or_a_tick():
	var leash := across(5.0)
	for height in [10.0, 20.0]:
		await ticks(2)
		cast(Vector3.ZERO, Vector3.ONE)
		leash.node_a.position.y = height
		leash.node_b.position.y = height
		if height == 10.0:
			leash.reset()
		else:
			await ticks(1)
		equal(cast(Vector3(0, height, 0), Vector3(0, height, -9)).get("leash"), leash)


func test_each_world_has_its_own_ropes():
	var view := SubViewport.new()
	view.own_world_3d = true
	add_child(view)
	var here := across(9.0)
	var there := across(5.0)
	for node in [there.node_a, there.node_b, there]:
		node.reparent(view)
	await ticks(2)
	equal(Leash.get_all(here.get_world_3d()), [here])
	equal(Leash.get_all(view.find_world_3d()), [there])
	equal(cast(Vector3.ZERO, Vector3(0, 0, -20)).leash, here)
	equal(Leash.intersect_ray(view.find_world_3d(), Vector3.ZERO, Vector3(0, 0, -20)).leash, there)


func test_preview_names_a_rope_in_range_and_in_sight():
	var tool := artifact(Vector3(0, 0.1, 0))
	var leash := across(5.0)
	await ticks(2)
	equal(tool.preview().leash, leash)
	near(tool.preview().distance, 2.0, 1e-5)
	for setting in [["rope_aim_radius", 0.07], ["max_range", 4.95], ["equipped", false]]:
		var before = tool.get(setting[0])
		tool.set(setting[0], setting[1])
		equal(tool.preview().leash, null, setting[0])
		tool.set(setting[0], before)
	tool.rope_aim_radius = 0.5
	block(Vector3(0, 0, -4.8), Vector3(4, 4, 0.05))
	await ticks(2)
	equal(tool.preview().leash, null, "just behind a thin wall")


func test_preview_looks_past_the_leash_in_hand_which_has_the_tools_obstruction():
	var tool := artifact(Vector3.ZERO, {obstruction = Leash.OBSTRUCTION_WRAP})
	block(Vector3(0, 0, -7))
	await ticks(2)
	equal(tool.use(), LeashArtifact.RESULT_CREATED)
	equal(tool.get_held_leashes()[0].obstruction, Leash.OBSTRUCTION_WRAP)
	equal(tool.preview().leash, null)
	var other := across(5.0)
	equal(tool.preview().leash, other)


func test_a_worker_is_refused():
	var world := across(5.0).get_world_3d()
	var thread := Thread.new()
	thread.start(
		func(): return [Leash.get_all(world), Leash.intersect_ray(world, Vector3.ZERO, Vector3.ONE)]
	)
	equal(thread.wait_to_finish(), [[], {}])
	expect_error("on the main thread", 2)
