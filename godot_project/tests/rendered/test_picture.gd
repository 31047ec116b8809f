extends "res://tests/rendered/picture_test.gd"
## What reaches the renderer, read back from its buffers and from the screen.


func test_the_drawn_end_keeps_up_with_a_hand_at_20_metres_a_second():
	for interpolated in [false, true]:
		get_tree().physics_interpolation = interpolated
		await use_tick_rate(47)
		var player := anchor()
		var hand: MeshInstance3D = place(MeshInstance3D.new(), Vector3.ZERO, player)
		hand.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		var run := func(): player.position.x += 20.0 * tick_time()
		get_tree().physics_frame.connect(run)
		# The hand is also waved in each frame, by a tween, as mouse look would.
		hand.create_tween().tween_property(hand, "position:y", 20.0, 1.0)
		var meshes := []
		for shape in 3:
			meshes.append(rope(anchor(), hand, 30.0, {style = styled({shape = shape})}).get_mesh())
		var between_ticks := 0.0
		for _frame in 15:
			await rendered()
			var drawn := hand.get_global_transform_interpolated().origin
			between_ticks = maxf(between_ticks, drawn.distance_to(hand.global_position))
			for mesh in meshes:
				near(mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX][-1], drawn, 0.01)
		equal(between_ticks > 0.1, interpolated)
		get_tree().physics_frame.disconnect(run)
		player.queue_free()


func test_the_engine_reads_back_a_round_tube_with_uvs_in_metres():
	var from := Vector3(1, 2, 3)
	var axis := Vector3(2, -1, -2) / 3.0
	var mesh := strung(from, from + axis * 6.0, 6.0).get_mesh()
	await frames(1)
	await rendered()
	var arrays := mesh.surface_get_arrays(0)
	for index in range(18, arrays[Mesh.ARRAY_VERTEX].size() - 18, 7):
		var offset: Vector3 = arrays[Mesh.ARRAY_VERTEX][index] - from
		var tangent = arrays[Mesh.ARRAY_TANGENT].slice(4 * index, 4 * index + 4)
		near(offset.slide(axis), arrays[Mesh.ARRAY_NORMAL][index] * RADIUS, 1e-4)
		near(Vector3(tangent[0], tangent[1], tangent[2]) * tangent[3], axis, 1e-3)
		near(arrays[Mesh.ARRAY_TEX_UV][index].x, offset.dot(axis), 1e-3)
	near(arrays[Mesh.ARRAY_TEX_UV][-1], Vector2(6.0, TAU * RADIUS), 1e-3)


func test_the_texture_does_not_stretch_as_rope_is_paid_out():
	for shape in 3:
		var leash := strung(Vector3(1000, 0, 0), Vector3(1001.5, 0, 0), 2.0, {shape = shape})
		var mesh := leash.get_mesh()
		Engine.time_scale = 8.0
		leash.reel_to(20.0, 6.0)
		for _check in 6:
			await frames(5)
			await rendered()
			var arrays := mesh.surface_get_arrays(0)
			within(arrays[Mesh.ARRAY_TEX_UV][-1].x, drawn_length(leash), 0.02)
			above(box_round(arrays[Mesh.ARRAY_VERTEX]).position.x, 999.0)
		equal(leash.max_length, 20.0)


## A lent mesh is written in world space, and a straight rope's own mesh is only moved.
func test_a_moved_mesh_looks_as_a_written_one_does():
	var pictures := [[], []]
	for lent in 2:
		var leash := level(0.0, {width = 1.0})
		if lent:
			leash.get_mesh()
		# Turned and stretched, then slack, then taut again.
		for end in [Vector3(4, 3, 1), Vector3(5, -4, -2), Vector3(0, 1, 0), Vector3(3, 5, 2)]:
			leash.node_b.position = end
			await seconds(0.2)
			await rendered()
			pictures[lent].append(viewport.get_texture().get_image())
		leash.free()
	for index in pictures[0].size():
		var difference: Dictionary = pictures[0][index].compute_image_metrics(
			pictures[1][index], false
		)
		above(pictures[0][index].get_used_rect().size.x, SIZE / 5.0)
		below(difference.mean, 0.1, "of 255, in picture %d" % index)


func test_every_ready_style_compiles_and_shows():
	for title in ["hemp", "steel_cable", "bungee", "chain"]:
		var leash := level(0.0)
		leash.style = load("res://addons/leash/styles/%s.tres" % title).duplicate()
		leash.style.width = 1.5
		await frames(1)
		await rendered()
		within(viewport.get_texture().get_image().get_used_rect().size.x, SIZE / 2.0, 0.05, title)
		leash.free()


func test_a_rope_out_of_sight_costs_nothing_and_is_right_in_the_frame_it_is_seen():
	var leash := level(0.0)
	await frames(2)
	var lift := func():
		leash.node_a.position.y += 30.0
		leash.node_b.position.y += 30.0
	equal(await mesh_work(5, lift), Vector2i.ZERO)
	check(not is_drawn_at(Vector3.ZERO), "nothing stays behind")
	camera.position.y = 150.0
	await rendered()
	check(is_drawn_at(Vector3(0, 150, 0)), "its culling bounds came along")


func test_a_distant_rope_has_fewer_triangles():
	level(0.0)
	var triangles := []
	for size in [12.0, 100.0, 12.0]:
		camera.size = size
		await frames(2)
		var info := Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
		triangles.append(viewport.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, info))
	check(triangles[1] > 0 and triangles[1] < 0.6 * triangles[0], str(triangles))
	equal(triangles[2], triangles[0])


func test_batched_ropes_take_one_call_and_come_and_go_singly():
	var leashes := [-2.0, 0.0, 2.0].map(level.bind({batched = true}))
	await frames(3)
	var calls := Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
	equal(viewport.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, calls), 1)
	var column := func(): return range(-2, 3).map(func(y): return is_drawn_at(Vector3(0, y, 0)))
	equal(column.call(), [true, false, true, false, true])
	leashes[1].free()
	leashes[2].hide()
	await rendered()
	equal(column.call(), [true, false, false, false, false])


func test_a_rope_is_drawn_only_in_its_own_world_and_while_in_the_tree():
	var leash := level(0.0)
	await frames(2)
	check(is_drawn_at(Vector3.ZERO))
	remove_child(leash)
	await rendered()
	check(not is_drawn_at(Vector3.ZERO))
	viewport.own_world_3d = true
	add_child(leash)
	await frames(2)
	check(not is_drawn_at(Vector3.ZERO))
	leash.reparent(viewport)
	await frames(2)
	check(is_drawn_at(Vector3.ZERO))


func test_a_snapped_rope_parts_and_thins():
	var leash := level(0.0, {fade_time = 0.3})
	var mesh := leash.get_mesh()
	leash.snap()
	await seconds(0.15)
	await rendered()
	check(is_drawn_at(Vector3(-2.8, 0, 0)) and is_drawn_at(Vector3(2.8, 0, 0)))
	var image := viewport.get_texture().get_image()
	check(image.get_region(Rect2i(SIZE / 2, 0, 1, SIZE)).is_invisible(), "the gap")
	var vertices: PackedVector3Array = mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	within(vertices[0].distance_to(vertices[1]), 0.3 * 0.75, 0.1)
