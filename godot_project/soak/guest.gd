extends SubViewport
## A client that joins the game late, over a bad link. Its level has a stand-in for each thing.

const FlakyPeer := preload("res://soak/flaky_peer.gd")
const Stage := preload("res://soak/stage.gd")

var _stage: Stage
var _level := Node3D.new()
var _sync := LeashSync.new()
var _host_sync := LeashSync.new()
var _branches: Array[NodePath] = []


func _init(stage: Stage) -> void:
	_stage = stage
	own_world_3d = true
	add_child(_level)


func _exit_tree() -> void:
	for branch in _branches:
		get_tree().set_multiplayer(null, branch)
	if is_instance_valid(_host_sync):
		_host_sync.name = "Closed"
		_host_sync.queue_free()


func join() -> void:
	_branches = [_stage.level.get_path(), _level.get_path()]
	for branch in _branches:
		get_tree().set_multiplayer(SceneMultiplayer.new(), branch)
	_sync.name = "Sync"
	_host_sync.name = "Sync"
	_level.add_child(_sync)
	_stage.level.add_child(_host_sync)
	spawn_things()
	FlakyPeer.link(_stage.level.multiplayer, _level.multiplayer, _stage.dice.randi())


## Those that have gone stay, as if their despawn were late.
func spawn_things() -> void:
	for thing: Node3D in _stage.all("thing"):
		var path := _stage.level.get_path_to(thing)
		var parent := _level.get_node_or_null(_stage.level.get_path_to(thing.get_parent()))
		if parent != null and not _level.has_node(path) and "@" not in thing.name:
			var is_tool := thing is LeashArtifact or thing is LeashGrapple
			var twin: Node3D = ClassDB.instantiate(thing.get_class() if is_tool else "Marker3D")
			twin.name = thing.name
			twin.position = thing.position
			parent.add_child(twin)


## How it differs from the host; empty when it does not.
func difference() -> String:
	if not _sync.is_synchronized():
		return "it is not synchronized"
	var theirs := _by_id(_stage.level, _host_sync)
	var ours := _by_id(_level, _sync)
	for id in ours:
		if id not in theirs:
			return "it has leash %d, which the host has not" % id
		if ours[id].enabled and not is_equal_approx(ours[id].max_length, theirs[id].max_length):
			return "leash %d has another length" % id
	var absent: int = theirs.size() - ours.size() - _sync.get_statistics().waiting
	return "it lacks %d leashes" % absent if absent > 0 else ""


func _by_id(level: Node, sync: LeashSync) -> Dictionary[int, Leash]:
	var leashes: Dictionary[int, Leash] = {}
	for leash: Leash in level.find_children("*", "Leash", true, false):
		var id := sync.get_network_id(leash)
		if sync.find_leash(id) == leash:
			leashes[id] = leash
	return leashes
