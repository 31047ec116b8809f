extends "res://tests/wrap/wrap_test.gd"
## OBSTRUCTION_BREAK, and what never counts as an obstruction.


func test_every_kind_of_collider_breaks_a_rope_that_sweeps_past() -> void:
	for kind in PILLAR_KINDS:
		var post := pillar(kind)
		var end := anchor(Vector3(3, 0, -3))
		var reasons := record(
			wrapping(anchor(Vector3(-3, 0, 0)), end, 30.0, Leash.OBSTRUCTION_BREAK).disposed
		)
		await ticks(10)
		equal(reasons, [], kind)
		end.position.z = 3.0
		await ticks(2)
		equal(reasons, [Leash.REASON_OBSTRUCTED], kind)
		post.free()


func test_a_collider_that_appears_across_the_rope_breaks_it() -> void:
	for kind in PILLAR_KINDS:
		var leash := wrapping(anchor(Vector3(-3, 0, 0)), anchor(Vector3(3, 0, 0)), 30.0)
		leash.obstruction = Leash.OBSTRUCTION_BREAK
		var reasons := record(leash.disposed)
		await ticks(20)
		var post := pillar(kind, Vector3(0, 0.1, 0.1))
		await ticks(7)
		equal(reasons, [Leash.REASON_OBSTRUCTED], kind)
		post.free()


func test_the_ends_own_bodies_are_no_obstruction() -> void:
	for obstruction in [Leash.OBSTRUCTION_WRAP, Leash.OBSTRUCTION_BREAK]:
		for kind in ["box", "cylinder", "trimesh", "csg"]:
			var post := pillar(kind)
			var cargo := ball(Vector3(3, 0, 0), 5.0, false)
			cargo.collision_layer = 1
			cargo.freeze = true
			var leash := wrapping(post, cargo, 30.0, obstruction)
			leash.offset_b = Vector3(0.2, 0, 0)
			var most := 0
			for tick in 40:
				cargo.position = on_circle(3.0, tick * 0.2)
				await ticks(1)
				if not check(is_instance_valid(leash), kind):
					return
				most = maxi(most, bends(leash))
			equal(most, 0, kind)
			post.free()
			cargo.free()


func test_a_rope_tied_to_the_side_of_a_post_winds_on_it_but_does_not_break() -> void:
	var post := pillar("cylinder")
	var end := anchor(Vector3(2, 0, 0))
	var winding := wrapping(post, end, 30.0)
	var brittle := wrapping(post, end, 30.0, Leash.OBSTRUCTION_BREAK)
	var reasons := record(brittle.disposed)
	winding.offset_a = Vector3(0.5, 0, 0)
	brittle.offset_a = winding.offset_a
	for tick in 41:
		end.position = on_circle(2.0, tick * TAU / 40)
		await ticks(1)
	near(winding.get_span(), sqrt(3.75) + 0.5 * (TAU - acos(0.25)), 0.03)
	equal(reasons, [])


func test_a_rope_flat_on_a_tiled_floor_catches_on_nothing() -> void:
	var tiles := pillar("grid_map") as GridMap
	tiles.clear()
	for index in 400:
		@warning_ignore("integer_division")
		tiles.set_cell_item(Vector3i(index % 20 - 10, -1, index / 20 - 10), 0)
	var end := anchor(Vector3(4, 0, 0))
	var reasons := record(
		wrapping(anchor(Vector3.ZERO), end, 30.0, Leash.OBSTRUCTION_BREAK).disposed
	)
	for tick in 40:
		end.position = on_circle(4.0, tick * TAU / 40)
		await ticks(1)
	equal(reasons, [])


func test_shapes_that_are_no_obstacle_print_nothing() -> void:
	var cloth := SoftBody3D.new()
	cloth.mesh = PlaneMesh.new()
	cloth.collision_mask = 0
	place(cloth, Vector3(0, 0.2, 0))
	place(add_box(Area3D.new(), Vector3.ONE), Vector3.ZERO)
	solid(SeparationRayShape3D.new())
	solid(WorldBoundaryShape3D.new(), Vector3(0, -0.3, 0)).collision_mask = 0
	var end := anchor(Vector3(3, 0, -3))
	var leash := wrapping(anchor(Vector3(-3, 0, 0)), end, 30.0)
	await glide(end, Vector3(3, 0, 3), 10)
	equal(bends(leash), 0)


## Both engines skip one-sided triangles for some queries, most of all dead centre.
func test_a_mesh_that_is_met_dead_centre_is_not_missed() -> void:
	var mesh := SphereMesh.new()
	mesh.radial_segments = 4
	mesh.rings = 1
	solid(mesh.create_trimesh_shape())
	var end := anchor(Vector3(3, 0, -9))
	var reasons := record(
		wrapping(anchor(Vector3(-3, 0, 0)), end, 30.0, Leash.OBSTRUCTION_BREAK).disposed
	)
	await glide(end, Vector3(3, 0, -0.5), 30)
	equal(reasons, [Leash.REASON_OBSTRUCTED])
