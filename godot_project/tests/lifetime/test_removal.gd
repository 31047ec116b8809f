extends ToolTest
## Every way of taking every node away from a loaded rope.

const ACTIONS := ["queue_free", "free", "reparent", "remove_child", "change_scene"]
const VICTIMS := ["post", "load", "player", "level", "tool", "held", "tied"]
## Each signal with the node that emits it.
const SIGNALS := [
	["tied", "broke"],
	["tied", "disposed"],
	["held", "disposed"],
	["tied", "tightened"],
	["tied", "slackened"],
	["tied", "reel_finished"],
	["attachable", "leash_added"],
	["attachable", "leash_removed"],
	["tool", "leash_created"],
	["tool", "leash_tied"],
	["tool", "used"],
	["tool", "target_changed"],
]

var _removed := []


## A load hangs from a post by one leash, and from a player's tool by another.
func rig(parent: Node) -> Dictionary:
	var it := {level = place(Node3D.new(), Vector3.ZERO, parent), reasons = {tied = [], held = []}}
	it.post = block(Vector3(-1, 0, 0))
	it.load = ball(Vector3(0, -2, 0), 10.0)
	it.tool = artifact(Vector3(1, 0, 0), {leash_parent = it.level, max_leash_length = 2.0})
	it.player = it.tool.get_parent()
	it.tied = rope(it.post, it.load, 2.0)
	for part in ["post", "load", "player", "tied"]:
		it[part].reparent(it.level)
	it.tool.use_on(it.load, it.load.position)
	it.held = it.tool.get_held_leashes()[0]
	it.attachable = LeashAttachable.find_on(it.load)
	for leash in it.reasons:
		it.reasons[leash] = record(it[leash].disposed)
	return it


func act(action: String, node) -> void:
	if not is_instance_valid(node):
		return
	match action:
		"queue_free":
			node.queue_free()
		"free":
			node.free()
		"reparent" when node.is_inside_tree():
			node.reparent(place(Node3D.new(), Vector3.ZERO, node.get_parent()))
		"remove_child" when node.get_parent():
			node.get_parent().remove_child(node)
			_removed.append(node)
		"change_scene":
			var scene := PackedScene.new()
			scene.pack(anchor())
			get_tree().change_scene_to_packed(scene)


func tidy(it: Dictionary) -> void:
	for node in _removed + [it.level]:
		if is_instance_valid(node):
			node.free()
	_removed.clear()
	await ticks(2)
	equal([it.reasons.tied.size(), it.reasons.held.size()], [1, 1], "disposed fires exactly once")


func expected_reasons(action: String, victim: String) -> Dictionary:
	var gone := {tied = [Leash.REASON_DISPOSED], held = [Leash.REASON_DISPOSED]}
	var none := {tied = [], held = []}
	if action == "change_scene":
		return gone
	if action == "reparent" or (action == "remove_child" and victim in ["level", "held", "tied"]):
		return none
	var lost := [Leash.REASON_END_LOST]
	var reasons: Dictionary = {
		post = {tied = lost},
		load = {tied = lost, held = lost},
		player = {held = [Leash.REASON_UNEQUIPPED]},
		tool = {held = [Leash.REASON_UNEQUIPPED]},
		level = gone,
		held = {held = gone.held},
		tied = {tied = gone.tied},
	}[victim]
	return none.merged(reasons, true)


func test_each_removal_gives_its_reason():
	for action in ACTIONS:
		for victim in VICTIMS:
			var it := rig(get_tree().current_scene)
			await ticks(3)
			above(it.tied.get_tension(), 1.0)
			act(action, it[victim])
			await ticks(3)
			equal(it.reasons, expected_reasons(action, victim), "%s on %s" % [action, victim])
			if action == "reparent":
				above(minf(it.tied.get_tension(), it.held.get_tension()), 1.0, "it carries on")
			await tidy(it)


