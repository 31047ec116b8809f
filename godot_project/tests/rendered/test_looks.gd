extends "res://tests/rendered/picture_test.gd"
## Links, fittings, far ropes, shadows and the settings that any GeometryInstance3D has.


func cube(size: float) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = Vector3.ONE * size
	return mesh


func test_the_renderer_is_the_one_that_was_asked_for():
	equal(RenderingServer.get_current_rendering_method(), OS.get_environment("LEASH_RENDERER"))


func test_links_are_spaced_and_twisted_along_the_rope():
	var plate := cube(0.5)
	plate.size = Vector3(0.25, 2.0, 0.5)
	level(0.0, {width = 0.0, link_mesh = plate, link_spacing = 1.5, link_twist = PI / 2.0})
	await picture()
	for index in 4:
		var centre := Vector3(-2.25 + 1.5 * index, 0, 0)
		check(is_drawn_at(centre))
		equal(is_drawn_at(centre + Vector3.UP * 0.7), index % 2 == 0, "it stands upright")
		check(not is_drawn_at(centre + Vector3.RIGHT * 0.75), "no rope lies between them")


func test_a_fitting_is_seen_where_its_end_is_in_the_same_frame():
	var knot := PackedScene.new()
	var parts := [Node3D.new(), MeshInstance3D.new()]
	parts[1].mesh = cube(0.8)
	parts[0].add_child(parts[1])
	parts[1].owner = parts[0]
	knot.pack(parts[0])
	parts[0].free()
	var leash := level(0.0, {width = 0.0, end_b_scene = knot})
	leash.node_b.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	for interpolated in [false, true]:
		get_tree().physics_interpolation = interpolated
		for height in [-4, 3, -2, 5]:
			await frames(1)
			leash.node_b.position.y = height
			await rendered()
			check(is_drawn_at(leash.node_b.position), "%s, %s" % [height, interpolated])


func test_a_far_cable_is_unbroken_at_its_least_width_and_no_thicker_when_near():
	camera.set_perspective(60.0, 0.1, 1000.0)
	camera.position.z = 200.0
	var leash := strung(Vector3(-150, -40, 0), Vector3(150, 31, -100), 1.0, {width = 0.1})
	var gaps := func(image: Image):
		var is_empty := func(x): return image.get_region(Rect2i(x, 0, 1, SIZE)).is_invisible()
		return range(5, SIZE - 10).filter(is_empty).size()
	above(gaps.call(await picture()), SIZE / 2.0)
	leash.style.min_pixel_width = 1.5
	for batched in [true, false]:
		leash.style.batched = batched
		var image := await picture()
		equal(gaps.call(image), 0)
		below(image.get_region(Rect2i(SIZE / 2, 0, 1, SIZE)).get_used_rect().size.y, 4.0)
	leash.free()
	leash = level(0.0, {width = 0.5, min_pixel_width = 1.5})
	await picture()
	camera.position.z = 5.0
	near((await picture()).get_used_rect().size.y, 0.5 / 5.0 * SIZE / 2.0 / tan(PI / 6.0), 1.5)


func test_layers_and_ranges_hide_the_rope_and_its_links():
	for settings in [{}, {batched = true}, {width = 0.0, link_mesh = cube(0.6)}]:
		var leash := level(0.0, settings)
		var hiding := {
			layers = 2,
			visibility_range_end = 8.0,
			visibility_range_begin = 12.0,
			cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY,
		}
		camera.cull_mask = 1
		for property in hiding:
			check(not (await picture()).is_invisible(), "before %s" % property)
			var before = leash.style.get(property)
			leash.style.set(property, hiding[property])
			check((await picture()).is_invisible(), "%s of %s" % [property, settings])
			leash.style.set(property, before)
		leash.style.layers = 2
		camera.cull_mask = 2
		check(not (await picture()).is_invisible(), "a view model's camera sees it")
		leash.free()


func test_transparency_acts_as_on_any_mesh():
	level(0.0, {transparency = 0.5, material = StandardMaterial3D.new()})
	var box: MeshInstance3D = place(MeshInstance3D.new(), Vector3.UP * 3.0)
	box.mesh = cube(1.0)
	box.material_override = StandardMaterial3D.new()
	box.transparency = 0.5
	var image := await picture()
	var alpha := func(at): return image.get_pixelv(camera.unproject_position(at)).a
	near(alpha.call(Vector3.ZERO), alpha.call(box.position), 0.02)


func test_a_slack_ropes_shadow_follows_it_under_a_lamp():
	viewport.positional_shadow_atlas_size = 1024
	var wall: MeshInstance3D = place(MeshInstance3D.new(), Vector3(0, 0, -1))
	wall.mesh = QuadMesh.new()
	wall.mesh.size = Vector2(12, 12)
	var unseen := {cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY, sag = 0.0}
	for lamp: Light3D in [OmniLight3D.new(), SpotLight3D.new()]:
		lamp.shadow_enabled = true
		lamp.light_energy = 8.0
		lamp.set_param(Light3D.PARAM_RANGE, 30.0)
		place(lamp, Vector3(0, 0, 9))
		for way in ["own", "batched", "lent"]:
			var leash := strung(Vector3(-3, 0, 0), Vector3(3, 0, 0), 7.0, unseen)
			leash.style.width = 0.3
			leash.style.batched = way == "batched"
			if way == "lent":
				leash.get_mesh()
			# Too small a move to change the rope's culling bounds.
			for height in [0.22, -0.22, 0.22]:
				leash.node_a.position.y = height
				leash.node_b.position.y = height
				var image := await picture()
				var light := func(y): return image.get_pixel(SIZE / 2, 48 - y * 9.0).r
				below(light.call(height), 0.5 * light.call(-height), "%s, %s" % [lamp, way])
			leash.free()
		lamp.free()
