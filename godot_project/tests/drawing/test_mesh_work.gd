extends DrawingTest
## These run headless, with no camera, as a server does.


func wave(leash: Leash) -> void:
	leash.node_b.position = leash.node_b.position.rotated(Vector3.UP, 0.1) * 1.01


func test_a_server_does_no_mesh_work_yet_knows_the_points():
	var leash := strung(Vector3.ZERO, Vector3(3, 0, 0), 8.0)
	equal(await mesh_work(10, wave.bind(leash)), Vector2i.ZERO)
	near(leash.get_rope_points()[-1], leash.node_b.position, 1e-5)


func test_the_mesh_is_built_once_and_updated_only_while_the_rope_moves():
	Leash.set_drawing_forced(true)
	for shape in [LeashStyle.SHAPE_SAG, LeashStyle.SHAPE_CATENARY]:
		var builds: int = Leash.get_statistics().mesh_builds
		var leash := strung(Vector3.ZERO, Vector3(3, 0, 0), 4.0, {shape = shape})
		await frames(2)
		equal(await mesh_work(60, wave.bind(leash)), Vector2i(0, 60), "from slack to taut")
		equal(await mesh_work(20), Vector2i.ZERO)
		equal(await mesh_work(3, func(): leash.style.color.r += 0.1), Vector2i(0, 3))
		equal(Leash.get_statistics().mesh_builds - builds, 1)


func test_a_straight_rope_is_written_again_only_when_its_own_length_changes():
	Leash.set_drawing_forced(true)
	var leash := strung(Vector3.ZERO, Vector3(3, 0, 0), 2.9)
	await frames(2)
	var updates: int = Leash.get_statistics().mesh_updates
	equal(await mesh_work(20, wave.bind(leash)), Vector2i(0, 20))
	equal(Leash.get_statistics().mesh_updates, updates)
	await mesh_work(5, func(): leash.max_length -= 0.01)
	equal(Leash.get_statistics().mesh_updates, updates + 5)


func test_a_hidden_rope_does_no_mesh_work():
	Leash.set_drawing_forced(true)
	var leash := strung(Vector3.ZERO, Vector3(3, 0, 0), 8.0)
	hide()
	equal(await mesh_work(5, wave.bind(leash)), Vector2i.ZERO)
	equal(await mesh_work(1, show), Vector2i.ONE)


func test_a_mesh_that_a_script_holds_is_kept_even_if_the_script_clears_it():
	var leash := strung(Vector3.ZERO, Vector3(3, 0, 0), 8.0)
	var mesh := leash.get_mesh()
	await frames(2)
	equal(await mesh_work(5, wave.bind(leash)), Vector2i(0, 5))
	mesh.clear_surfaces()
	equal(await mesh_work(5, wave.bind(leash)), Vector2i(1, 5))
	leash.style.segments = 40
	await frames(1)
	equal(leash.get_mesh(), mesh)
	equal(mesh.get_surface_count(), 1)


func test_batched_ropes_share_their_meshes():
	Leash.set_drawing_forced(true)
	var settings := {style = styled({batched = true})}
	var ends := [anchor(), anchor(Vector3.RIGHT)]
	var add_ropes := func():
		for _rope in 100:
			rope(ends[0], ends[1], 2.0, settings)
	equal(await mesh_work(1, add_ropes), Vector2i(2, 100))
