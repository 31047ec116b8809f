extends HandlingTest
## Cuts, snaps that dangle, and lost ends.


func test_each_piece_keeps_its_guides_and_its_motion():
	var guides := [anchor(Vector3(-1, 0, 0)), anchor(Vector3(1, 0, 0))]
	var bodies := [ball(Vector3(-1, -3, 0), 10.0), ball(Vector3(1, -3, 0), 10.0)]
	var leash := rope(bodies[0], bodies[1], 8.0, {guides = guides, style = LeashStyle.new()})
	await seconds(0.1)
	var line := leash.get_position_at(4.5)
	var other := leash.cut(4.0)
	equal([leash.guides, other.guides], [guides.slice(0, 1), guides.slice(1)])
	equal(
		[other.dangles, leash.dangles, other.style, other.node_b],
		[true, true, leash.style, bodies[1]]
	)
	near(Vector2(leash.stiffness, other.damping), Vector2(800, 60), 1e-6)
	near(other.get_position_at(0.5), line, 0.1, "it is drawn from where it was")
	within(await acceleration(1.0, falling(bodies[1])), G, 0.02)
	equal([leash.guides, other.guides], [[], []], "the tails have run through")


func test_a_cut_near_an_end_only_unties_it():
	var body := ball(Vector3.DOWN * 3.0)
	var leash := rope(anchor(), body, 3.0)
	var pieces := record(leash.split)
	equal(leash.cut(2.98), null)
	equal([pieces, leash.node_b, leash.max_length, leash.dangles], [[], null, 3.0, true])
	check(not LeashAttachable.find_on(body).has_leashes())
	await seconds(0.5)
	near(leash.get_rope_points()[-1], Vector3.DOWN * 3.0, 0.1)


func test_a_piece_that_nothing_holds_falls_and_goes():
	var leash := hanging(anchor(), 8.0)
	await seconds(0.2)
	var reasons := []
	leash.split.connect(func(other): other.disposed.connect(reasons.append))
	var other := leash.cut(3.0)
	equal(reasons, [Leash.REASON_LOOSE])
	await seconds(0.3)
	near(other.get_rope_points()[0].y, -3.0 - 0.5 * G * 0.09, 0.15)
	await seconds(0.5)
	check(not is_instance_valid(other))
	reasons = record(leash.disposed)
	leash.node_a.free()
	await ticks(2)
	equal(reasons, [Leash.REASON_LOOSE])


func test_a_rope_that_dangles_snaps_in_its_most_loaded_span():
	var leash := hanging(anchor(), 8.0, {break_force = 1000.0})
	var bodies := [ball(Vector3.DOWN * 2.0, 60.0), ball(Vector3.DOWN * 6.0, 60.0)]
	var grips := bodies.map(func(body): return grip_on(body, leash))
	var order := []
	leash.broke.connect(func(position, _tension): order.append(position.round()))
	leash.split.connect(func(other): order.append(other.get_grips()))
	leash.disposed.connect(order.append)
	await seconds(0.5)
	equal(order, [Vector3.DOWN, grips])
	near(leash.max_length, 1.0, 1e-3)
	near(grips[1].distance, 5.0, 1e-3)
	near(bodies[0].position.distance_to(bodies[1].position), 4.0, 0.01)


func test_a_hand_keeps_its_piece_and_a_grapple_lets_go():
	var player := walker(Vector3(0, 0.9, 0))
	ground()
	var artifact: LeashArtifact = place(LeashArtifact.new(), Vector3.ZERO, player)
	var grapple: LeashGrapple = place(LeashGrapple.new(), Vector3.ZERO, player)
	var box := crate(Vector3(3, 0.5, 0))
	await ticks(2)
	artifact.use_on(box, box.position)
	var other: Leash = artifact.get_held_leashes()[0].cut(1.0)
	equal(artifact.get_held_leashes(), [other])
	var reasons := record(grapple.released)
	grapple.target_group = ""
	grapple.attach_to(block(Vector3(0, 6, 0)), Vector3(0, 5.5, 0))
	var tether := grapple.get_leash()
	tether.cut(2.0)
	await seconds(0.2)
	equal(
		[reasons, grapple.is_attached(), tether.max_length],
		[[LeashGrapple.RELEASE_CUT], false, 2.0]
	)


func test_a_ray_finds_the_distance_on_a_gripped_rope_and_on_its_tail():
	var leash := hanging(anchor(), 8.0, {inextensible = false})
	var body := ball(Vector3.DOWN * 4.0, 80.0)
	body.linear_damp = 5.0
	grip_on(body, leash, 4.0)
	await seconds(4.0)
	for pair in [[0.5 * body.position.y, 2.0], [body.position.y - 3.0, 7.0]]:
		var hit := Leash.intersect_ray(
			get_world_3d(), Vector3(-2, pair[0], 0), Vector3(2, pair[0], 0)
		)
		near(hit.get("distance", -1.0), pair[1], 0.1)


func test_grips_and_distances_are_saved_in_version_2():
	var top := anchor()
	var body := ball(Vector3(2, -4, 0), 40.0)
	var ring := anchor(Vector3(2, 0, 0))
	var leash := hanging(top, 9.0, {guides = [ring], friction = 0.2, mass_per_length = 0.1})
	var grip := grip_on(body, leash, 6.0)
	for it in [[top, "Top"], [body, "Body"], [grip, "Grip"], [ring, "Ring"]]:
		it[0].name = it[1]
	await seconds(0.5)
	var text := LeashSave.to_json(self)
	equal(JSON.parse_string(text).version, 2)
	var before := [body.position, grip.distance, leash.get_tension_at(1.0)]
	grip.release()
	check(LeashSave.from_json(self, text).ok)
	below(await peak(0.5, func(): return body.position.distance_to(before[0])), 0.005)
	near(grip.distance, before[1], 1e-6)
	equal([grip.leash.friction, grip.leash.mass_per_length, grip.leash.dangles], [0.2, 0.1, true])
	grip.leash.dispose()
	cable(top, body, 8.0)
	equal(JSON.parse_string(LeashSave.to_json(self)).version, 1)


func test_a_piece_that_its_parent_refuses_arrives_later():
	var leash := cable(anchor(), anchor(Vector3(4, 0, 0)), 4.0, {dangles = true})
	var pieces := record(leash.split)
	var sibling := anchor()
	sibling.tree_exiting.connect(leash.snap)
	expect_error("Parent node is busy")
	sibling.free()
	await frames(2)
	equal(pieces[0].get_parent(), self)
	near(leash.max_length + pieces[0].max_length, 4.0, 1e-6)
