extends DrawingTest

const STYLES := "res://addons/leash/styles/%s.tres"


func test_defaults():
	var style := LeashStyle.new()
	var expected := {
		material = null,
		color = Color(0.6, 0.5, 0.35),
		width = 0.04,
		segments = 18,
		sag = 0.6,
		shape = LeashStyle.SHAPE_SAG,
		wind = Vector3.ZERO,
		batched = false,
		fade_time = 0.4,
		snap_effect = null,
		snap_sound = null,
		link_mesh = null,
		min_pixel_width = 0.0,
	}
	var plain := MeshInstance3D.new()
	for property in ["layers", "cast_shadow", "gi_mode", "transparency", "visibility_range_end"]:
		expected[property] = plain.get(property)
	plain.free()
	for property in expected:
		equal(style.get(property), expected[property], property)
	equal([LeashStyle.SHAPE_SAG, LeashStyle.SHAPE_CATENARY, LeashStyle.SHAPE_SIMULATED], [0, 1, 2])


func test_a_bad_value_gets_one_error_and_changes_nothing():
	var style := LeashStyle.new()
	var changes := record(style.changed)
	var bad := {
		color = [Color(NAN, 0, 0)],
		width = [-1.0, NAN, INF],
		segments = [0, -3, 257, 1 << 40],
		sag = [-0.1, NAN, INF],
		shape = [-1, 3],
		wind = [Vector3(NAN, 0, 0), Vector3.INF],
		fade_time = [-1.0, NAN, INF],
		link_spacing = [0.0, NAN, INF],
		link_twist = [NAN],
		min_pixel_width = [-1.0, NAN],
		layers = [-1, 1 << 32],
		cast_shadow = [-1, 4],
		gi_mode = [3],
		transparency = [-0.1, 1.1, NAN],
		visibility_range_begin = [-1.0],
		visibility_range_end_margin = [INF],
		visibility_range_fade_mode = [3],
	}
	for property in bad:
		var before = style.get(property)
		expect_error("LeashStyle: %s must be" % property, bad[property].size())
		for value in bad[property]:
			style.set(property, value)
		equal(style.get(property), before, property)
	equal(changes.size(), 0)


func test_bad_arguments_are_refused():
	var leash := strung(Vector3.ZERO, Vector3.RIGHT, 1.0)
	expect_error("ratio must be")
	expect_error("world_point must be")
	check(leash.sample_transform(NAN).is_finite())
	equal(leash.get_closest_ratio(Vector3.INF), 0.0)
	near(leash.sample_transform(INF).origin, Vector3.RIGHT, 1e-6)


func test_every_rope_follows_a_shared_style_even_from_its_signal():
	var first := strung(Vector3.ZERO, Vector3.RIGHT, 8.0)
	var second := rope(first.node_a, first.node_b, 8.0, {style = first.style})
	var counts := []
	var count := func(): counts.append(second.get_rope_points().size())
	first.style.changed.connect(count, CONNECT_ONE_SHOT)
	first.style.segments = 6
	equal(counts, [7])
	equal(first.get_rope_points().size(), 7)
	second.style = null
	equal(second.get_rope_points().size(), 19)


func test_a_handler_may_drop_the_style_that_is_changing():
	var leash := strung(Vector3.ZERO, Vector3.RIGHT, 8.0)
	leash.style.changed.connect(func(): leash.style = null)
	await create_tween().tween_property(leash, "style:shape", 1, 0.05).finished
	check(leash.get_rope_points().size() == 19)


func test_the_ready_styles_load_on_a_thread_and_draw():
	for title in ["hemp", "steel_cable", "bungee", "chain"]:
		ResourceLoader.load_threaded_request(STYLES % title)
		var style: LeashStyle = ResourceLoader.load_threaded_get(STYLES % title)
		var leash := rope(anchor(), anchor(Vector3.RIGHT), 2.0, {style = style})
		var mesh := leash.get_mesh()
		await frames(2)
		equal(mesh.surface_get_material(0), style.material, title)


func test_the_tools_hand_their_style_on():
	var style := styled()
	var artifact: LeashArtifact = place(LeashArtifact.new(), Vector3.ZERO)
	artifact.style = style
	artifact.use_on(block(Vector3(0, 0, -3)), Vector3(0, 0, -2.5))
	equal(artifact.get_held_leashes()[0].style, style)

	var grapple: LeashGrapple = place(LeashGrapple.new(), Vector3.UP, ball(Vector3.ZERO))
	grapple.target_group = &""
	grapple.style = style
	grapple.attach_to(block(Vector3(0, 5.5, 0)), Vector3(0, 5, 0))
	equal(grapple.get_leash().style, style)
	near(grapple.get_leash().get_rope_points()[-1], Vector3.UP, 1e-5, "it ends at the muzzle")
	within(drawn_length(grapple.get_leash()), 4.0, 0.001, "and is as taut as its tether")
	grapple.style = null
	equal(grapple.get_leash().style, null)
