extends DrawingTest
## The sag and the catenary lie on what is under them.

const CURVES := [LeashStyle.SHAPE_SAG, LeashStyle.SHAPE_CATENARY]


## The least height of the line over `surface`, which gives the ground's height at an x.
func clearance(leash: Leash, surface := func(_x): return 0.0) -> float:
	var points := leash.get_rope_points()
	var least := INF
	for index in points.size() - 1:
		for step in 20:
			var place := points[index].lerp(points[index + 1], step / 20.0)
			least = minf(least, place.y - surface.call(place.x))
	return least


func test_a_rope_between_two_crates_lies_on_the_floor_from_its_first_tick():
	ground()
	await ticks(2)
	for shape in CURVES:
		var at := lane()
		var crates := [0, 3].map(func(x): return crate(at + Vector3(x, 0.2, 0), 5.0, 0.4))
		var leash := rope(crates[0], crates[1], 8.0, {style = styled({shape = shape})})
		await each_tick(0.5, func(): near(clearance(leash), RADIUS, 0.002))


func test_it_lies_on_every_kind_of_floor():
	var floors := [WorldBoundaryShape3D.new(), HeightMapShape3D.new()]
	floors[1].map_width = 9
	floors[1].map_depth = 9
	var sheet := PlaneMesh.new()
	sheet.size = Vector2(8, 8)
	floors.append(sheet.create_trimesh_shape())
	sheet.flip_faces = true
	floors.append(sheet.create_trimesh_shape())
	floors[-1].backface_collision = true
	for shape in floors + [null]:
		if shape:
			add_child(add_shape(StaticBody3D.new(), shape))
		else:
			var csg := CSGBox3D.new()
			csg.size = Vector3(8, 1, 8)
			csg.use_collision = true
			place(csg, Vector3.DOWN * 0.5)
		var leash := strung(Vector3(-2, 0.2, 0.1), Vector3(2, 0.0, 0.4), 8.0)
		leash.get_rope_points()
		await ticks(4)
		near(middle(leash).y, RADIUS, 0.002, str(shape))
		await clear()


func test_it_follows_a_ramp():
	var slope := Basis(Vector3.BACK, deg_to_rad(30.0))
	block(slope * Vector3.DOWN * 0.5, Vector3(20, 1, 6)).basis = slope
	await ticks(2)
	for shape in CURVES:
		var ends := [-2, 2].map(func(x): return slope * Vector3(x, 0.2, 0))
		var leash := strung(ends[0], ends[1], 8.0, {shape = shape})
		near(clearance(leash, func(x): return x * tan(deg_to_rad(30.0))), RADIUS, 0.002)


func test_it_goes_over_a_tables_edge_from_either_end_and_at_any_place():
	ground()
	block(Vector3(-1, 0.98, 0), Vector3(2, 0.04, 2))
	await ticks(2)
	var surface := func(x): return 1.0 if x < 0.0 else 0.0
	# The chords to the nearer places run through the table.
	for reach in [0.3, 0.77, 1.5, 3.0, 6.0]:
		for shape in CURVES:
			var ends := [Vector3(-1.2, 1.1, 0), Vector3(reach, 0.1, 0.3)]
			for order in 2:
				var leash := strung(ends[order], ends[1 - order], reach + 4.0, {shape = shape})
				var least := clearance(leash, surface)
				check(least > 0.0 and least < 1.1 * RADIUS, "%s m away: %s" % [reach, least])


func test_it_hangs_from_a_rail_that_is_thinner_than_a_segment():
	block(Vector3(0.1, -0.22, 0), Vector3(0.04, 0.04, 2))
	await ticks(2)
	var leash := strung(Vector3(-3, 0, 0), Vector3(3, 0, 0), 8.0, {shape = 1})
	above(clearance(leash, func(x): return -0.2 if absf(x - 0.1) < 0.02 else -INF), 0.0)
	below(lowest(leash), -0.5, "and droops on both sides of it")


func test_what_is_above_it_or_on_other_layers_leaves_it_alone():
	var free := strung(Vector3(-2, 0, 50), Vector3(2, 0, 50), 8.0)
	block(Vector3(0, 0.5, 0), Vector3(8, 1, 2))
	block(Vector3(0, 0, 0), Vector3(0.3, 6, 2))
	block(Vector3(0, -0.7, 0), Vector3(8, 1, 2)).collision_layer = 2
	await ticks(2)
	var leash := strung(Vector3(-2, 0, 0), Vector3(2, 0, 0), 8.0)
	near(lowest(leash), lowest(free), 1e-6)
	leash.collision_mask = 3
	near(lowest(leash), RADIUS - 0.2, 1e-4)


func test_it_rises_with_a_lift_and_drops_when_that_goes():
	var lift := animatable(Vector3(0, -0.75, 0), false)
	var leash := strung(Vector3(-2, 0, 0), Vector3(2, 0, 0), 8.0)
	await ticks(2)
	var rise := func():
		lift.position.y += 0.005
		near(middle(leash).y, maxf(-0.45, lift.position.y + 0.25 + RADIUS), 0.01)
	await each_tick(1.0, rise)
	lift.free()
	near(middle(leash).y, -0.45, 0.001)


func test_a_long_cable_rests_on_a_roof_half_way():
	block(Vector3(10, -6, 0), Vector3(30, 2, 10))
	await ticks(2)
	var leash := strung(Vector3(-150, 0, 0), Vector3(150, 0, 0), 305.0, {shape = 1})
	above(clearance(leash, func(x): return -5.0 if absf(x - 10.0) < 15.0 else -INF), 0.0)


func test_a_rope_at_rest_on_the_floor_is_not_written_again():
	Leash.set_drawing_forced(true)
	ground()
	strung(Vector3(0, 0.2, 0), Vector3(3, 0.2, 0), 8.0)
	await seconds(0.5)
	equal(await mesh_work(60), Vector2i.ZERO)


func test_turns_round_a_post_lie_side_by_side_on_it():
	var post := CylinderShape3D.new()
	post.radius = 0.15
	post.height = 2.0
	add_child(add_shape(StaticBody3D.new(), post))
	var end := anchor(Vector3(1, 0, 0))
	var wrapping := {obstruction = Leash.OBSTRUCTION_WRAP, break_force = 0.0}
	var leash := rope(anchor(Vector3(2, 0, 0)), end, 1.0, wrapping)
	for tick in 241:
		end.position = Vector3.RIGHT.rotated(Vector3.UP, tick / 60.0 * TAU)
		await ticks(1)
	var on_post := Array(leash.get_rope_points()).filter(func(at): return at.length() < 0.3)
	var nearest := INF
	for index in on_post.size():
		near(Vector2(on_post[index].x, on_post[index].z).length(), 0.15 + RADIUS, 0.012)
		# Past half a turn, the rope can only come near itself on the next turn.
		for other in on_post.slice(index + on_post.size() / 7):
			nearest = minf(nearest, on_post[index].distance_to(other))
	near(nearest, 2.1 * RADIUS, 0.1 * RADIUS)
	below(box_round(leash.get_path_points()).size.y, 1e-3, "the load's path stays level")
