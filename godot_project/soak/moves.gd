extends RefCounted
## Everything that a game does to ropes and to the nodes around them.
##
## Any call into the addon may run a handler that frees any node, so a move makes its last use of a
## node in that call.

const Audit := preload("res://soak/audit.gd")
const Fuse := preload("res://soak/fuse.gd")
const Guest := preload("res://soak/guest.gd")
const Stage := preload("res://soak/stage.gd")
const Values := preload("res://soak/values.gd")

## Each move with its weight. These add and remove no node themselves, so they are legal anywhere.
const ANYWHERE := {
	change_property = 16,
	change_style = 3,
	tie = 4,
	winch = 4,
	edit_guides = 3,
	relist = 2,
	ask = 2,
	snap = 2,
	dispose = 1,
	freeze = 3,
	teleport = 4,
	kick = 4,
	queue_free = 2,
	press_button = 2,
	use_artifact = 10,
	use_grapple = 5,
	use_grip = 8,
	strike = 2,
	scale_time = 1,
}
const OUTSIDE_TREE_SIGNALS := {
	add_thing = 10,
	add_leash = 10,
	cut = 3,
	free_now = 4,
	reparent = 5,
	shelve = 2,
	unshelve = 3,
	copy = 1,
	disable = 3,
	pause = 1,
	save = 2,
	load_saved = 1,
	misuse_on_a_worker = 1,
	stream_in = 1,
	stream_out = 2,
	light_fuse = 0.1,
	join = 0.5,
}
const MOST_THINGS := 14
const MOST_LEASHES := 5
const TIME_SCALES: Array[float] = [0.0, 0.02, 0.1, 0.5, 1.0, 1.0, 2.0, 4.0]
## The engine says this when a handler frees what its emitter is under. It is legal all the same.
const FREED_EMITTER := "while a signal is being emitted"
## These can ask for a new leash or attachable, which the engine refuses as it would any node.
## So can any that sends the waiting signals: a rope that has just parted gets its piece then.
const MAKE_NODES: Array[String] = [
	"change_property", "tie", "use_artifact", "use_grapple", "use_grip", "snap", "dispose", "relist"
]

var _stage: Stage
var _audit: Audit
var _values: Values
var _fuse: Fuse
var _saved := ""
## Instance ids of the nodes with a method on the call stack, which the engine refuses to free.
var _called: Array[int] = []


func _init(stage: Stage, audit: Audit) -> void:
	_stage = stage
	_audit = audit
	_values = Values.new(stage)
	_fuse = Fuse.new(stage, audit)


func make_any() -> void:
	var weights := ANYWHERE if _stage.tree_locks > 0 else ANYWHERE.merged(OUTSIDE_TREE_SIGNALS)
	make(weights.keys()[_stage.dice.rand_weighted(PackedFloat32Array(weights.values()))])


func make(move: String) -> void:
	var phase := "tick" if Engine.is_in_physics_frame() else "frame"
	var depth := "  ".repeat(_stage.emitters.size())
	Audit.report("move", "%s%s in %s %d" % [depth, move, phase, Engine.get_process_frames()])
	_audit.count("moves")
	var may_be_refused := _stage.tree_locks > 0 and move in MAKE_NODES
	Audit.allowing(Stage.BUSY_PARENT if may_be_refused else "", Callable(self, "_" + move))


func collect_from_workers() -> void:
	for room: Node in _stage.workers.finish():
		_call(_stage.level, "add_child", [room])


func _call(node: Node, method: String, arguments := []) -> void:
	if node != null:
		Audit.report("move", "    %s.%s%s" % [node, method, arguments])
		_called.append(node.get_instance_id())
		node.callv(method, arguments)
		_called.pop_back()


## Calls a method that takes a target and a point near it.
func _call_on_target(node: Node, method: String) -> void:
	var target: Node3D = _stage.one_of(_stage.all("thing"))
	if target != null:
		_call(node, method, [target, target.global_position + _stage.vector(0.5)])


func _any_node() -> Node:
	return _stage.any(_stage.one_of(["thing", "thing", "thing", "Leash", "Leash", "room"]))


