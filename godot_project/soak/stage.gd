extends RefCounted
## A game's dice, its level, and the things that can stand in it.

const Wanderer := preload("res://soak/wanderer.gd")
const Workers := preload("res://soak/workers.gd")

## Repeats make a kind more likely.
const KINDS: Array[String] = [
	"rigid",
	"rigid",
	"rigid",
	"character",
	"character",
	"animatable",
	"static",
	"static",
	"csg",
	"marker",
	"room",
	"LeashArtifact",
	"LeashGrapple",
	"LeashGrip",
	"LeashGrip",
]
## Half the width of the place where things appear, and the distance at which they are removed.
const REACH := 4.0
const TOO_FAR := 60.0
## How the engine refuses a change to the tree while `tree_locks` is above 0.
const BUSY_PARENT := "Parent node is busy"

var dice := RandomNumberGenerator.new()
var tree: SceneTree
var level: Node3D
var styles: Array[LeashStyle] = []
var effect := _pack(Node3D.new())
var leash_scene := _pack(Leash.new())
var workers := Workers.new()
## The client, while one has joined.
var guest: SubViewport
## Instance ids: nodes outside the tree, and those whose signals are being handled.
var shelved: Array[int] = []
var emitters: Array[int] = []
## Above 0 while the engine is adding or removing nodes, when it lets no script do the same.
var tree_locks := 0

var _made := 0


func _init(game_seed: int) -> void:
	dice.seed = hash(game_seed)
	for shape: int in [LeashStyle.SHAPE_SAG, LeashStyle.SHAPE_CATENARY, LeashStyle.SHAPE_SIMULATED]:
		styles.append(LeashStyle.new())
		styles[-1].shape = shape
		styles[-1].snap_effect = effect if chance(0.5) else null


func open(scene_tree: SceneTree) -> void:
	tree = scene_tree
	level = Node3D.new()
	var ground := BoxShape3D.new()
	ground.size = Vector3(40, 1, 40)
	level.add_child(_with_shape(StaticBody3D.new(), ground))
	level.add_child(Camera3D.new())
	level.get_child(1).position = Vector3(0, 2, 2.0 * REACH)
	tree.root.add_child(level)
	tree.current_scene = level


func chance(likelihood: float) -> bool:
	return dice.randf() < likelihood


func one_of(choices: Array) -> Variant:
	return null if choices.is_empty() else choices[dice.randi() % choices.size()]


func vector(size: float) -> Vector3:
	return (Vector3(dice.randf(), dice.randf(), dice.randf()) * 2.0 - Vector3.ONE) * size


func spot() -> Vector3:
	return vector(REACH) * Vector3(1, 0.5, 1) + Vector3.UP * (0.5 * REACH + 1.5)


func all(group: String) -> Array[Node]:
	return tree.get_nodes_in_group(group)


## A member of the group, or null. Handlers favour their emitter, and shelved nodes get a turn.
func any(group: String) -> Node:
	var choices: Array = all(group)
	if not emitters.is_empty() and chance(0.4):
		choices = _members([emitters[-1]], group) + choices.slice(0, 1)
	elif chance(0.1):
		choices += _members(shelved, group)
	return one_of(choices)


## A new thing, not yet in the tree.
func make(kind: String) -> Node3D:
	var thing := _build(kind)
	_made += 1
	thing.name = "%s%d" % [kind, _made]
	thing.position = vector(0.3) if kind.begins_with("Leash") else spot()
	for group: String in ["thing", kind]:
		thing.add_to_group(group)
	if thing is PhysicsBody3D:
		thing.add_to_group("body")
	if chance(0.6):
		thing.add_to_group("grappling_node")
	return thing


## A room with a load on a rope, as a scene.
func pack_room() -> PackedScene:
	var room := make("room")
	var ends: Array[Node3D] = [make("marker"), make(one_of(["rigid", "character", "animatable"]))]
	var leash := Leash.between(ends[0], ends[1], ends[0].position.distance_to(ends[1].position))
	leash.style = one_of(styles)
	for part: Node in ends + [leash]:
		room.add_child(part)
	for node: Node in [room] + room.find_children("*", "", true, false):
		node.owner = null if node == room else room
		for group in node.get_groups():
			node.remove_from_group(group)
			node.add_to_group(group, true)
	return _pack(room)


## Somewhere to put the node. Bodies stay out of one another, as the engine asks.
func parent_for(node: Node) -> Node:
	var carried := not (node is PhysicsBody3D or node is CSGShape3D or node.is_in_group("room"))
	var tool := node is LeashArtifact or node is LeashGrapple or node is LeashGrip
	var group := "body" if carried and chance(0.95 if tool else 0.4) else "room"
	var parent: Node = one_of(all(group))
	if parent == null or parent == node or node.is_ancestor_of(parent):
		return level
	return level if group == "room" and chance(0.5) else parent


static func free_by_id(id: int) -> void:
	instance_from_id(id).free()


func free_shelved() -> void:
	while not shelved.is_empty():
		var node := instance_from_id(shelved.pop_back()) as Node
		if node != null and node.get_parent() == null:
			node.free()


func remove_strays() -> void:
	for body: Node3D in all("body"):
		if body.global_position.length() > TOO_FAR:
			body.queue_free()


func _members(ids: Array[int], group: String) -> Array:
	var nodes := ids.filter(is_instance_id_valid).map(instance_from_id)
	return nodes.filter(func(node: Node) -> bool: return node.is_in_group(group))


func _build(kind: String) -> Node3D:
	var thing: Node3D
	match kind:
		"rigid":
			thing = _with_shape(RigidBody3D.new(), _shape())
			thing.mass = one_of([0.05, 1.0, 10.0, 10.0, 500.0])
		"character":
			thing = _with_shape(Wanderer.new(), CapsuleShape3D.new())
			thing.wish = vector(3.0)
		"animatable":
			thing = _with_shape(AnimatableBody3D.new(), _shape())
		"static":
			var pillar := BoxShape3D.new()
			pillar.size = Vector3(0.6, 8, 0.6) if chance(0.5) else Vector3(8, 0.6, 0.6)
			thing = _with_shape(StaticBody3D.new(), pillar)
		"csg":
			thing = CSGBox3D.new()
			thing.use_collision = true
		"marker", "room":
			thing = Node3D.new()
		_:
			thing = ClassDB.instantiate(kind)
	return thing


func _shape() -> Shape3D:
	return ClassDB.instantiate(one_of(["BoxShape3D", "SphereShape3D", "CapsuleShape3D"]))


func _with_shape(body: PhysicsBody3D, shape: Shape3D) -> PhysicsBody3D:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	return body


static func _pack(node: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene
