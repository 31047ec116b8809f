extends DrawingTest

const BOX := AABB(Vector3(-0.5, 0, -2), Vector3(1, 1, 4))

var support: StaticBody3D


func over_a_box() -> Leash:
	ground()
	support = block(BOX.get_center(), BOX.size)
	return simulated(Vector3(-3, 1.2, 0), Vector3(3, 1.2, 0), 10.0)


## The least distance from any place on the rope to the box.
func clearance(leash: Leash) -> float:
	var least := INF
	for step in 501:
		var point := leash.sample_transform(step / 500.0).origin
		least = minf(least, point.distance_to(point.clamp(BOX.position, BOX.end)))
	return least


func check_at_rest(leash: Leash, message := "") -> void:
	within(drawn_length(leash), 10.0, 0.02, message)
	near(lowest(leash), RADIUS, 0.002, message)
	near(clearance(leash), RADIUS, 0.003, message)
	above(middle(leash).y, 1.0, message)


func test_it_lies_on_the_floor_and_over_a_box_at_any_tick_rate_and_time_scale():
	for clock in [[60, 1.0], [30, 1.0], [240, 1.0], [60, 0.25], [60, 4.0]]:
		Engine.time_scale = clock[1]
		await use_tick_rate(clock[0])
		var leash := over_a_box()
		await seconds(4.0)
		check_at_rest(leash, "%d Hz at %.2f" % clock)
		await clear()


func test_it_lies_on_csg_made_in_the_same_frame():
	for box: AABB in [BOX, AABB(Vector3(-9, -1, -9), Vector3(18, 1, 18))]:
		var solid := CSGBox3D.new()
		solid.size = box.size
		solid.use_collision = true
		place(solid, box.get_center())
	var leash := simulated(Vector3(-3, 1.2, 0), Vector3(3, 1.2, 0), 10.0)
	await seconds(4.0)
	check_at_rest(leash)


func test_it_lies_only_on_its_collision_mask():
	var leash := over_a_box()
	support.collision_layer = 2
	await seconds(3.0)
	near(middle(leash).y, RADIUS, 0.002)
	leash.collision_mask = 0
	await seconds(6.0)
	below(lowest(leash), -2.0)


func test_it_sleeps_and_wakes_when_an_end_or_its_support_moves():
	Leash.set_drawing_forced(true)
	var leash := over_a_box()
	await seconds(8.0)
	var resting := leash.get_rope_points()
	equal(await mesh_work(30), Vector2i.ZERO)
	equal(leash.get_rope_points(), resting)

	leash.node_b.position.y += 0.3
	await seconds(0.5)
	above(leash.get_rope_points()[-3].distance_to(resting[-3]), 0.02)
	await seconds(7.0)
	equal(await mesh_work(10), Vector2i.ZERO)

	await each_tick(0.5, func(): support.position.y += 0.02)
	above(middle(leash).y, 1.6, "it is lifted, not left inside")
	await seconds(8.0)
	support.free()
	await seconds(1.5)
	near(middle(leash).y, RADIUS, 0.002)


func test_it_straightens_onto_the_path_when_taut():
	var leash := over_a_box()
	await seconds(2.0)
	await each_tick(2.0, func(): leash.node_b.position.x += 2.01 * tick_time())
	for point in leash.get_rope_points():
		near(Vector2(point.y, point.z), Vector2(1.2, 0), 1e-4)


func test_it_takes_wind_even_when_asleep():
	var leash := simulated(Vector3.ZERO, Vector3(8, 0, 0), 10.0)
	await seconds(4.0)
	near(middle(leash).z, 0.0, 0.01)
	leash.style.wind = Vector3(0, 0, 5)
	await seconds(4.0)
	var leans := []
	await each_tick(5.0, func(): leans.append(rad_to_deg(atan2(middle(leash).z, -middle(leash).y))))
	check(leans.min() > 5.0 and leans.min() < 16.0 and leans.max() > 18.0 and leans.max() < 30.0)


func test_an_unset_end_dangles():
	var leash := simulated(Vector3(0, 5, 0), Vector3(2, 5, 0), 3.0)
	await ticks(2)
	leash.node_b = null
	await seconds(10.0)
	near(leash.get_rope_points()[0], Vector3(0, 5, 0), 1e-5)
	near(leash.get_rope_points()[-1], Vector3(0, 2, 0), 0.03)


func test_it_never_changes_the_forces():
	var loads := []
	for shape in [LeashStyle.SHAPE_SAG, LeashStyle.SHAPE_SIMULATED]:
		loads.append(ball(Vector3(2, 0, 0)))
		rope(anchor(), loads[-1], 3.0, {style = styled({shape = shape})})
	await seconds(2.0)
	equal(loads[0].position, loads[1].position)


func test_paying_out_far_from_the_origin_does_not_whip():
	var leash := simulated(Vector3(1000, 0, 0), Vector3(1001.5, 0, 0), 2.0)
	await seconds(0.5)
	leash.reel_to(20.0, 4.0)
	var fastest := 0.0
	for _tick in 360:
		var before := leash.get_rope_points()
		await ticks(1)
		var after := leash.get_rope_points()
		for index in before.size():
			fastest = maxf(fastest, before[index].distance_to(after[index]) / tick_time())
	below(fastest, 4.0, "no point outruns the winch")
	within(drawn_length(leash), 20.0, 0.02)


func test_reset_after_a_teleport_leaves_it_hanging_still():
	var leash := simulated(Vector3.ZERO, Vector3(8, 0, 0), 10.0)
	await seconds(1.0)
	leash.node_a.position.z = 3.0
	leash.node_b.position.z = 3.0
	leash.reset()
	await seconds(0.3)
	near(middle(leash), Vector3(4, -2.65, 3), 0.05)


func test_it_winds_round_a_pillar_with_its_leash():
	ground()
	var pillar := CylinderShape3D.new()
	pillar.radius = 0.4
	pillar.height = 4.0
	place(add_shape(StaticBody3D.new(), pillar), Vector3.ZERO)
	var leash := simulated(Vector3(-3, 0.6, 0), Vector3(-1, 1, 1), 10.0, {segments = 32})
	leash.obstruction = Leash.OBSTRUCTION_WRAP
	var hand := leash.node_b
	await each_tick(3.0, func(): hand.position = hand.position.rotated(Vector3.UP, 0.05))
	for length in [10.0, leash.get_span()]:
		leash.max_length = length
		await ticks(2)
		var points := Array(leash.get_rope_points()).map(func(at): return Vector2(at.z, at.x))
		var turned := 0.0
		for index in points.size() - 1:
			turned += points[index].angle_to(points[index + 1])
			above(points[index].length(), 0.4 + RADIUS / 2.0)
		near(turned, PI / 4.0 + 9.0, 0.01)