func _victim() -> Node:
	return _stage.any("LeashAttachable") if _stage.chance(0.1) else _any_node()


func _add_thing() -> void:
	if _stage.all("thing").size() < MOST_THINGS:
		var thing := _stage.make(_stage.one_of(Stage.KINDS))
		_call(_stage.parent_for(thing), "add_child", [thing])


func _add_leash() -> void:
	var a: Node3D = _stage.any("thing" if _stage.chance(0.5) else "body")
	var b: Node3D = _stage.any("body")
	if a == null or b == null or a == b or _stage.all("Leash").size() >= MOST_LEASHES:
		return
	var span := a.position.distance_to(b.position)
	var leash := Leash.between(a, b, span * _stage.dice.randf_range(0.8, 1.3))
	leash.style = _stage.one_of(_stage.styles)
	leash.obstruction = Leash.OBSTRUCTION_WRAP if _stage.chance(0.5) else Leash.OBSTRUCTION_IGNORE
	leash.inextensible = _stage.chance(0.3)
	leash.break_force = _stage.one_of([0.0, 1500.0])
	leash.dangles = _stage.chance(0.25)
	leash.friction = _stage.one_of([0.0, 0.0, 0.3])
	for _change in _stage.dice.randi() % 4:
		_values.change_one(leash)
	# A pooled object is given its rope before it goes back into the tree.
	var parent: Node = b if not b.is_inside_tree() else _stage.parent_for(leash)
	_call(parent, "add_child", [leash])


func _change_property() -> void:
	var kinds := [
		"Leash", "Leash", "Leash", "LeashAttachable", "LeashArtifact", "LeashGrapple", "LeashGrip"
	]
	var node := _stage.any(_stage.one_of(kinds))
	if node != null:
		_call(node, "set", _values.pick(node))


func _change_style() -> void:
	_values.change_one(_stage.one_of(_stage.styles))


func _tie() -> void:
	var leash := _stage.any("Leash")
	var muzzle := _stage.any("thing")
	if muzzle != null and _stage.chance(0.25):
		_call(leash, "configure_endpoint_b_on_player_hand", [muzzle, _stage.any("body")])
	else:
		var methods := [
			"configure_endpoint_a_on_object",
			"configure_endpoint_b_on_object",
			"terminate_hand_end_onto",
		]
		_call_on_target(leash, _stage.one_of(methods))


func _winch() -> void:
	var order := [_stage.dice.randf() * 8.0, _stage.one_of([0.5, 3.0, 20.0, INF])]
	if _stage.chance(0.8):
		_call(_stage.any("Leash"), "reel_to", order)
	else:
		_call(_stage.any("Leash"), "stop_reel")


## In place, which no setter sees.
func _edit_guides() -> void:
	var leash: Leash = _stage.any("Leash")
	if leash != null and leash.guides.size() < 3 and _stage.chance(0.7):
		leash.guides.append(_stage.any("thing"))
	elif leash != null:
		leash.guides.clear()


func _relist() -> void:
	var leash := _stage.any("Leash")
	var attachable := _stage.any("LeashAttachable")
	if leash != null and attachable != null and attachable.get_parent() != null:
		_call(attachable, _stage.one_of(["add_leash", "remove_leash"]), [leash])


func _ask() -> void:
	var leash: Leash = _stage.any("Leash")
	if leash != null:
		var place := leash.sample_transform(leash.get_closest_ratio(_stage.spot()))
		_audit.require(place.is_finite(), "a sampled transform is not finite")
		if leash.is_inside_tree():
			_cast_at(place.origin, leash.get_world_3d())
		leash.get_mesh()
		leash.visible = _stage.chance(0.8)


func _cast_at(point: Vector3, world: World3D) -> void:
	var hit := Leash.intersect_ray(world, _stage.spot(), point, _stage.one_of([0.0, 0.1, 5.0]))
	if hit:
		_audit.count("rope hits")
		_audit.require(hit.leash in Leash.get_all(world), "a ray hit a leash that is not listed")
		_audit.require(hit.position.is_finite() and is_finite(hit.distance), "a hit is not finite")


func _snap() -> void:
	_call(_stage.any("Leash"), "snap")


func _dispose() -> void:
	_call(_stage.any("Leash"), "dispose")


