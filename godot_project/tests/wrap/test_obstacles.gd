extends "res://tests/wrap/wrap_test.gd"
## Obstacles that move, give way, change and go.

const A := Vector3(-3, 0, 0)
const B := Vector3(3, 0, 0)


## Brings both ends past whatever is at the origin, so that the rope is bent round its -Z side.
func _hooked() -> Leash:
	var leash := wrapping(anchor(A + Vector3.FORWARD * 2), anchor(B + Vector3.FORWARD * 2), 30.0)
	await ticks(3)
	glide(leash.node_a, A + Vector3.BACK * 2, 10)
	await glide(leash.node_b, B + Vector3.BACK * 2, 10)
	above(bends(leash), 0)
	return leash


func test_a_moving_pole_catches_the_rope_and_hauls_its_load() -> void:
	var pole := place(add_shape(AnimatableBody3D.new(), cylinder(0.02, 4.0)), Vector3(0, 0, -1))
	LeashAttachable.get_or_add(pole).response = Leash.RESPONSE_ANCHOR
	var cargo := ball(B, 10.0, false)
	cargo.linear_damp = 20.0
	var leash := wrapping(anchor(A), cargo, 6.0)
	await glide(pole, Vector3(0, 0, 3), 120)
	near(pole.position, Vector3(0, 0, 3), 0.001)
	near(leash.get_path_points()[1], pole.position, 0.03)
	near(cargo.position.distance_to(pole.position), 6.0 - sqrt(18.0), 0.06)


func test_bends_ride_on_every_kind_of_collider() -> void:
	for kind in PILLAR_KINDS:
		var post := pillar(kind)
		var leash := await _hooked()
		await glide(post, Vector3(0, 0, -4), 20)
		await ticks(1)
		var deepest: float = Array(leash.get_path_points()).map(func(point): return point.z).min()
		near(deepest, -4.5, 0.01, kind)
		check(not is_pierced(leash), kind)
		leash.free()
		post.free()


func test_a_rope_pushes_a_dynamic_obstacle() -> void:
	# A log rests in the middle of a slack rope, whose halves each rise at 3 in 5.
	var timber := ball(Vector3(0, 0.5, 0), 20.0)
	timber.get_child(0).shape = box(Vector3(0.02, 0.02, 2))
	timber.collision_layer = 1
	timber.lock_rotation = true
	timber.linear_damp = 3.0
	var leash := wrapping(anchor(Vector3(-4, 0, 0)), anchor(Vector3(4, 0, 0)), 10.0)
	await seconds(4.0)
	near(timber.position, Vector3(0, -3, 0), 0.03)
	within(leash.get_tension(), 20.0 * G / (2.0 * 0.6), 0.02)


func test_a_rope_drags_a_kinematic_obstacle_and_gives_back_its_setting() -> void:
	var cart := animatable(Vector3.ZERO)
	var leash := wrapping(anchor(Vector3(-4.25, 0, -1)), anchor(Vector3(4.25, 0, -1)), 10.5)
	glide(leash.node_a, Vector3(-4.25, 0, 5), 40)
	await glide(leash.node_b, Vector3(4.25, 0, 5), 40)
	await ticks(2)
	# Each side is 5 m long and 4 m across, so the cart's far face is 3 m behind the ends.
	near(cart.position, Vector3(0, 0, 2.25), 0.01)
	leash.dispose()
	await ticks(3)
	check(cart.sync_to_physics)


func test_bends_go_with_their_obstacle() -> void:
	var removals := {
		"box": func(post): post.free(),
		"convex": func(post): post.queue_free(),
		"trimesh": func(post): remove_child(post),
		"cylinder": func(post): post.get_child(0).disabled = true,
		"capsule": func(post): post.collision_layer = 4,
		"csg": func(post): post.use_collision = false,
		"grid_map": func(post): post.clear(),
	}
	for kind in removals:
		var post := pillar(kind)
		var leash := await _hooked()
		var left := record(leash.unwrapped)
		removals[kind].call(post)
		await ticks(3)
		equal(bends(leash), 0, kind)
		equal(left, [post if is_instance_valid(post) else null], kind)
		leash.free()
		if is_instance_valid(post):
			post.free()


