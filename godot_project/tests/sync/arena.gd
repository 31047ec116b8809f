class_name Arena
extends RopeTest
## One peer's copy of a small game: posts, and crates and players that a MultiplayerSpawner spawns
## and MultiplayerSynchronizers move. It borrows the tests' builders.

const LOOPBACK := "127.0.0.1"
const POSTS := 4

var sync := LeashSync.new()
var spawner := MultiplayerSpawner.new()
var transport: ENetMultiplayerPeer
var id: int:
	get:
		return transport.get_unique_id()


func _init():
	name = "Arena"
	ground().name = "Ground"
	for index in POSTS:
		block(Vector3(4 * index - 6, 1, -4), Vector3(0.5, 2, 0.5)).name = "Post%d" % index
	var hook := block(Vector3(0, 12, 0), Vector3.ONE * 0.2)
	hook.name = "Hook"
	hook.add_to_group("grappling_node")
	sync.name = "Sync"
	add_child(sync)
	spawner.name = "Spawner"
	spawner.spawn_function = _make
	spawner.spawn_path = ^".."
	add_child(spawner)


## Returns the port.
func host() -> int:
	transport = ENetMultiplayerPeer.new()
	transport.set_bind_ip(LOOPBACK)
	transport.create_server(0)
	multiplayer.multiplayer_peer = transport
	transport.peer_connected.connect(_never_throttle)
	return transport.host.get_local_port()


func join(port: int) -> void:
	transport = ENetMultiplayerPeer.new()
	transport.create_client(LOOPBACK, port)
	multiplayer.multiplayer_peer = transport


## On the server. `kind` is "player", "crate" or "ball".
func spawn(kind: String, title: String, at: Vector3, peer := 1, mass := 10.0) -> Node3D:
	return spawner.spawn({kind = kind, title = title, at = at, peer = peer, mass = mass})


func player(peer := id) -> Walker:
	return get_node_or_null("Player%d" % peer)


func artifact(peer := id) -> LeashArtifact:
	return player(peer).get_node("Artifact")


func grapple(peer := id) -> LeashGrapple:
	return player(peer).get_node("Grapple")


func grip(peer := id) -> LeashGrip:
	return player(peer).get_node("Grip")


## The live leashes, by network id.
func ropes() -> Array:
	var found := []
	var ahead := get_children(true)
	while not ahead.is_empty():
		var node: Node = ahead.pop_back()
		ahead.append_array(node.get_children(true))
		if node is Leash and sync.find_leash(sync.get_network_id(node)) == node:
			found.append(node)
	found.sort_custom(func(a, b): return sync.get_network_id(a) < sync.get_network_id(b))
	return found


## All that peers must agree on.
func state() -> String:
	var lines := []
	for leash in ropes():
		var line := {id = sync.get_network_id(leash), reeling = leash.is_reeling()}
		line.grips = _plain(leash.get_grips())
		line.corners = leash.get_path_points().size()
		for property in ClassDB.class_get_property_list("Leash", true):
			if property.usage & PROPERTY_USAGE_STORAGE:
				line[property.name] = _plain(leash.get(property.name))
		lines.append(line)
	var hands := {}
	for body in get_children():
		if body is Walker:
			var held: Array = body.get_node("Artifact").get_held_leashes()
			hands[str(body.name)] = [
				held.map(sync.get_network_id), _plain(body.get_node("Grapple").get_target())
			]
	return JSON.stringify({ropes = lines, hands = hands}, "", true, true)


func _plain(value: Variant) -> Variant:
	if value is Array:
		return value.map(_plain)
	if value is Node:
		return str(get_path_to(value))
	if value is LeashStyle:
		return [value.color, value.width]
	return "inf" if value is float and is_inf(value) else value


func _make(order: Dictionary) -> Node3D:
	var body: PhysicsBody3D
	var is_own: bool = order.peer == id
	if order.kind == "player":
		body = _make_player()
		body.ready.connect(body.set_physics_process.bind(is_own))
	else:
		body = crate(order.at, order.mass) if order.kind == "crate" else ball(order.at, order.mass)
		body.freeze = not is_own
		body.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
		body.collision_mask &= int(is_own)
		remove_child(body)
		body.request_ready()
	body.name = order.title
	body.position = order.at
	var synchronizer := MultiplayerSynchronizer.new()
	synchronizer.name = "Synchronizer"
	synchronizer.replication_interval = 0.0
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.replication_config.add_property(^".:transform")
	synchronizer.replication_config.property_set_spawn(^".:transform", false)
	body.add_child(synchronizer)
	body.set_multiplayer_authority(order.peer)
	return body


func _make_player() -> Walker:
	var capsule := CapsuleShape3D.new()
	capsule.height = 1.8
	var body: Walker = add_shape(Walker.new(), capsule)
	body.collision_layer = 0
	for tool in [LeashArtifact.new(), LeashGrapple.new(), LeashGrip.new()]:
		tool.name = tool.get_class().trim_prefix("Leash")
		body.add_child(tool)
	return body


## ENet drops unreliable packets when the round trip varies, as it does on a busy machine.
func _never_throttle(peer: int) -> void:
	transport.get_peer(peer).throttle_configure(5000, 2, 0)
