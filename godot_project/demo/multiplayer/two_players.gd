extends Node3D
## Two players and some crates. Godot's own nodes replicate the bodies, and one LeashSync the ropes.

const PLAYER := preload("net_player.tscn")
const SERVER := 1

@export var port := 47613
## The address that the host listens on. "*" lets other computers join.
@export var bind_address := "*"

@onready var _hud: DemoHud = %Hud
@onready var _sync: LeashSync = $LeashSync
@onready var _spawner: MultiplayerSpawner = $Spawner


func _ready() -> void:
	_spawner.spawn_function = _make_player
	multiplayer.peer_connected.connect(_admit)
	multiplayer.peer_disconnected.connect(_see_off)
	multiplayer.connection_failed.connect(_leave.bind("Nobody is hosting there"))
	multiplayer.server_disconnected.connect(_leave.bind("The host has left"))
	_sync.leash_replicated.connect(_watch)
	%Host.pressed.connect(host)
	%Join.pressed.connect(join)
	%Host.grab_focus()


func _exit_tree() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func _process(_delta: float) -> void:
	if _sync.is_synchronized():
		_hud.set_line(&"players", "Players: %d of 2" % $Players.get_child_count())
		_hud.set_line(&"sent", "Rope data sent: %d bytes" % _sync.get_statistics().bytes_sent)


func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(bind_address)
	if peer.create_server(port, 1) != OK:
		_hud.notify("Port %d is in use. Press Join instead." % port)
		return
	_go_online(peer)
	_admit(SERVER)


func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client((%Address as LineEdit).text.strip_edges(), port) != OK:
		_hud.notify("That is not an address")
		return
	_go_online(peer)
	_hud.set_line(&"players", "Connecting…")


func _go_online(peer: ENetMultiplayerPeer) -> void:
	multiplayer.multiplayer_peer = peer
	%Lobby.hide()
	_freeze_props(not multiplayer.is_server())


## A client's props are only pictures of the host's.
func _freeze_props(frozen: bool) -> void:
	for prop: RigidBody3D in $Props.get_children():
		prop.freeze = frozen


func _leave(notice: String) -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	for player in $Players.get_children():
		player.queue_free()
	_freeze_props(false)
	_hud.remove_line(&"players")
	_hud.remove_line(&"sent")
	_hud.notify(notice)
	%Lobby.show()


func _admit(peer: int) -> void:
	if multiplayer.is_server():
		_spawner.spawn(peer)


func _see_off(peer: int) -> void:
	if multiplayer.is_server():
		$Players.get_node(str(peer)).queue_free()
		_hud.notify("The other player has left")


func _make_player(peer: int) -> Node:
	var player: Node3D = PLAYER.instantiate()
	player.name = str(peer)
	player.position = Vector3(-2.0 if peer == SERVER else 2.0, 0.95, 5.0)
	# This takes in the LeashArtifact, which then answers to that player alone.
	player.set_multiplayer_authority(peer)
	return player


func _watch(leash: Leash) -> void:
	leash.broke.connect(_on_leash_broke)


func _on_leash_broke(_position: Vector3, tension: float) -> void:
	_hud.notify("Snapped at %d N" % tension)