func test_a_sleeping_load_falls_when_its_beam_is_freed() -> void:
	var beam := solid(box(Vector3(0.2, 0.2, 4)), Vector3(0, -0.2, 0))
	var cargo := ball(Vector3(1, 0, 0), 10.0)
	cargo.linear_damp = 5.0
	wrapping(anchor(A), cargo, 5.0)
	await seconds(8.0)
	check(cargo.sleeping)
	beam.free()
	await seconds(1.0)
	below(cargo.position.y, -3.0)


func test_bends_follow_a_shape_that_changes() -> void:
	var changes := {
		"cylinder": func(post): post.get_child(0).shape.radius = 0.25,
		"box": func(post): post.scale = Vector3.ONE / 2,
		"csg": func(post): post.radius = 0.25,
	}
	for kind in changes:
		var post := pillar(kind)
		var leash := await _hooked()
		changes[kind].call(post)
		await ticks(6)
		var deepest: float = Array(leash.get_path_points()).map(func(point): return point.z).min()
		near(deepest, -0.25, 0.01, kind)
		leash.free()
		post.free()


func test_the_mask_chooses_the_obstacles() -> void:
	pillar("box").collision_layer = 5
	var leash := await _hooked()
	leash.collision_mask = 4
	await ticks(2)
	equal(bends(leash), 2)
	leash.collision_mask = 8
	await ticks(2)
	equal(bends(leash), 0)


func test_turning_wrapping_off_lets_go() -> void:
	var post := pillar("box")
	var leash := await _hooked()
	var left := record(leash.unwrapped)
	leash.obstruction = Leash.OBSTRUCTION_IGNORE
	await ticks(2)
	equal(bends(leash), 0)
	equal(left, [post])


func test_bends_outlast_a_change_of_settings_but_not_of_an_end() -> void:
	pillar("box")
	var leash := await _hooked()
	leash.enabled = false
	leash.node_b.reparent(leash.node_a)
	await ticks(3)
	leash.enabled = true
	await ticks(1)
	equal(bends(leash), 2)
	leash.node_b = anchor(Vector3(3, 0, 3))
	await ticks(1)
	equal(bends(leash), 0)


func test_the_drawn_rope_lies_on_what_it_wraps() -> void:
	pillar("box")
	var leash := await _hooked()
	leash.max_length = leash.get_span()
	await ticks(2)
	var deepest: float = Array(leash.get_rope_points()).map(func(point): return point.z).min()
	near(deepest, -0.5 - 0.02, 0.003)


func test_a_handler_may_free_the_obstacle_and_the_leash() -> void:
	pillar("box")
	var end := anchor(Vector3(3, 0, -3))
	var leash := wrapping(anchor(A), end, 30.0)
	leash.wrapped.connect(func(collider, _at): collider.free())
	leash.unwrapped.connect(func(_collider): leash.dispose())
	await glide(end, Vector3(3, 0, 3), 20)
	check(not is_instance_valid(leash))


func test_a_rope_lies_over_a_ridge_of_terrain() -> void:
	var terrain := HeightMapShape3D.new()
	terrain.map_width = 21
	terrain.map_depth = 21
	var heights := PackedFloat32Array()
	for index in 21 * 21:
		heights.append(-absf(index % 21 - 10.0))
	terrain.map_data = heights
	solid(terrain)
	var leash := wrapping(anchor(Vector3(-4, 1, -3)), anchor(Vector3(4, 1, 3)), 30.0)
	glide(leash.node_a, Vector3(-4, -3, -3), 10)
	await glide(leash.node_b, Vector3(4, -3, 3), 10)
	near(leash.get_span(), Vector2(10, 6).length(), 0.01)
	check(not is_pierced(leash))


func test_a_body_made_on_the_server_is_wrapped() -> void:
	var shape := box(Vector3(1, 6, 1))
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape.get_rid())
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	var leash := await _hooked()
	PhysicsServer3D.free_rid(body)
	await ticks(2)
	equal(bends(leash), 0)
