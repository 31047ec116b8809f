extends "res://tests/wrap/wrap_test.gd"
## A rope round one edge: its reach, its sliding, and its speed.


## The wall's upright edge is the Y axis, from -2 to 2. The anchor is 3 m from it.
func _wall_and_anchor() -> Node3D:
	solid(box(Vector3(10, 4, 10)), Vector3(-5, 0, -5))
	return anchor(Vector3(-3, 0, 1).normalized() * 3.0)


func _walk(dog: Walker, goal: Vector3, duration: float) -> float:
	var farthest := 0.0
	for tick in roundi(duration * 60):
		head_for(dog, goal, 5.0)
		await ticks(1)
		if dog.position.z < 0.0:
			farthest = maxf(farthest, dog.position.length())
	return farthest


func test_an_edge_leaves_the_rest_of_the_rope_and_gives_it_back() -> void:
	lawn()
	var post := _wall_and_anchor()
	var dog := dog_at(Vector3(1, 0, 2))
	var leash := wrapping(post, dog, 8.0)
	var farthest := await _walk(dog, Vector3(2, 0, -30), 3.0)
	near(farthest, 5.0, 0.05)
	equal(bends(leash), 1)
	near(leash.get_span(), 8.0, 0.01)
	await _walk(dog, Vector3(1, 0, 2), 2.0)
	await _walk(dog, Vector3(0, 0, 30), 3.0)
	equal(bends(leash), 0)
	near(dog.position.distance_to(post.position), 8.0, 0.01)


func test_a_bend_slides_to_the_shortest_path_and_slips_off_the_end() -> void:
	var post := _wall_and_anchor()
	var end := anchor(Vector3(2, 0, 1))
	var leash := wrapping(post, end, 30.0)
	await glide(end, Vector3(1, 0, -3).normalized() * 6.0, 20)
	await glide(end, end.position + Vector3.UP * 4.5, 10)
	# Unfolded, the path is straight, and the edge is a third of the way along it.
	near(leash.get_path_points()[1], Vector3(0, 1.5, 0), 0.005)
	near(leash.get_span(), Vector2(9.0, 4.5).length(), 0.005)
	await glide(post, post.position + Vector3.UP * 2.5, 10)
	equal(bends(leash), 0)


func test_thirty_metres_a_second_does_not_tunnel_through_a_thin_pole() -> void:
	for rate in [30, 60, 240]:
		set_tick_rate(rate)
		await frames(1)
		var origin := Vector3(0, rate, 0)
		solid(cylinder(0.05, 4.0), origin)
		var bullet := ball(origin + Vector3(3, 0, -3.1), 1.0, false)
		var leash := wrapping(anchor(origin + Vector3(-3, 0, 0)), bullet, 30.0)
		bullet.linear_velocity = Vector3(0, 0, 30)
		await seconds(0.4)
		above(bends(leash), 0, "%d Hz" % rate)
		near(leash.get_path_points()[1], origin, 0.06)


func test_a_swing_that_catches_on_a_beam_shortens_and_gains_no_energy() -> void:
	solid(cylinder(0.05, 4.0), Vector3(0.05, -3, 0)).rotation.x = PI / 2
	var start := Vector3.DOWN.rotated(Vector3.FORWARD, deg_to_rad(45)) * 5.0
	var bob := ball(start, 10.0)
	var leash := wrapping(anchor(Vector3.ZERO), bob, 5.0)
	var highest := Vector3(0, -INF, 0)
	var back := -INF
	for tick in 900:
		await ticks(1)
		if bends(leash) > 0 and bob.position.y > highest.y:
			highest = bob.position
		if tick > 600:
			back = maxf(back, bob.position.y)
	# As with Galileo's peg, it rises to the height it left, on the 2 m below the beam.
	near(highest.distance_to(Vector3(0.05, -3, 0)), 2.0, 0.08)
	var drop := 5.0 + start.y
	for height in [highest.y, back]:
		below(height, start.y + 0.002 * drop, "no gain")
		above(height, start.y - 0.05 * drop, "little loss")


func test_a_swing_that_slides_along_a_skewed_beam_gains_no_energy() -> void:
	var start := Vector3.DOWN.rotated(Vector3.FORWARD, deg_to_rad(45)) * 5.0
	var swings := {}
	for mode in [Leash.MODE_ROPE, Leash.MODE_RATCHET]:
		for build in [ball, dog_at]:
			var top := lane(30.0)
			var beam := block(top + Vector3(0.15, -3, 0), Vector3(0.1, 0.1, 12))
			beam.rotation.y = 0.8
			var leash := wrapping(anchor(top), build.call(top + start), 5.0)
			leash.mode = mode
			swings[leash] = -INF
	for tick in 600:
		await ticks(1)
		for leash in swings:
			swings[leash] = maxf(swings[leash], leash.node_b.position.y)
	for leash in swings:
		var label := "%s, mode %d" % [leash.node_b.get_class(), leash.mode]
		below(swings[leash], start.y + 0.01 * (5.0 + start.y), label)
		near(leash.max_length, 5.0, 0.01, label)


func test_a_grapple_wraps_only_when_asked() -> void:
	solid(box(Vector3(0.5, 0.5, 4)), Vector3(0.25, -3, 0))
	for wraps in [false, true]:
		var player := ball(Vector3(-4, -4, 0), 80.0)
		var grapple := LeashGrapple.new()
		grapple.target_group = &""
		grapple.mode = LeashGrapple.MODE_LOOSE
		grapple.wrap_around_corners = wraps
		player.add_child(grapple)
		check(grapple.attach_to(anchor(Vector3.ZERO), Vector3.ZERO))
		await seconds(1.6)
		above(player.position.x, 1.0)
		equal(bends(grapple.get_leash()) > 0, wraps)
		player.free()


func test_a_leash_tied_off_round_a_pillar_is_long_enough_not_to_snap() -> void:
	pillar("box", Vector3(0, 0, -4))
	var recipe := Leash.new()
	recipe.obstruction = Leash.OBSTRUCTION_WRAP
	recipe.inextensible = true
	recipe.max_length = 2.0
	var tool := LeashArtifact.new()
	var scene := PackedScene.new()
	scene.pack(recipe)
	tool.leash_scene = scene
	recipe.free()
	tool.click_flow = LeashArtifact.FLOW_TIE
	tool.leash_parent = self
	place(tool, Vector3.ZERO)
	var cargo := ball(Vector3(-3.5, 0, -8.5), 10.0, false)
	tool.use_on(cargo, cargo.position)
	var leash: Leash = tool.get_held_leashes()[0]
	await ticks(2)
	tool.use_on(anchor(Vector3(3.5, 0, -7.5)), Vector3(3.5, 0, -7.5))
	await ticks(5)
	if check(is_instance_valid(leash)):
		equal(bends(leash), 2)
		near(leash.max_length, sqrt(34.0) + 1.0 + 5.0, 0.01)
		near(cargo.linear_velocity, Vector3.ZERO, 0.01)
