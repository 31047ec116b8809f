extends Node
## One random game. It decides when a move is made: in a frame, in a tick or inside a signal.

const Audit := preload("res://soak/audit.gd")
const Guest := preload("res://soak/guest.gd")
const Moves := preload("res://soak/moves.gd")
const Relay := preload("res://soak/relay.gd")
const Stage := preload("res://soak/stage.gd")

const TICK_RATES: Array[int] = [30, 30, 30, 60, 60, 120]
## Moves a second. The slowest pace lets ropes fall asleep.
const PACES: Array[float] = [0.5, 8.0, 15.0, 40.0]
const SECONDS_AT_ONE_PACE := 3.0
const OPENING_MOVES := 16
const HANDLER_CHANCE := 0.3
const DEEPEST_HANDLER := 3
const FRAMES_BETWEEN_AUDITS := 20
## Real seconds. Moves keep their pace whatever the time scale.
const FRAME := 1.0 / 60.0
const LONGEST_CATCH_UP := 30.0
const CLASSES: Array[String] = [
	"Leash", "LeashAttachable", "LeashArtifact", "LeashGrapple", "LeashGrip"
]

var stage: Stage
var audit: Audit

var _moves: Moves
var _playing := false
var _pace := 0.0
var _frame := 0
## Game time since the last audit.
var _elapsed := 0.0


func _init(game_seed: int) -> void:
	stage = Stage.new(game_seed)
	audit = Audit.new(stage)
	_moves = Moves.new(stage, audit)
	# After the characters, so that a change in a tick reaches the addon before anything else.
	process_physics_priority = 1


func _ready() -> void:
	get_tree().node_added.connect(_watch)
	stage.open(get_tree())


func _process(delta: float) -> void:
	if not _playing:
		return
	if stage.chance(FRAME / SECONDS_AT_ONE_PACE):
		_pace = stage.one_of(PACES)
	if get_tree().paused and stage.chance(4.0 * FRAME):
		get_tree().paused = false
	if Engine.time_scale != 1.0 and stage.chance(FRAME):
		Engine.time_scale = 1.0
	if stage.workers.is_busy() and stage.chance(0.3):
		_moves.collect_from_workers()
	_maybe_move(FRAME)
	_frame += 1
	_elapsed += 0.0 if get_tree().paused else delta
	if _frame % FRAMES_BETWEEN_AUDITS == 0:
		audit.inspect(_elapsed)
		_elapsed = 0.0
		stage.remove_strays()


func _physics_process(delta: float) -> void:
	if _playing:
		_maybe_move(1.0 / Engine.physics_ticks_per_second)
	# With no rope at all, a step of no time gives overlapping bodies NaN on Godot Physics, and makes
	# Jolt print errors for the contacts of a freed body.
	PhysicsServer3D.set_active(delta > 0.0 and not get_tree().paused)


## Uses each thing that the addon makes once and keeps, so that none is taken for a leak.
func warm_up() -> void:
	Leash.set_drawing_forced(true)
	var ends: Array[Node3D] = [stage.make("marker"), stage.make("rigid")]
	for end in ends:
		stage.level.add_child(end)
	for kind in Stage.KINDS:
		stage.level.add_child(stage.make(kind))
	_moves.make("press_button")
	for style in stage.styles:
		for batched: bool in [false, true]:
			var leash := Leash.between(ends[0], ends[1], 20.0)
			leash.style = style.duplicate()
			leash.style.batched = batched
			stage.level.add_child(leash)
	await _wait(0.2)


func play(seconds: float) -> void:
	Engine.physics_ticks_per_second = stage.one_of(TICK_RATES)
	get_tree().physics_interpolation = stage.chance(0.3)
	Leash.set_drawing_forced(stage.chance(0.25))
	_pace = stage.one_of(PACES)
	_playing = true
	for move in OPENING_MOVES:
		_moves.make("add_thing" if move < OPENING_MOVES * 0.7 else "add_leash")
	await _wait(seconds)
	_playing = false
	_moves.collect_from_workers()


## Ends the game in one of the ways that a level can end.
func finish() -> void:
	await _let_freed_leashes_go()
	if stage.guest != null:
		await _let_guest_catch_up(stage.guest)
	get_tree().paused = false
	Engine.time_scale = 1.0
	stage.free_shelved()
	match stage.one_of(["dispose", "free", "change_scene", "queue_free"]):
		"dispose":
			for leash: Leash in stage.all("Leash"):
				leash.dispose()
			await _wait(0.2)
			audit.inspect_untied()
		"free":
			stage.level.free()
		"change_scene":
			get_tree().change_scene_to_packed(stage.effect)
	await _wait(0.1)


## A leash that a worker frees by itself lasts for half a second of real time.
func _let_freed_leashes_go() -> void:
	for _try in 200:
		if stage.workers.has_freed_all():
			return
		OS.delay_msec(10)
		await get_tree().process_frame
	audit.require(false, "a node that a worker freed is still there")


func _let_guest_catch_up(guest: Guest) -> void:
	get_tree().paused = true
	await _wait(0.2)
	guest.spawn_things()
	for _try in roundi(LONGEST_CATCH_UP * 10.0):
		if guest.difference().is_empty():
			break
		await _wait(0.1)
	audit.require(guest.difference().is_empty(), "the guest differs: " + guest.difference())
	audit.count("guests that agreed")


func _wait(seconds: float) -> void:
	for _each in roundi(seconds * 60.0):
		await get_tree().process_frame


## Half of the moves are made in frames, and half in ticks.
func _maybe_move(delta: float) -> void:
	if stage.chance(_pace * delta / 2.0):
		_moves.make_any()


## Listens to a node, whoever made it.
func _watch(node: Node) -> void:
	var kind := node.get_class()
	if node.has_meta("watched") or not (kind in CLASSES or node.is_in_group("thing")):
		return
	if stage.guest != null and stage.guest.is_ancestor_of(node):
		return
	node.set_meta("watched", true)
	var id := node.get_instance_id()
	for event: String in ["tree_entered", "tree_exiting"]:
		Relay.listen(Signal(node, event), _on_tree_signal.bind(id, HANDLER_CHANCE / 3.0))
	if node.has_signal("moved"):
		Relay.listen(Signal(node, "moved"), _on_tree_signal.bind(id, 0.01))
	if kind not in CLASSES:
		return
	node.add_to_group(kind)
	audit.watch(node)
	if node is Leash and stage.level.is_ancestor_of(node) and stage.chance(0.3):
		# As if it were part of the scene, which a load restores in place.
		node.owner = stage.level
	for event in ClassDB.class_get_signal_list(kind, true):
		Relay.listen(Signal(node, event.name), _on_signal.bind(id, event.name), event.args.size())
	_on_tree_signal(id, HANDLER_CHANCE / 3.0)


func _on_signal(emitter: int, event: String) -> void:
	audit.count(event)
	_react(emitter, HANDLER_CHANCE)


func _on_tree_signal(emitter: int, likelihood: float) -> void:
	stage.tree_locks += 1
	_react(emitter, likelihood)
	stage.tree_locks -= 1


func _react(emitter: int, likelihood: float) -> void:
	if stage.workers.is_busy() and not _is_in_tree(emitter):
		# It may be a worker's.
		return
	if _playing and stage.emitters.size() < DEEPEST_HANDLER and stage.chance(likelihood):
		audit.count("moves in handlers")
		stage.emitters.append(emitter)
		_moves.make_any()
		stage.emitters.pop_back()


func _is_in_tree(id: int) -> bool:
	var node := instance_from_id(id) as Node
	return node != null and node.is_inside_tree()
