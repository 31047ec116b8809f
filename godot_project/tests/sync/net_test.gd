class_name NetTest
extends RopeTest
## Several peers in this process, each in its own world, talking over ENet on 127.0.0.1.

const Relay := preload("relay.gd")

var server: Arena
var port: int
## Seconds each way, for clients that join from now on.
var delay := 0.1
## The reasons of `request_refused`, in order.
var refusals := []

var _branches: Array[NodePath] = []


func _exit_tree():
	disconnect_all()


func disconnect_all() -> void:
	for branch in _branches:
		get_tree().get_multiplayer(branch).multiplayer_peer = null
		get_tree().set_multiplayer(null, branch)
	_branches.clear()


## A world with a multiplayer API of its own.
func new_world() -> SubViewport:
	var world := SubViewport.new()
	world.own_world_3d = true
	add_child(world)
	_branches.append(world.get_path())
	get_tree().set_multiplayer(SceneMultiplayer.new(), world.get_path())
	return world


## A peer that is not online yet.
func new_arena() -> Arena:
	var arena := Arena.new()
	new_world().add_child(arena)
	return arena


func host() -> void:
	server = new_arena()
	port = server.host()
	server.sync.request_refused.connect(func(_peer, reason): refusals.append(reason))


## Connects a client, and gives it a player if `at` is a place.
func join(at = null, client := new_arena()) -> Arena:
	var relay := Relay.new()
	relay.delay = delay
	add_child(relay)
	client.join(relay.open(port))
	await until(client.sync.is_synchronized, "the client joins")
	if at != null:
		server.spawn("player", "Player%d" % client.id, at, client.id)
		await until(func(): return client.player() != null, "the player spawns")
		await settle()
	return client


## Waits for a few round trips.
func settle() -> void:
	await seconds(0.3 + 4.0 * delay)


func until(condition: Callable, what: String, limit := 20.0) -> bool:
	for _tick in roundi(limit / tick_time()):
		if condition.call():
			return true
		await ticks(1)
	return check(false, "timed out: " + what)


func agree(clients: Array) -> void:
	await settle()
	for client in clients:
		equal(client.state(), server.state())


## The client's copy of a leash of the server's.
func twin(client: Arena, leash: Leash) -> Leash:
	return client.sync.find_leash(server.sync.get_network_id(leash))


func click(arena: Arena, title: String, peer := arena.id) -> int:
	var target: Node3D = arena.get_node(title)
	return arena.artifact(peer).use_on(target, target.global_position)
