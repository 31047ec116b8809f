extends RefCounted
## The contenders. Each puts its kind of rope on a stage's pairs.

const Stages := preload("res://bench/stages.gd")
const ScriptLeash := preload("res://bench/script_leash.gd")

const LINKS := 18


class Case:
	var name: String
	var stage: Callable
	var ropes: Callable
	var count := 1000
	var drawn := false
	var warm_up := 20
	## How many leashes must be awake for the case to mean what it says; -1 for any number.
	var awake := -1


## `vertices` holds the size of a rope's mesh for each of LeashStyle's shapes.
static func all(vertices: Array[int]) -> Array[Case]:
	var batched := LeashStyle.new()
	batched.batched = true
	var simulated := LeashStyle.new()
	simulated.shape = LeashStyle.SHAPE_SIMULATED
	var lying := {style = simulated, max_length = Stages.SLACK_LENGTH}
	lying.merge({response_a = Leash.RESPONSE_ANCHOR, response_b = Leash.RESPONSE_ANCHOR})
	var off_centre := {
		offset_a = Vector3(0.3, 0, 0), offset_b = Vector3(-0.3, 0, 0), max_length = 1.4
	}
	var taut := {awake = 1000}
	var drawn := {awake = 1000, drawn = true}
	return [
		case("floor", Stages.orbiting, _floor.bind("pull")),
		case("ray", Stages.orbiting, _floor.bind("ray")),
		case("calls alone", Stages.orbiting, _floor.bind("calls")),
		case("calls alone, drawn", Stages.orbiting, _drawing_calls.bind(vertices[0])),
		case("taut", Stages.orbiting, leashes.bind({}), taut),
		case("taut, inextensible", Stages.orbiting, leashes.bind({inextensible = true}), taut),
		case("taut, off centre", Stages.orbiting, leashes.bind(off_centre), taut),
		case(
			"taut, wrapping",
			Stages.orbiting,
			leashes.bind({obstruction = Leash.OBSTRUCTION_WRAP}),
			taut
		),
		case("taut, drawn", Stages.orbiting, leashes.bind({}), drawn),
		case("taut, drawn in a batch", Stages.orbiting, leashes.bind({style = batched}), drawn),
		case("slack, drawn", Stages.orbiting, leashes.bind({max_length = 8.0}), drawn),
		case("taut, 10000", Stages.orbiting, leashes.bind({}), {count = 10000, awake = 10000}),
		case("resting", Stages.hanging, _loaded_leashes, {awake = 0, warm_up = 150}),
		case(
			"resting, drawn",
			Stages.hanging,
			_loaded_leashes,
			{awake = 0, warm_up = 150, drawn = true}
		),
		case("simulated", Stages.dragging, leashes.bind(lying), {drawn = true, warm_up = 60}),
		case("node and mesh", Stages.orbiting, _meshes.bind(vertices[LeashStyle.SHAPE_SAG])),
		case("node and mesh, simulated", Stages.orbiting, _meshes.bind(vertices[simulated.shape])),
		case("GDScript", Stages.orbiting, _script_leashes),
		case("pin chain", Stages.orbiting, _chains.bind(false), {count = 100}),
		case(
			"pin chain, colliding", Stages.dragging, _chains.bind(true), {count = 100, warm_up = 60}
		),
	]


static func case(name: String, stage: Callable, ropes: Callable, settings: Dictionary = {}) -> Case:
	return with(Case.new(), settings.merged({name = name, stage = stage, ropes = ropes}))


static func with(object: Object, settings: Dictionary) -> Object:
	for property: String in settings:
		object.set(property, settings[property])
	return object


static func leashes(scene: Node3D, pairs: Array[Array], settings: Dictionary) -> void:
	for pair in pairs:
		var leash := Leash.between(pair[0], pair[1], Stages.LENGTH)
		scene.add_child(with(leash, settings) as Leash)


static func _loaded_leashes(scene: Node3D, pairs: Array[Array]) -> void:
	for pair in pairs:
		pair[1].gravity_scale = 1.0
	leashes(scene, pairs, {})


static func _floor(scene: Node3D, pairs: Array[Array], job: String) -> void:
	var native: Node = ClassDB.instantiate("BenchFloor")
	for pair in pairs:
		native.call("add_pair", pair[0], pair[1])
	scene.add_child(with(native, {length = Stages.LENGTH, job = job}) as Node)


## What the engine keeps for any node with a mesh like a rope's.
static func _meshes(scene: Node3D, pairs: Array[Array], vertices: int) -> void:
	for _pair in pairs:
		var mesh := ImmediateMesh.new()
		mesh.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
		mesh.surface_set_normal(Vector3.UP)
		mesh.surface_set_tangent(Plane.PLANE_YZ)
		mesh.surface_set_color(Color.WHITE)
		mesh.surface_set_uv(Vector2.ZERO)
		mesh.surface_set_uv2(Vector2.ZERO)
		for _vertex in vertices:
			mesh.surface_add_vertex(Vector3.ZERO)
		mesh.surface_end()
		scene.add_child(with(MeshInstance3D.new(), {mesh = mesh}) as Node)


## Only the engine calls of a taut leash that is drawn.
static func _drawing_calls(scene: Node3D, pairs: Array[Array], vertices: int) -> void:
	_floor(scene, pairs, "calls")
	var native := scene.get_child(-1)
	_meshes(scene, pairs, vertices)
	for instance: MeshInstance3D in scene.get_children().slice(-pairs.size()):
		native.call("add_instance", instance.get_instance())


static func _script_leashes(scene: Node3D, pairs: Array[Array]) -> void:
	for pair in pairs:
		scene.add_child(with(ScriptLeash.new(), {a = pair[0], b = pair[1]}) as Node)


## Links that share one shape and one mesh. Colliding ones are slack and meet only the world.
static func _chains(scene: Node3D, pairs: Array[Array], colliding: bool) -> void:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.02
	capsule.height = (Stages.SLACK_LENGTH if colliding else Stages.LENGTH) / LINKS
	var mesh := with(CapsuleMesh.new(), {radius = capsule.radius, height = capsule.height})
	var zigzag := sqrt(maxf(0.0, capsule.height ** 2 - (Stages.LENGTH / LINKS) ** 2))
	for pair in pairs:
		var previous: PhysicsBody3D = pair[0]
		var from: Vector3 = pair[0].global_position
		for index in LINKS:
			var ratio := (index + 1.0) / LINKS
			var to: Vector3 = pair[0].global_position.lerp(pair[1].global_position, ratio)
			to.z += zigzag * (1 - index % 2)
			var link := Stages.add_body(scene, (from + to) / 2.0, capsule, 0.2)
			link.quaternion = Quaternion(Vector3.UP, from.direction_to(to))
			link.collision_mask = int(colliding)
			link.gravity_scale = float(colliding)
			link.can_sleep = false
			link.add_child(with(MeshInstance3D.new(), {mesh = mesh}) as Node)
			pin(scene, previous, link, from)
			previous = link
			from = to
		pin(scene, previous, pair[1], from)


static func pin(scene: Node3D, a: Node, b: Node, at: Vector3) -> void:
	var settings := {position = at, node_a = a.get_path(), node_b = b.get_path()}
	scene.add_child(with(PinJoint3D.new(), settings) as Node)
