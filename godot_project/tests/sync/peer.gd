extends SceneTree
## One Godot process of `test_processes`. It plays at random, and prints what it sees.
##
## Arguments after `--`: the port to join or 0 to host, a seed, how many actions to take, and a file
## whose arrival means "quit".

const TICKS_AN_ACTION := 3
const CRATES := 4
## ms. It never outlives a test that has crashed.
const LIFETIME := 85000

var arena: Arena
var random := RandomNumberGenerator.new()

var _stop_file: String
var _last_state := ""


func _initialize():
	Engine.max_fps = 60
	var arguments := OS.get_cmdline_user_args()
	random.seed = int(arguments[1])
	_stop_file = arguments[3]
	await process_frame
	arena = Arena.new()
	root.add_child(arena)
	arena.sync.max_requests_per_second = 60.0
	arena.sync.leash_replicated.connect(_watch)
	if arguments[0] == "0":
		_host()
	else:
		arena.join(int(arguments[0]))
	while not (arena.sync.is_synchronized() and arena.player() != null and _players() >= 3):
		await physics_frame
	var count := int(arguments[2])
	for index in count:
		await arena.ticks(TICKS_AN_ACTION)
		if arena.id == 1 and random.randf() < 0.7:
			_direct()
		else:
			_play()
		if index == count / 3:
			_say("midway")
	arena.player().wish = Vector3.ZERO
	_say("done")


func _process(_delta):
	if arena != null and Engine.get_process_frames() % 15 == 0 and arena.sync.is_synchronized():
		var state := arena.state()
		if state != _last_state:
			_last_state = state
			_say("state", state)
	return FileAccess.file_exists(_stop_file) or Time.get_ticks_msec() > LIFETIME


func _say(word: String, text := "") -> void:
	print("@@", word, " ", text)


func _host() -> void:
	_say("port", str(arena.host()))
	_say("jolt", str(LeashTest.is_jolt()))
	_admit(1)
	arena.multiplayer.peer_connected.connect(_admit)
	for index in CRATES:
		arena.spawn("crate", "Crate%d" % index, Vector3(3 * index - 5, 0.5, 3))


func _admit(peer: int) -> void:
	arena.spawn("player", "Player%d" % peer, Vector3(2 * _players() - 3, 0.9, 0), peer)


func _players() -> int:
	return arena.get_children().filter(func(child): return child is Walker).size()


func _watch(leash: Leash) -> void:
	var id := arena.sync.get_network_id(leash)
	leash.broke.connect(func(_position, _tension): _say("snapped", str(id)))


func _pick(choices: Array) -> Variant:
	return null if choices.is_empty() else choices[random.randi() % choices.size()]


func _thing() -> Node3D:
	return _pick(
		arena.get_children().filter(
			func(child): return child.name.match("Post*") or child is RigidBody3D
		)
	)


## What any player does.
func _play() -> void:
	var tool := arena.artifact()
	var thing := _thing()
	var leash: Leash = _pick(arena.ropes())
	match random.randi() % 10:
		0, 1, 2, 3:
			tool.use_on(thing, thing.global_position)
		4:
			tool.drop()
		5:
			if leash != null:
				tool.untie(leash, thing.global_position)
		6:
			arena.grapple().attach_to(arena.get_node("Hook"), Vector3.ZERO)
		7:
			arena.grapple().release()
		8:
			for held in tool.get_held_leashes().slice(-1):
				held.reel_to(random.randf_range(7.0, 10.0), 5.0)
		9:
			arena.player().wish = Vector3(random.randf_range(-2, 2), 0, random.randf_range(-2, 2))


## What the server's own scripts do.
func _direct() -> void:
	var thing := _thing()
	var leash: Leash = _pick(arena.ropes().filter(func(rope): return rope.get_parent() == arena))
	match random.randi() % 10 if leash != null else 0:
		0, 1:
			var post := arena.get_node("Post%d" % (random.randi() % Arena.POSTS))
			arena.rope(post, thing, 14.0, {offset_a = Vector3.UP, style = LeashStyle.new()})
		2:
			leash.snap()
		3:
			leash.dispose()
		4:
			if not leash.references_object(thing):
				leash.node_a = thing
		5:
			leash.stiffness = random.randf_range(100.0, 900.0)
			leash.break_force = _pick([300.0, 1500.0, INF])
		6:
			leash.reel_to(random.randf_range(6.0, 14.0), 6.0)
		7:
			leash.obstruction = random.randi() % 2
			if leash.style != null:
				leash.style.width = random.randf()
		8:
			leash.mode = Leash.MODE_RATCHET
			leash.min_length = 6.0
		9:
			if thing is RigidBody3D:
				arena.remove_child(thing)
				thing.queue_free()
				arena.spawn("crate", "Crate%d" % random.randi(), thing.position)
