extends "res://tests/wrap/wrap_test.gd"
## How shapes are read, and how long their copies are good for.


## A wall along Z, `height` high, of 24,000 triangles in no useful order.
func ridge(height: float) -> PackedVector3Array:
	var quads := []
	for x in range(-30, 30):
		for z in range(-100, 100):
			quads.append(Vector2(x, z))
	seed(6)
	quads.shuffle()
	var faces := PackedVector3Array()
	for quad: Vector2 in quads:
		for corner in [[0, 0], [1, 0], [0, 1], [1, 0], [1, 1], [0, 1]]:
			var x: float = quad.x + corner[0]
			faces.append(Vector3(x, height if x == 0.0 else -5.0, quad.y + corner[1]))
	return faces


## The span of a new rope whose ends come down on either side of X = 0, to 3 m from it.
func span_over_the_middle(z := 0.5) -> float:
	var leash := wrapping(anchor(Vector3(-3, 9, z)), anchor(Vector3(3, 9, z)), 99.0)
	await ticks(2)
	glide(leash.node_a, Vector3(-3, 0, z), 20)
	await glide(leash.node_b, Vector3(3, 0, z), 20)
	var span := leash.get_span()
	leash.free()
	await ticks(3)
	return span


func test_a_big_mesh_that_changes_between_ropes_is_read_again():
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(ridge(4.0))
	var body := solid(shape)
	for z in [0.5, -70.3, 91.0]:
		near(await span_over_the_middle(z), 10.0, 0.01)
	shape.set_faces(ridge(1.25))
	near(await span_over_the_middle(), 6.5, 0.01)

	var gone: WeakRef = weakref(shape)
	shape = null
	body.free()
	equal(gone.get_ref(), null, "the copy does not keep the shape")


func test_a_big_csg_tree_that_changes_between_ropes_is_read_again():
	var dome := CSGSphere3D.new()
	dome.radial_segments = 64
	dome.rings = 32
	dome.use_collision = true
	place(dome, Vector3.ZERO)
	for radius in [1.0, 2.0]:
		dome.radius = radius
		var tangents_and_arc: float = (
			2.0 * sqrt(9.0 - radius * radius) + 2.0 * radius * asin(radius / 3.0)
		)
		near(await span_over_the_middle(0.0), tangents_and_arc, 0.02)


func test_every_kind_of_shape_is_read_from_the_server_as_from_its_resource():
	var mesh := BoxMesh.new()
	mesh.size = Vector3(2, 4, 4)
	var terrain := HeightMapShape3D.new()
	terrain.map_width = 5
	terrain.map_depth = 5
	terrain.map_data = range(25).map(func(index): return 2.0 if index % 5 == 2 else -2.0)
	var capsule := CapsuleShape3D.new()
	capsule.height = 4.0
	var shapes := [box(mesh.size), cylinder(1.0, 4.0), SphereShape3D.new(), capsule, terrain]
	for shape: Shape3D in shapes + [mesh.create_convex_shape(), mesh.create_trimesh_shape()]:
		var node := solid(shape)
		var expected := await span_over_the_middle(0.0)
		above(expected, 6.05, shape.get_class())
		node.free()
		var body := PhysicsServer3D.body_create()
		PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
		PhysicsServer3D.body_add_shape(body, shape.get_rid())
		PhysicsServer3D.body_set_space(body, get_world_3d().space)
		near(await span_over_the_middle(0.0), expected, 0.001, shape.get_class())
		PhysicsServer3D.free_rid(body)


func test_a_rope_lies_on_a_world_boundary_where_the_engine_has_it():
	for distance in [-1.0, 1.0]:
		var shape := WorldBoundaryShape3D.new()
		shape.plane = Plane(Vector3.UP, distance)
		solid(shape)
		await ticks(2)
		var ray := PhysicsRayQueryParameters3D.create(Vector3(0, 5, 0), Vector3(0, -5, 0))
		var floor_y: float = get_world_3d().direct_space_state.intersect_ray(ray).position.y
		var style := LeashStyle.new()
		style.shape = LeashStyle.SHAPE_SIMULATED
		var ends := [-1, 1].map(func(x): return anchor(Vector3(x, floor_y + 1.0, 0)))
		var leash := rope(ends[0], ends[1], 6.0, {style = style})
		await seconds(3.0)
		var lowest: float = Array(leash.get_rope_points()).map(func(point): return point.y).min()
		near(lowest, floor_y + style.width / 2.0, 0.02)
		await clear()
