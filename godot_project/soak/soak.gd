extends Node
## Plays one seeded game after another for `cargo xtask soak`, and counts what each leaves behind.
##
## Arguments after `--`: the physics engine and the threading to expect, the first game's seed, the
## number of games, the seconds of each, and the extension that measures the heap.

const Audit := preload("res://soak/audit.gd")
const Game := preload("res://soak/game.gd")

## Deferred frees take a few frames, and the addon keeps loads awake for a tenth of a second.
const CLEANUP_FRAMES := 20

## The instance ids of the nodes that have been in the tree since the last game ended.
var _nodes: Dictionary[int, bool] = {}


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	get_tree().current_scene = null
	get_tree().node_added.connect(func(node: Node) -> void: _nodes[node.get_instance_id()] = true)
	var arguments := OS.get_cmdline_user_args()
	await get_tree().physics_frame
	if arguments.size() != 6:
		push_error("Run the soak with `cargo xtask soak`.")
	elif _setup() != arguments.slice(0, 2):
		push_error("The engine runs as %s, not as %s." % [_setup(), arguments.slice(0, 2)])
	else:
		GDExtensionManager.load_extension(arguments[5])
		await _soak(int(arguments[2]), int(arguments[3]), float(arguments[4]))
	get_tree().quit()


func _setup() -> PackedStringArray:
	var jolt := get_tree().root.world_3d.direct_space_state.get_class().begins_with("Jolt")
	var threaded: bool = ProjectSettings.get_setting_with_override(
		"physics/3d/run_on_separate_thread"
	)
	return ["jolt" if jolt else "godot", "on" if threaded else "off"]


func _soak(first_seed: int, games: int, seconds: float) -> void:
	var warm_up := _start(0)
	await warm_up.warm_up()
	await _clear(warm_up)
	var objects := _object_count()
	for game_seed in range(first_seed, first_seed + games):
		Audit.report("begin", str(game_seed))
		var game := _start(game_seed)
		await game.play(seconds)
		await game.finish()
		var tally := await _clear(game)
		if _object_count() > objects:
			Audit.report("fail", "%d objects leaked: %s" % [_object_count() - objects, _strays()])
		_nodes.clear()
		tally.memory = _memory()
		Audit.report("end", JSON.stringify(tally))
	# Quitting in the middle of a game must be as quiet as the rest.
	var last := _start(first_seed)
	await last.play(1.0)
	last.stage.free_shelved()


func _start(game_seed: int) -> Game:
	var game := Game.new(game_seed)
	add_child(game)
	return game


func _clear(game: Game) -> Dictionary:
	# One tick a frame, so that the next game starts in the same phase as when it is played alone.
	Engine.physics_ticks_per_second = 60
	for node in get_tree().root.get_children():
		if node != self:
			node.queue_free()
	for _frame in CLEANUP_FRAMES:
		await get_tree().process_frame
	var tally := game.audit.close()
	game.queue_free()
	for _frame in 2:
		await get_tree().process_frame
	return tally


func _strays() -> Array:
	var ids := _nodes.keys()
	# Those that were never in the tree are known from Godot 4.5 on, in the editor's binary.
	if ClassDB.class_has_method("Node", "get_orphan_node_ids"):
		ids.append_array(ClassDB.class_call_static("Node", "get_orphan_node_ids"))
	return ids.filter(is_instance_id_valid).map(instance_from_id)


func _object_count() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_COUNT))


## In bytes. glibc counts the addon's heap too; the engine counts only its own, in debug builds.
func _memory() -> int:
	var heap: int = ClassDB.class_call_static("BenchFloor", "heap_bytes")
	return heap if heap > 0 else OS.get_static_memory_usage()
