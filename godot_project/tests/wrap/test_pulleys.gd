extends "res://tests/wrap/wrap_test.gd"
## Load through guides and over beams, against Atwood's machine and the block and tackle.


func _guided(a: Node3D, b: Node3D, length: float, guides: Array[Node3D]) -> Leash:
	var leash := wrapping(a, b, length, Leash.OBSTRUCTION_IGNORE)
	leash.guides = guides
	return leash


## a = g (30 - 10) / (30 + 10), and T = 2 g · 30 · 10 / (30 + 10).
func _assert_atwood(leash: Leash) -> void:
	var heavy: RigidBody3D = leash.node_a
	await seconds(0.25)
	var before := heavy.linear_velocity.y
	for tick in 30:
		await ticks(1)
		within(leash.get_tension(), 147.0, 0.02)
	within((before - heavy.linear_velocity.y) / 0.5, 4.9, 0.02)
	within(leash.node_b.linear_velocity.y, -heavy.linear_velocity.y, 0.02)


func test_unequal_weights_over_fixed_guides() -> void:
	var guides: Array[Node3D] = [anchor(Vector3.LEFT), anchor(Vector3.RIGHT)]
	var heavy := ball(Vector3(-1, -4, 0), 30.0)
	await _assert_atwood(_guided(heavy, ball(Vector3(1, -4, 0), 10.0), 10.0, guides))


func test_unequal_weights_over_a_beam() -> void:
	for shape in [box(Vector3(1, 4, 1)), cylinder(0.5, 4.0)]:
		var beam := solid(shape)
		beam.rotation.x = PI / 2
		var heavy := ball(Vector3(-1, 1, 0), 30.0)
		var light := ball(Vector3(1, 1, 0), 10.0)
		var leash := wrapping(heavy, light, 30.0)
		heavy.freeze = true
		light.freeze = true
		for spot in [Vector3(1, 1, 0), Vector3(1, -4, 0), Vector3(0.502, -4, 0)]:
			glide(heavy, spot * Vector3(-1, 1, 1), 5)
			await glide(light, spot, 5)
		await ticks(2)
		leash.max_length = leash.get_span()
		heavy.freeze = false
		light.freeze = false
		await _assert_atwood(leash)
		for node in [leash, beam, heavy, light]:
			node.free()


func test_a_two_to_one_tackle_balances_twice_the_weight() -> void:
	var sheave := ball(Vector3(0, -4, 0), 20.0)
	var counterweight := ball(Vector3(2, -4, 0), 10.0)
	var guides: Array[Node3D] = [sheave, anchor(Vector3.ZERO), anchor(Vector3(2, 0, 0))]
	var leash := _guided(anchor(Vector3.ZERO), counterweight, 14.0, guides)
	await seconds(3.0)
	near(sheave.position, Vector3(0, -4, 0), 0.01)
	near(counterweight.position, Vector3(2, -4, 0), 0.01)
	within(leash.get_tension(), 10.0 * G, 0.02)
	counterweight.linear_velocity = Vector3.DOWN
	await seconds(0.5)
	within(sheave.linear_velocity.y, -counterweight.linear_velocity.y / 2.0, 0.02)
	above(sheave.linear_velocity.y, 0.1)


## The rider stays on the ellipse whose foci are the ends, and turns its fall into speed.
func _assert_zip_line(rider: Node3D, speed: Callable) -> void:
	var top := anchor(Vector3.ZERO)
	var bottom := anchor(Vector3(30, -8, 0))
	var start := rider.position
	var length := start.length() + start.distance_to(bottom.position)
	_guided(top, bottom, length, [rider])
	for tick in 180:
		await ticks(1)
		var span := rider.position.length() + rider.position.distance_to(bottom.position)
		if not below(span, length + 0.01):
			return
	above(rider.position.x, 15.0)
	within(speed.call(), sqrt(2.0 * G * (start.y - rider.position.y)), 0.03)


func test_a_guide_on_a_rigid_body_is_a_zip_line() -> void:
	var rider := ball(Vector3(2, -1.2, 0), 70.0)
	await _assert_zip_line(rider, func(): return rider.linear_velocity.length())


func test_a_guide_on_a_character_is_a_zip_line() -> void:
	var rider := dog_at(Vector3(2, -1.2, 0))
	await _assert_zip_line(rider, func(): return rider.velocity.length())


func test_a_rope_wraps_between_its_guides() -> void:
	pillar("box")
	var guides: Array[Node3D] = [anchor(Vector3(-3.5, 0, -2)), null, anchor(Vector3(3.5, 0, -2))]
	var leash := wrapping(anchor(Vector3(-3.5, 5, 3.5)), anchor(Vector3(3.5, 5, 3.5)), 50.0)
	leash.guides = guides
	glide(guides[0], Vector3(-3.5, 0, 3.5), 10)
	await glide(guides[2], Vector3(3.5, 0, 3.5), 10)
	equal(leash.get_path_points().size(), 6)
	near(leash.get_span(), 5.0 + 5.0 + 1.0 + 5.0 + 5.0, 0.01)
