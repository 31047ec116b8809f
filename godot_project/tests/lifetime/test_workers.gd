extends ToolTest
## What a streaming game does with ropes on other threads.

const REFUSAL := "must be called on the main thread"
## Besides the getters of properties, these answer on any thread.
const HARMLESS := [
	"Leash.between",
	"Leash.get_grips",
	"Leash.get_statistics",
	"Leash.get_tension",
	"Leash.is_drawing_forced",
	"Leash.is_held",
	"Leash.is_reeling",
	"Leash.is_taut",
	"Leash.set_drawing_forced",
	"LeashArtifact.get_held_leashes",
	"LeashAttachable.get_leashes",
	"LeashAttachable.has_leashes",
	"LeashAttachable.is_carried",
	"LeashAttachable.set_leashable",
	"LeashGrapple.get_leash",
	"LeashGrapple.get_target",
	"LeashGrapple.is_attached",
	"LeashGrapple.is_flying",
	"LeashGrapple.set_draw_dev_line",
	"LeashGrapple.set_hold_to_swing",
]


class Wincher:
	extends Node
	var leash: Leash
	var span := 0.0

	func _physics_process(_delta):
		leash.max_length = 3.0
		span = leash.get_span()


## The game goes on meanwhile.
func on_a_worker(job: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(job)
	while thread.is_alive():
		await ticks(1)
	return thread.wait_to_finish()


## Loads on guided, wrapping ropes, a lift on a rope, and a player with both tools in use.
func level_of(count: int) -> Node3D:
	var level := Node3D.new()
	var style := LeashStyle.new()
	style.shape = LeashStyle.SHAPE_SIMULATED
	for index in count:
		var at := Vector3(2 * index, 0, 0)
		var guides := [anchor(at + Vector3.DOWN)]
		var settings := {guides = guides, style = style, obstruction = Leash.OBSTRUCTION_WRAP}
		rope(anchor(at), ball(at + Vector3(0, -2, 0)), 2.0, settings)
	rope(anchor(Vector3(0, 9, 0)), animatable(Vector3(0, 6, 0)), 2.0)
	var tool := artifact(Vector3(0, 0, 3), {leash_parent = level})
	var grapple := equip(LeashGrapple.new(), tool.get_parent())
	var hook := hook_point(Vector3(0, 5, 3))
	add_child(LeashSync.new())
	var parts := get_children().filter(func(child): return not child.has_meta("stays"))
	add_child(level)
	for part in parts:
		part.reparent(level)
	tool.use_on(hook, hook.position)
	grapple.attach_to(hook, Vector3.ZERO)
	return level


func stay(node: Node) -> Node:
	node.set_meta("stays", true)
	return node


func leashes_in(level: Node) -> Array[Node]:
	return level.find_children("*", "Leash", true, false)


func ids_in(level: Node) -> Array:
	return level.find_children("*", "", true, false).map(func(node): return node.get_instance_id())


func test_a_level_is_freed_on_a_worker_however_soon_after_it_leaves():
	var keeper: Leash = stay(cable(stay(anchor()), stay(ball(Vector3(0, -2, 0), 6.0)), 2.0))
	Leash.set_drawing_forced(true)
	for wait in [0, 0, 0, 0, 0, 0, 1, 3]:
		var level := level_of(60)
		await ticks(3)
		var ids := ids_in(level)
		# One that is fading, and one that is queued to be freed.
		leashes_in(level)[0].snap()
		leashes_in(level)[1].dispose()
		remove_child(level)
		await ticks(wait)
		await on_a_worker(func(): level.free())
		await ticks(3)
		equal(ids.filter(is_instance_id_valid), [])
		equal(Leash.get_statistics().ropes, 1)
	Leash.set_drawing_forced(false)
	within(keeper.get_tension(), 6.0 * G, 0.01)


func test_each_leash_that_a_worker_frees_says_so_once_on_the_main_thread():
	var level := level_of(30)
	await ticks(3)
	var heard := []
	var listen := func(reason: int, leash: Leash):
		heard.append([reason, leash.max_length > 0.0, OS.get_thread_caller_id()])
	var count := leashes_in(level).size()
	for leash in leashes_in(level):
		leash.disposed.connect(listen.bind(leash))
	var ids := ids_in(level)
	remove_child(level)
	await on_a_worker(func(): level.free())
	await ticks(3)
	equal(
		heard,
		range(count).map(func(_i): return [Leash.REASON_DISPOSED, true, OS.get_main_thread_id()])
	)
	equal(ids.filter(is_instance_id_valid), [])


func test_a_worker_frees_ropes_whose_ends_stay_in_the_tree():
	var load_body := ball(Vector3(0, -2, 0))
	var post := anchor()
	var ropes := place(Node3D.new(), Vector3.ZERO)
	for _index in 50:
		rope(post, load_body, 2.0).reparent(ropes)
	await ticks(3)
	var removed := record(LeashAttachable.find_on(load_body).leash_removed)
	remove_child(ropes)
	await on_a_worker(func(): ropes.free())
	await seconds(1.0)
	equal([removed.size(), LeashAttachable.find_on(load_body).has_leashes()], [50, false])
	below(load_body.position.y, -5.0)


func test_nothing_waits_on_for_a_leash_that_outlived_its_worker_and_has_gone():
	var leash := Leash.new()
	var id := leash.get_instance_id()
	var reasons := record(leash.disposed)
	var thread := Thread.new()
	# Twice, since a coroutine holds one more object from its second wait on.
	await frames(3)
	await frames(3)
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	thread.start(func(): instance_from_id(id).free())
	thread.wait_to_finish()
	await frames(1)
	if is_instance_id_valid(id):
		leash.free()
	await frames(3)
	equal(reasons, [Leash.REASON_DISPOSED])
	below(
		Performance.get_monitor(Performance.OBJECT_COUNT), objects - 0.5, "the leash, and no timer"
	)


func test_a_rope_that_stays_loses_the_end_that_a_worker_frees():
	var level := place(Node3D.new(), Vector3.ZERO)
	var player := ball(Vector3(0, -2, 0))
	var reasons := []
	for _index in 50:
		var post := block(Vector3.ZERO)
		post.reparent(level)
		rope(post, player, 2.0).disposed.connect(reasons.append)
	await ticks(3)
	remove_child(level)
	await on_a_worker(func(): level.free())
	await ticks(2)
	equal([reasons.size(), reasons.count(Leash.REASON_END_LOST)], [50, 50])


func test_a_worker_frees_what_a_rope_wraps_and_what_its_load_rests_on():
	var settings := {obstruction = Leash.OBSTRUCTION_WRAP}
	var leash := rope(anchor(Vector3(-3, 5, 0)), anchor(Vector3(3, 5, 0)), 20.0, settings)
	var load_body := crate(Vector3(0, 0.5, 9))
	load_body.can_sleep = false
	cable(anchor(Vector3(0, 0.5, 7)), load_body, 2.0)
	for _round in 30:
		var beam := CSGBox3D.new()
		beam.use_collision = true
		place(beam, Vector3(0, 4, 0))
		var ledge := block(load_body.position + Vector3.DOWN)
		for _tick in 12:
			await ticks(1)
			beam.position.y += 0.1
		above(leash.get_path_points().size(), 2)
		remove_child(beam)
		remove_child(ledge)
		await on_a_worker(func(): [beam, ledge].map(func(node): node.free()))
		await ticks(2)
		equal(leash.get_path_points().size(), 2)


func test_a_level_that_a_worker_changes_and_gives_back_carries_on():
	var level := level_of(5)
	await ticks(3)
	var leash: Leash = leashes_in(level)[0]
	remove_child(level)
	await on_a_worker(
		func():
			level.add_child(Marker3D.new())
			leash.inextensible = true
			leash.guides = []
	)
	await ticks(3)
	add_child(level)
	await seconds(1.0)
	within(leash.get_tension(), G, 0.01)
	equal(leash.get_path_points().size(), 2)


func test_workers_load_make_copy_and_free_levels_side_by_side():
	var level := level_of(10)
	await ticks(2)
	for node in level.find_children("*", "", true, false):
		node.owner = (
			level if node.name != "Tether" and node.get_class() != "LeashInputRelay" else null
		)
	var scene := PackedScene.new()
	scene.pack(level)
	ResourceSaver.save(scene, "user://streamed.tscn")
	ResourceLoader.load_threaded_request("user://streamed.tscn", "", true)
	var loaded: PackedScene = ResourceLoader.load_threaded_get("user://streamed.tscn")
	var copies := [null, null, null, null]
	var job := func(index: int):
		for _repeat in 5:
			var made := loaded.instantiate()
			made.duplicate().free()
			made.free()
		var original := loaded.instantiate()
		copies[index] = original.duplicate()
		original.free()
	# Not the engine's pool: Jolt needs that, and hangs when all of it waits for the physics server.
	var threads := copies.map(func(_copy): return Thread.new())
	for index in threads.size():
		threads[index].start(job.bind(index))
	while threads.any(func(thread): return thread.is_alive()):
		await ticks(1)
	threads.map(func(thread): thread.wait_to_finish())
	level.free()
	for copy in copies:
		add_child(copy)
	await seconds(2.0)
	for copy in copies:
		within(leashes_in(copy)[0].get_tension(), G, 0.02)


func test_a_worker_builds_a_rope_for_nodes_that_are_in_the_tree():
	var post := anchor()
	var load_body := ball(Vector3(0, -2, 0))
	var build := func():
		var made := Leash.between(post, load_body, 4.0)
		made.inextensible = true
		made.style = LeashStyle.new()
		made.max_length = 2.0
		made.duplicate().free()
		return made
	var thread := Thread.new()
	thread.start(build)
	var leash: Leash = thread.wait_to_finish()
	add_child(leash)
	await seconds(1.0)
	within(leash.get_tension(), G, 0.01)


func test_a_style_in_use_may_change_on_a_worker():
	var style := LeashStyle.new()
	var leash := rope(anchor(), anchor(Vector3.RIGHT), 2.0, {style = style})
	leash.get_mesh()
	await on_a_worker(
		func():
			for turn in 2000:
				style.segments = 3 + turn % 8
	)
	equal(leash.get_rope_points().size(), 11)


func test_a_script_in_a_thread_group_works_its_own_rope():
	var wincher := Wincher.new()
	wincher.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	wincher.leash = Leash.between(anchor(), anchor(Vector3.RIGHT), 2.0)
	wincher.add_child(wincher.leash)
	add_child(wincher)
	await ticks(3)
	equal([wincher.leash.max_length, wincher.span], [3.0, 1.0])


func test_every_method_works_on_a_worker_or_gives_one_error_and_changes_nothing():
	var level := level_of(1)
	await ticks(3)
	var leash: Leash = leashes_in(level)[0]
	var values := {Leash = leash, Node = leash.node_b, Node3D = leash.node_b}
	var harmless := []
	var refused := []
	for kind in [
		"Leash", "LeashAttachable", "LeashArtifact", "LeashGrapple", "LeashSync", "LeashSave"
	]:
		var getters := ClassDB.class_get_property_list(kind, true).map(
			func(it): return "get_" + it.name
		)
		for method in ClassDB.class_get_method_list(kind, true):
			var arguments: Array = method.args.map(
				func(it):
					return (
						values.get(it.class_name)
						if it.type == TYPE_OBJECT
						else type_convert(0, it.type)
					)
			)
			var action := ClassDB.class_call_static.bindv([kind, method.name] + arguments)
			if not method.flags & METHOD_FLAG_STATIC:
				action = (
					Callable(level.find_children("*", kind, true, false)[0], method.name)
					. bindv(arguments)
				)
			var is_harmless: bool = (
				method.name in getters or "%s.%s" % [kind, method.name] in HARMLESS
			)
			(harmless if is_harmless else refused).append(action)
	expect_error(REFUSAL, refused.size())
	var before := LeashSave.to_json(level)
	var thread := Thread.new()
	thread.start(func(): return refused.map(func(it): return it.call()))
	for answer in thread.wait_to_finish():
		check(
			not is_same(answer, true) and not (answer is Dictionary and answer.get("ok")),
			str(answer)
		)
	equal(LeashSave.to_json(level), before)
	for answer in await on_a_worker(func(): return harmless.map(func(it): return it.call())):
		if answer is Leash and answer.get_parent() == null:
			answer.free()


func test_a_node_outside_the_tree_keeps_its_connections_and_gathers_no_more():
	var post := anchor()
	var load_body := ball(Vector3(0, -2, 0), 1.0)
	var counts := []
	for _round in 4:
		var leash := cable(post, load_body, 2.0)
		await ticks(3)
		remove_child(post)
		# From here on a worker may be freeing it.
		var connections := post.tree_exiting.get_connections().size()
		await ticks(3)
		check(not is_instance_valid(leash), "the rope has lost its end")
		equal(post.tree_exiting.get_connections().size(), connections)
		counts.append(connections)
		add_child(post)
	equal(counts.max(), counts.min())
