extends RefCounted
## Ropes as games use them. Bodies get their weight with their ropes, so that none falls before.

const Cases := preload("res://bench/cases.gd")
const Stages := preload("res://bench/stages.gd")

const CABLE := {inextensible = true, break_force = 0.0}
const KNOT_SPACING := 0.5

static var _hills := PackedVector3Array()


## Godot's template with no input. It is in the air, so its velocity is only ever braked.
class Player:
	extends CharacterBody3D

	var weight := 0.0

	func _physics_process(delta: float) -> void:
		velocity += get_gravity() * delta * weight
		velocity.x = move_toward(velocity.x, 0.0, 5.0)
		velocity.z = move_toward(velocity.z, 0.0, 5.0)
		move_and_slide()


static func all() -> Array[Cases.Case]:
	var few := {count = 200, warm_up = 60}
	var slack := {max_length = Stages.SLACK_LENGTH}
	slack.merge({response_a = Leash.RESPONSE_ANCHOR, response_b = Leash.RESPONSE_ANCHOR})
	var chain := slack.merged({style = load("res://addons/leash/styles/chain_links.tres")})
	var wrapping := {obstruction = Leash.OBSTRUCTION_WRAP, max_length = 20.0}
	return [
		Cases.case("move_and_slide", _players.bind(false), _start_players, few),
		Cases.case("swinging", _players.bind(true), _swings, few),
		Cases.case("joint and cargo", _pallets, _weighed_cables.bind(Stages.LENGTH), few),
		Cases.case("friction and a grip", _belays, _gripped_ropes, few),
		Cases.case("slack, on a floor", Stages.dragging, Cases.leashes.bind(slack), {drawn = true}),
		Cases.case("links", Stages.dragging, Cases.leashes.bind(chain), {drawn = true}),
		Cases.case("wrapping, on hills", _over_hills, Cases.leashes.bind(wrapping), few),
		Cases.case("net, 10 by 10", _net, _weighed_cables.bind(0.55), {count = 10, warm_up = 240}),
		Cases.case("net, 20 by 20", _net, _weighed_cables.bind(0.55), {count = 20, warm_up = 240}),
	]


static func _marker(parent: Node3D, at: Vector3) -> Marker3D:
	var marker := Marker3D.new()
	marker.position = at
	parent.add_child(marker)
	return marker


static func _shuttle(scene: Node3D) -> Node3D:
	var shuttle := Stages.Shuttle.new()
	scene.add_child(shuttle)
	return shuttle


static func _weightless(scene: Node3D, at: Vector3, shape: Shape3D, mass: float) -> RigidBody3D:
	var settings := {gravity_scale = 0.0, can_sleep = false}
	return Cases.with(Stages.add_body(scene, at, shape, mass), settings)


static func _weighed_cables(scene: Node3D, pairs: Array[Array], length: float) -> void:
	scene.propagate_call("set_gravity_scale", [1.0])
	Cases.leashes(scene, pairs, CABLE.merged({max_length = length}))


## Each is 45° out from under its anchor, over a floor that it does not reach.
static func _players(scene: Node3D, count: int, are_running: bool) -> Array[Array]:
	Stages.add_block(scene, Vector3(0, -3, 0), Vector3(1000, 1, 1000))
	var capsule := CapsuleShape3D.new()
	var pairs: Array[Array] = []
	for index in count:
		var player := Player.new()
		Stages.add(scene, player, Stages.cell(index), capsule)
		player.set_physics_process(are_running)
		var up := Vector3(1, 1, 0).normalized() * Stages.LENGTH
		pairs.append([_marker(scene, player.position + up), player])
	return pairs


static func _start_players(_scene: Node3D, pairs: Array[Array]) -> void:
	for pair in pairs:
		pair[1].set_physics_process(true)


static func _swings(scene: Node3D, pairs: Array[Array]) -> void:
	for pair in pairs:
		pair[1].weight = 1.0
	Cases.leashes(scene, pairs, CABLE)