func _freeze() -> void:
	var body: RigidBody3D = _stage.any("rigid")
	if body != null:
		body.freeze_mode = _stage.one_of(
			[RigidBody3D.FREEZE_MODE_STATIC, RigidBody3D.FREEZE_MODE_KINEMATIC]
		)
		body.freeze = not body.freeze


func _teleport() -> void:
	var thing: Node3D = _stage.one_of(_stage.all("thing"))
	if thing == null:
		return
	thing.global_position = _stage.spot()
	if _stage.chance(0.8):
		for leash: Leash in _stage.all("Leash"):
			leash.reset()


func _kick() -> void:
	var body := _stage.any("body")
	if body is RigidBody3D:
		body.linear_velocity = _stage.vector(8.0)
	elif body is CharacterBody3D:
		body.wish = _stage.vector(4.0)
	elif body != null:
		var glide := body.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		glide.tween_property(body, "position", body.position + _stage.vector(2.0), 1.0)


func _press_button() -> void:
	var click := InputEventMouseButton.new()
	click.button_index = _stage.one_of([MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT])
	click.pressed = _stage.chance(0.6)
	_stage.tree.root.push_input(click)


## Turns the tool, which then aims by itself, to a body.
func _aim(tool: Node3D) -> void:
	var target: Node3D = _stage.one_of(_stage.all("body"))
	if target != null and tool.is_inside_tree():
		var way := target.global_position - tool.global_position
		if way.cross(Vector3.UP).length() > 0.1:
			tool.global_basis = Basis.looking_at(way)
			tool.aim = tool


func _use_artifact() -> void:
	var artifact := _stage.any("LeashArtifact")
	var leash := _stage.any("Leash")
	if artifact == null:
		return
	var crowded := _stage.all("Leash").size() >= MOST_LEASHES
	match (
		"drop"
		if crowded
		else _stage.one_of(["use", "use_on", "use_on", "take_another", "drop", "untie"])
	):
		"use":
			_aim(artifact)
			_call(artifact, "use")
		"drop":
			_call(artifact, "drop")
		"untie":
			if leash != null:
				_call(artifact, "untie", [leash, _stage.spot()])
		var method:
			_call_on_target(artifact, method)


func _use_grapple() -> void:
	var grapple := _stage.any("LeashGrapple")
	if grapple == null:
		return
	if _stage.chance(0.3):
		grapple.hook_speed = _stage.one_of([5.0, 40.0, INF])
		grapple.reel_speed = _stage.one_of([-2.0, 0.0, 5.0])
	match _stage.one_of(["fire", "attach_to", "attach_to", "release"]):
		"attach_to":
			_call_on_target(grapple, "attach_to")
		var method:
			_aim(grapple)
			_call(grapple, method)


func _use_grip() -> void:
	var grip: LeashGrip = _stage.any("LeashGrip")
	var leash: Leash = _stage.any("Leash")
	if grip == null or leash == null or _stage.chance(0.2):
		_call(grip, "release")
		return
	grip.reach = _stage.one_of([1.0, 5.0, INF])
	grip.climb_speed = _stage.one_of([0.0, 0.0, 2.0, -2.0])
	_call(grip, "grab", [leash, _stage.one_of([-1.0, _stage.dice.randf() * 8.0])])


func _strike() -> void:
	_call(_stage.any("Leash"), "apply_impulse", [_stage.vector(10.0), _stage.dice.randf() * 8.0])


func _cut() -> void:
	var leash: Leash = _stage.any("Leash")
	if leash != null and _stage.all("Leash").size() <= MOST_LEASHES:
		_call(leash, "cut", [_stage.dice.randf() * leash.max_length])


func _queue_free() -> void:
	_call(_victim(), "queue_free")


func _free_now() -> void:
	var victim := _victim()
	if victim == null or victim.get_instance_id() in _called + _stage.emitters:
		return
	var emitters := _stage.emitters.filter(is_instance_id_valid).map(instance_from_id)
	Audit.report("move", "    %s.free()" % victim)
	_called.append(victim.get_instance_id())
	var error := FREED_EMITTER if emitters.any(victim.is_ancestor_of) else ""
	Audit.allowing(error, Stage.free_by_id.bind(victim.get_instance_id()))
	_called.pop_back()


