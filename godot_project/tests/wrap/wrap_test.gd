extends RopeTest
## Builds the scenes of the wrapping tests. Obstacles are on layer 1, and ends on layer 2.

const END_LAYER := 2
const PILLAR_KINDS: Array[String] = [
	"box", "cylinder", "capsule", "convex", "trimesh", "csg", "grid_map"
]


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func cylinder(radius: float, height: float) -> CylinderShape3D:
	var shape := CylinderShape3D.new()
	shape.radius = radius
	shape.height = height
	return shape


func solid(shape: Shape3D, at := Vector3.ZERO) -> StaticBody3D:
	return place(add_shape(StaticBody3D.new(), shape), at)


## A floor for dogs, whose middles are then at y = 0.
func lawn() -> void:
	ground().position.y -= 0.9


func dog_at(at: Vector3) -> Walker:
	var dog := walker(at)
	dog.collision_layer = END_LAYER
	return dog


func head_for(dog: Walker, goal: Vector3, speed: float) -> void:
	var way := (goal - dog.position) * Vector3(1, 0, 1)
	dog.wish = (way / tick_time()).limit_length(speed)


## An upright pillar, 1 m across and 6 m high.
func pillar(kind: String, at := Vector3.ZERO) -> Node3D:
	var mesh := CylinderMesh.new()
	mesh.height = 6.0
	mesh.radial_segments = 16
	var shape: Shape3D
	match kind:
		"box":
			shape = box(Vector3(1, 6, 1))
		"cylinder":
			shape = cylinder(0.5, 6.0)
		"capsule":
			shape = CapsuleShape3D.new()
			shape.height = 6.0
		"convex":
			shape = mesh.create_convex_shape(false)
		"trimesh":
			shape = mesh.create_trimesh_shape()
		"csg":
			var csg := CSGCylinder3D.new()
			csg.height = 6.0
			csg.sides = 16
			csg.use_collision = true
			return place(csg, at)
		"grid_map":
			return _stacked_cells(at)
	return solid(shape, at)


func wrapping(a: Node3D, b: Node3D, length: float, obstruction := Leash.OBSTRUCTION_WRAP) -> Leash:
	return cable(a, b, length, {obstruction = obstruction})


func bends(leash: Leash) -> int:
	return leash.get_path_points().size() - 2 - leash.guides.size()


## Whether the engine's own rays find a span of the path blocked, from either side.
func is_pierced(leash: Leash) -> bool:
	var points := leash.get_path_points()
	var space := get_world_3d().direct_space_state
	for index in points.size() - 1:
		for ends in [[index, index + 1], [index + 1, index]]:
			var ray := PhysicsRayQueryParameters3D.create(points[ends[0]], points[ends[1]], 1)
			if space.intersect_ray(ray):
				return true
	return false


## Moves a node in a straight line, over `count` ticks.
func glide(node: Node3D, goal: Vector3, count: int) -> void:
	var start := node.position
	for tick in count:
		node.position = start.lerp(goal, (tick + 1.0) / count)
		await ticks(1)


func on_circle(radius: float, angle: float) -> Vector3:
	return Vector3(cos(angle), 0, sin(angle)) * radius


## Four cells wide and with a seam at y = 0, which is where the tests' ropes run.
func _stacked_cells(at: Vector3) -> GridMap:
	var grid := GridMap.new()
	grid.cell_size = Vector3(0.5, 1, 0.5)
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [box(grid.cell_size), Transform3D.IDENTITY])
	for x in [-1, 0]:
		for z in [-1, 0]:
			for y in range(-3, 3):
				grid.set_cell_item(Vector3i(x, y, z), 0)
	return place(grid, at)