## A 1 kg hook with a tray pinned under it, and a loose box on that.
static func _pallets(scene: Node3D, count: int) -> Array[Array]:
	var shuttle := _shuttle(scene)
	var tray_shape: Shape3D = Cases.with(BoxShape3D.new(), {size = Vector3(1.5, 0.2, 1.5)})
	var box_shape: Shape3D = Cases.with(BoxShape3D.new(), {size = Vector3(0.6, 0.3, 0.6)})
	var pairs: Array[Array] = []
	for index in count:
		var at := Stages.cell(index)
		var hook := _weightless(scene, at, box_shape, 1.0)
		var tray := _weightless(scene, at + Vector3.DOWN * 1.5, tray_shape, 20.0)
		for body: RigidBody3D in [
			tray, _weightless(scene, at + Vector3.DOWN * 1.25, box_shape, 50.0)
		]:
			Cases.with(body, {collision_layer = 1, collision_mask = 1})
		Cases.pin(scene, hook, tray, at)
		pairs.append([_marker(shuttle, at + Vector3.UP * Stages.LENGTH), hook])
	return pairs


## An anchor, a load, a ring between them and a second load that will grip the rope.
static func _belays(scene: Node3D, count: int) -> Array[Array]:
	var shuttle := _shuttle(scene)
	var sphere := SphereShape3D.new()
	var pairs: Array[Array] = []
	for index in count:
		var at := Stages.cell(index)
		var ring := _marker(shuttle, at)
		var climber := _weightless(scene, at + Vector3.DOWN, sphere, 10.0)
		var load := _weightless(scene, at + Vector3.DOWN * 2.0, sphere, 10.0)
		pairs.append([_marker(shuttle, at + Vector3.LEFT), load, ring, climber])
	return pairs


static func _gripped_ropes(scene: Node3D, pairs: Array[Array]) -> void:
	scene.propagate_call("set_gravity_scale", [1.0])
	for pair in pairs:
		var leash := Leash.between(pair[0], pair[1], 3.0)
		scene.add_child(
			Cases.with(leash, CABLE.merged({friction = 0.3, guides = [pair[2]]})) as Node
		)
		var grip: Node = ClassDB.instantiate("LeashGrip")
		pair[3].add_child(grip)
		grip.call("grab", leash, 2.0)


## Ends that move in the valleys on either side of a hill.
static func _over_hills(scene: Node3D, count: int) -> Array[Array]:
	if _hills.is_empty():
		_hills = Stages.hills()
	var ground := ConcavePolygonShape3D.new()
	ground.set_faces(_hills)
	Stages.add(scene, StaticBody3D.new(), Vector3.ZERO, ground)
	var shuttle := _shuttle(scene)
	var pairs: Array[Array] = []
	for index in count:
		var top := Vector3((index % 20 + 0.25) * TAU / 0.7, 0.0, floorf(index / 20.0) * TAU / 0.5)
		pairs.append(
			[
				_marker(shuttle, top + Vector3.LEFT * 4.0),
				_marker(shuttle, top + Vector3.RIGHT * 4.0)
			]
		)
	return pairs


## A square of 1 kg knots with 10% slack, hung by corners that move.
static func _net(scene: Node3D, side: int) -> Array[Array]:
	var shuttle := _shuttle(scene)
	var sphere: Shape3D = Cases.with(SphereShape3D.new(), {radius = 0.05})
	var knots: Array[Node3D] = []
	var pairs: Array[Array] = []
	for x in side:
		for z in side:
			var at := Vector3(x, 0, z) * KNOT_SPACING
			var is_corner := x % (side - 1) == 0 and z % (side - 1) == 0
			knots.append(
				_marker(shuttle, at) as Node3D if is_corner else _weightless(scene, at, sphere, 1.0)
			)
			if z > 0:
				pairs.append([knots[-2], knots[-1]])
			if x > 0:
				pairs.append([knots[-1 - side], knots[-1]])
	return pairs