func _reparent() -> void:
	var node := _any_node()
	if node != null and node.is_inside_tree():
		_call(node, "reparent", [_stage.parent_for(node)])


func _shelve() -> void:
	var node := _victim()
	if node != null and node.is_inside_tree():
		_stage.shelved.append(node.get_instance_id())
		_call(node.get_parent(), "remove_child", [node])


func _unshelve() -> void:
	if _stage.shelved.is_empty():
		return
	var node := instance_from_id(_stage.shelved.pop_front()) as Node
	if node != null and node.get_parent() == null:
		_call(_stage.parent_for(node), "add_child", [node])


func _copy() -> void:
	var node := _stage.any("Leash")
	if node != null and node.is_inside_tree() and _stage.all("Leash").size() < MOST_LEASHES:
		var copy := node.duplicate(Node.DUPLICATE_GROUPS)
		copy.remove_meta("watched")
		_call(node.get_parent(), "add_child", [copy])


func _disable() -> void:
	var modes := [Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_DISABLED, Node.PROCESS_MODE_ALWAYS]
	_call(_any_node(), "set_process_mode", [_stage.one_of(modes + [Node.PROCESS_MODE_INHERIT])])


func _pause() -> void:
	_stage.tree.paused = true


func _scale_time() -> void:
	Engine.time_scale = _stage.one_of(TIME_SCALES)


## Each of these is refused, with an error.
func _misuse_on_a_worker() -> void:
	var leash: Leash = _stage.one_of(_stage.all("Leash"))
	if leash != null:
		var jobs: Array[Callable] = [
			leash.dispose,
			leash.get_span,
			leash.set_node_a.bind(null),
			func() -> void: LeashSave.save_file(_stage.level, "user://worker.json"),
		]
		Audit.allowing("on the main thread", _stage.workers.run.bind(_stage.one_of(jobs)))


## The game goes on while the worker makes a room.
func _stream_in() -> void:
	if _stage.all("thing").size() >= MOST_THINGS or _stage.all("Leash").size() >= MOST_LEASHES:
		return
	var scene := _stage.pack_room()
	var copy := func() -> Node:
		var original := scene.instantiate()
		var twin := original.duplicate()
		original.free()
		return twin
	_stage.workers.start(copy)


## The game goes on while the worker frees it.
func _stream_out() -> void:
	var node := _any_node()
	if node == null or not node.is_inside_tree() or not (_called + _stage.emitters).is_empty():
		return
	_call(node.get_parent(), "remove_child", [node])
	var branch := [node] + node.find_children("*", "", true, false)
	if branch.any(func(part: Node) -> bool: return part.is_queued_for_deletion()):
		# The engine would free that part on the main thread at the same time.
		node.queue_free()
	elif node is Leash:
		# A tool that still holds it could dispose of it meanwhile, and it would then free itself.
		_stage.workers.free_and_wait(node)
	elif branch.any(func(part: Node) -> bool: return part is CSGShape3D):
		# As it loses a child, the engine has the main thread rebuild it, and crashes with no rope.
		_stage.workers.free_and_wait(node)
	else:
		_audit.count("frees on workers")
		_stage.workers.start_freeing(node)


func _light_fuse() -> void:
	if _stage.emitters.is_empty():
		_audit.count("fuses")
		_fuse.light()


## A client joins, leaves, or spawns what it lacks.
func _join() -> void:
	if not _stage.emitters.is_empty():
		return
	if _stage.guest == null:
		_audit.count("joins")
		var guest := Guest.new(_stage)
		_stage.guest = guest
		_stage.tree.root.add_child(guest)
		guest.join()
	elif _stage.chance(0.7):
		(_stage.guest as Guest).spawn_things()
	else:
		_stage.guest.free()
		_stage.guest = null


func _save() -> void:
	_saved = LeashSave.to_json(_stage.level)


func _load_saved() -> void:
	if _saved:
		var result := LeashSave.from_json(_stage.level, _saved)
		_audit.require(result.ok, "a save did not load: %s" % result.error)
		_audit.count("loads")