## Makes every signal fire, for as long as the nodes last.
func provoke(it: Dictionary) -> void:
	var alive := func(part): return is_instance_valid(it[part]) and it[part].is_inside_tree()
	await ticks(1)
	if alive.call("tool") and alive.call("post"):
		it.tool.look_at(it.post.global_position)
	if alive.call("tied"):
		it.tied.max_length = 4.0
		it.tied.reel_to(3.9, INF)
	await ticks(1)
	for target in ["post", "load"]:
		if alive.call("tool") and alive.call(target):
			it.tool.click_flow = LeashArtifact.FLOW_TIE
			var method: String = "take_another" if target == "post" else "use_on"
			it.tool.call(method, it[target], it[target].global_position)
	if alive.call("tied"):
		it.tied.snap()
	if alive.call("held"):
		it.held.free()
	await ticks(1)


func remove_inside_handlers(action: String) -> void:
	if action == "free":
		allow_error("locked")
		allow_error("while a signal is being emitted")
	for emitter in SIGNALS:
		for victim in ["level"] if action == "change_scene" else VICTIMS:
			var it := rig(get_tree().current_scene)
			var calls := []
			var handler := func(_first = null, _second = null):
				calls.append(true)
				act(action, it[victim])
			it[emitter[0]].connect(emitter[1], handler)
			await provoke(it)
			check(not calls.is_empty(), "%s fired" % emitter[1])
			await ticks(1)
			await tidy(it)


func test_queue_free_inside_every_handler():
	await remove_inside_handlers("queue_free")


func test_free_inside_every_handler():
	await remove_inside_handlers("free")


func test_reparent_inside_every_handler():
	await remove_inside_handlers("reparent")


func test_remove_child_inside_every_handler():
	await remove_inside_handlers("remove_child")


func test_scene_change_inside_every_handler():
	await remove_inside_handlers("change_scene")


func test_a_handler_may_free_the_ancestor_that_is_being_freed():
	var it := rig(self)
	it.tied.disposed.connect(func(_reason): act("free", it.level))
	await ticks(2)
	it.level.free()
	await tidy(it)


func test_a_level_taken_out_and_put_back_carries_on():
	var it := rig(self)
	await ticks(3)
	remove_child(it.level)
	await seconds(0.5)
	equal(it.attachable.get_leashes(), [it.tied, it.held])
	add_child(it.level)
	await ticks(3)
	above(minf(it.tied.get_tension(), it.held.get_tension()), 1.0)
	equal(it.tool.get_held_leashes(), [it.held])


func test_an_end_that_is_added_later_is_waited_for():
	var load := ball(Vector3(0, -2, 0))
	remove_child(load)
	var leash := rope(anchor(), load, 2.0)
	await ticks(5)
	add_child(load)
	await seconds(2.0)
	within(leash.get_tension(), G, 0.01)


func test_pausing_changes_nothing():
	var finals := []
	for pause in [0.0, 5.0]:
		var bobs := [ball(Vector3(3, 0, 0), 5.0), walker(Vector3(3, 0, 0))]
		var leashes := bobs.map(func(bob): return cable(anchor(), bob, 3.0))
		leashes[0].reel_to(1.0, 1.0)
		await ticks(30)
		get_tree().paused = pause > 0.0
		await seconds(pause)
		get_tree().paused = false
		await ticks(30)
		finals.append([bobs[0].position, bobs[1].position, leashes[0].max_length])
		await clear()
	for index in 3:
		near(finals[1][index], finals[0][index], 1e-4)


func test_a_scene_with_ropes_loads_on_a_thread():
	var level := Node3D.new()
	var parts := [
		Marker3D.new(), add_box(RigidBody3D.new(), Vector3.ONE), Leash.new(), LeashArtifact.new()
	]
	for part in parts:
		level.add_child(part)
		part.owner = level
	parts[1].get_child(0).owner = level
	parts[1].position.y = -8.0
	parts[2].node_a = parts[0]
	parts[2].node_b = parts[1]
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	var thread := Thread.new()
	thread.start(scene.instantiate)
	var loaded: Node = thread.wait_to_finish()
	add_child(loaded)
	await seconds(2.0)
	within(loaded.get_child(2).get_tension(), G, 0.01)
