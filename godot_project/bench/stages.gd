extends RefCounted
## The bodies that the ropes are put on. Each stage returns its pairs of ends.

const LENGTH := 2.0
const SLACK_LENGTH := 3.0
## Half the hills' width in m. Each square metre is two triangles, which makes 500,000.
const HILLS_REACH := 250


## Moves its children to and fro.
class Shuttle:
	extends Node3D
	var _time := 0.0

	func _physics_process(delta: float) -> void:
		_time += delta
		position = Vector3(0.3 * sin(3.0 * _time), 0.0, 0.5 * sin(2.0 * _time))


## Weightless pairs that circle each other, so that a rope is always taut and always moving.
static func orbiting(scene: Node3D, count: int) -> Array[Array]:
	add_block(scene, Vector3(0, -20, 0), Vector3(1000, 1, 1000))
	var sphere := SphereShape3D.new()
	var pairs: Array[Array] = []
	for index in count:
		var pair: Array[RigidBody3D] = []
		for side: float in [-1.0, 1.0]:
			var body := add_body(
				scene, cell(index) + Vector3(side * LENGTH / 2.0, 0, 0), sphere, 10.0
			)
			body.gravity_scale = 0.0
			body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
			body.linear_velocity = Vector3(0, 0, side)
			pair.append(body)
		pairs.append(pair)
	return pairs


## Loads under anchors, where a default rope would hold them. Until given weight, they sleep there.
static func hanging(scene: Node3D, count: int) -> Array[Array]:
	var sphere := SphereShape3D.new()
	var pairs: Array[Array] = []
	for index in count:
		var anchor := Marker3D.new()
		anchor.position = cell(index) + Vector3(0, LENGTH + 9.8 / 400.0, 0)
		scene.add_child(anchor)
		var load := add_body(scene, cell(index), sphere, 1.0)
		load.gravity_scale = 0.0
		pairs.append([anchor, load])
	return pairs


## Pairs of ends that move to and fro just above a floor, with a box between them.
static func dragging(scene: Node3D, count: int) -> Array[Array]:
	add_block(scene, Vector3(0, -0.5, 0), Vector3(1000, 1, 1000))
	var shuttle := Shuttle.new()
	scene.add_child(shuttle)
	var pairs: Array[Array] = []
	for index in count:
		add_block(scene, cell(index) + Vector3(0, 0.1, 0), Vector3(0.4, 0.2, 2.0))
		var pair: Array[AnimatableBody3D] = []
		for side: float in [-1.0, 1.0]:
			var end := AnimatableBody3D.new()
			end.sync_to_physics = false
			end.position = cell(index) + Vector3(side * LENGTH / 2.0, 0.3, 0)
			shuttle.add_child(end)
			pair.append(end)
		pairs.append(pair)
	return pairs


## The corners of a trimesh of hills 0.4 m high.
static func hills() -> PackedVector3Array:
	var faces := PackedVector3Array()
	for x in range(-HILLS_REACH, HILLS_REACH):
		for z in range(-HILLS_REACH, HILLS_REACH):
			for corner: int in [0, 1, 2, 1, 3, 2]:
				faces.append(on_hills(x + (corner & 1), z + (corner >> 1)))
	return faces


static func on_hills(x: float, z: float) -> Vector3:
	return Vector3(x, 0.4 * sin(x * 0.7) * cos(z * 0.5), z)


static func add_body(scene: Node3D, at: Vector3, shape: Shape3D, mass: float) -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = mass
	body.collision_layer = 0
	body.collision_mask = 0
	add(scene, body, at, shape)
	return body


static func add_block(scene: Node3D, at: Vector3, size: Vector3) -> void:
	var box := BoxShape3D.new()
	box.size = size
	add(scene, StaticBody3D.new(), at, box)


static func add(scene: Node3D, body: PhysicsBody3D, at: Vector3, shape: Shape3D) -> void:
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	body.position = at
	scene.add_child(body)


static func cell(index: int) -> Vector3:
	return Vector3(index % 100 - 50, 0, floorf(index / 100.0)) * 4.0
