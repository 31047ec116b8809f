extends DrawingTest

const CATENARY := {shape = LeashStyle.SHAPE_CATENARY}


func test_the_default_rope_is_straight_when_taut_and_droops_by_sag_at_most():
	var leash := rope(anchor(), anchor(Vector3(8, 0, 0)), 8.0)
	near(lowest(leash), 0.0, 1e-6)
	leash.node_b.position.x = 4.0
	check(lowest(leash) < -0.1 and lowest(leash) > -0.6)
	leash.node_b.position.x = 0.0
	near(lowest(leash), -0.6, 1e-5)


func test_ten_metres_over_eight_sag_by_2_65():
	var leash := strung(Vector3.ZERO, Vector3(8, 0, 0), 10.0, CATENARY)
	await ticks(2)
	within(-lowest(leash), 2.65, 0.02)
	within(drawn_length(leash), 10.0, 0.005)


func test_a_taut_rope_of_any_shape_sags_under_two_centimetres():
	for shape in 3:
		var at := lane()
		var body := ball(at + Vector3(8, 0, 0), 1.0, false)
		body.constant_force = Vector3(5, 0, 0)
		var leash := cable(anchor(at), body, 8.0, {style = styled({shape = shape})})
		await ticks(10)
		check(leash.is_taut())
		above(lowest(leash), -0.02)


func test_a_rod_stays_straight():
	var leash := strung(Vector3.ZERO, Vector3(2, 0, 0), 3.0, CATENARY)
	leash.mode = Leash.MODE_ROD
	near(lowest(leash), 0.0, 1e-6)


func test_vertical_and_coincident_ends_hang_in_a_narrow_loop():
	for drop in [0.0, 2.0]:
		var leash := strung(Vector3.ZERO, Vector3.DOWN * drop, 6.0, CATENARY)
		within(lowest(leash), -(6.0 + drop) / 2.0, 0.02)
		var breadth := box_round(leash.get_rope_points()).size.x
		check(breadth > 4.0 * RADIUS and breadth < 0.3, str(breadth))


func test_wind_leans_a_slack_rope():
	var leash := strung(Vector3.ZERO, Vector3(8, 0, 0), 10.0)
	leash.style.wind = Vector3(0, 0, 5)
	near(rad_to_deg(atan2(middle(leash).z, -middle(leash).y)), 17.0, 0.5)


func test_the_rope_runs_through_its_guides():
	for shape in 3:
		var leash := strung(Vector3.ZERO, Vector3(6, 0, 0), 9.0, {shape = shape})
		leash.guides = [anchor(Vector3(2, 1, 0)), null, anchor(Vector3(4, 1, 1))]
		await ticks(3)
		for corner in leash.get_path_points():
			near(leash.sample_transform(leash.get_closest_ratio(corner)).origin, corner, 1e-4)


func test_samples_are_in_world_space_and_face_along_the_rope():
	var leash := strung(Vector3(1, 2, 3), Vector3(5, 2, 3), 4.0)
	leash.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(9, 9, 9))
	var sample := leash.sample_transform(0.25)
	near(sample.origin, Vector3(2, 2, 3), 1e-5)
	near(-sample.basis.z, Vector3.RIGHT, 1e-5)
	near(sample.basis.y, Vector3.UP, 1e-5)
	near(leash.get_closest_ratio(Vector3(4, 7, 0)), 0.75, 1e-5)


func test_a_leash_with_no_ends_has_no_points():
	var leash := Leash.new()
	equal(leash.get_rope_points().size(), 0)
	add_child(leash)
	var mesh := leash.get_mesh()
	await frames(2)
	equal(mesh.get_surface_count(), 0)
	check(leash.sample_transform(0.5).is_finite())
	equal(leash.get_closest_ratio(Vector3.ONE), 0.0)
