extends NetTest
## A client joins a level with more ropes than a transport's queue holds.

const FlakyPeer := preload("res://soak/flaky_peer.gd")
const LOOPBACK := "127.0.0.1"


## One peer's copy of a row of posts.
func fence(posts: int) -> Node:
	var world := new_world()
	var level := Node3D.new()
	level.name = "Level"
	for index in posts:
		place(Marker3D.new(), Vector3.RIGHT * index, level).name = str(index)
	level.add_child(LeashSync.new(), true)
	world.add_child(level)
	return level


func string_up(level: Node, count: int) -> Array:
	var ropes := []
	for index in count:
		ropes.append(Leash.between(level.get_child(index), level.get_child(index + 1), 1.5 + index))
	ropes.map(level.add_child)
	return ropes


func lengths(level: Node) -> Array:
	var found := level.get_children().filter(
		func(child): return child is Leash and not child.is_queued_for_deletion()
	)
	var all := found.map(func(leash): return leash.max_length)
	all.sort()
	return all


func link(host_level: Node, guest_level: Node, transport: String) -> void:
	var ends := []
	match transport:
		"websocket":
			var probe := TCPServer.new()
			probe.listen(0, LOOPBACK)
			port = probe.get_local_port()
			probe.stop()
			ends = [WebSocketMultiplayerPeer.new(), WebSocketMultiplayerPeer.new()]
			ends[0].create_server(port, LOOPBACK)
			ends[1].create_client("ws://%s:%d" % [LOOPBACK, port])
		"enet":
			ends = [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
			ends[0].set_bind_ip(LOOPBACK)
			ends[0].create_server(0)
			ends[1].create_client(LOOPBACK, ends[0].host.get_local_port())
	host_level.multiplayer.multiplayer_peer = ends[0]
	guest_level.multiplayer.multiplayer_peer = ends[1]


## Sockets take real time.
func until_true(condition: Callable, what: String) -> void:
	await until(
		func():
			OS.delay_usec(200)
			return condition.call(),
		what,
		120.0
	)


## Set LEASH_JOIN_ROPES for more.
func join_many(transport: String) -> void:
	var count := maxi(2000, int(OS.get_environment("LEASH_JOIN_ROPES")))
	var levels := [fence(count + 1), fence(count + 1)]
	string_up(levels[0], count)
	link(levels[0], levels[1], transport)
	await until_true(levels[1].get_node("LeashSync").is_synchronized, "the client joins")
	check(lengths(levels[1]) == lengths(levels[0]), "%d arrived" % lengths(levels[1]).size())


func test_thousands_of_ropes_arrive_over_websocket():
	await join_many("websocket")


func test_thousands_of_ropes_arrive_over_enet():
	await join_many("enet")


func test_ropes_that_change_during_a_join_over_a_link_that_refuses_and_loses_packets():
	var levels := [fence(501), fence(501)]
	var ropes := string_up(levels[0], 500)
	FlakyPeer.link(levels[0].multiplayer, levels[1].multiplayer, 0)
	for turn in 100:
		ropes.pop_at(3 * turn).dispose()
		ropes[turn].stiffness += 1.0
		ropes[-1 - turn].reel_to(1.0, 1000.0)
		await ticks(1)
	await until(levels[1].get_node("LeashSync").is_synchronized, "the client joins")
	await until(func(): return lengths(levels[1]) == lengths(levels[0]), "they agree")
	equal(lengths(levels[1]).size(), 400)
	equal(lengths(levels[1]), lengths(levels[0]))


func test_a_client_that_stops_reading_is_sent_little_and_catches_up():
	var levels := [fence(301), fence(301)]
	var ropes := string_up(levels[0], 300)
	link(levels[0], levels[1], "websocket")
	await until_true(levels[1].get_node("LeashSync").is_synchronized, "the client joins")
	var sent := func(): return levels[0].get_node("LeashSync").get_statistics().bytes_sent
	var before: int = sent.call()
	get_tree().multiplayer_poll = false
	for leash in ropes:
		leash.reel_to(leash.max_length + 2.0, 1.0)
	await each_tick(3.0, levels[0].multiplayer.poll)
	get_tree().multiplayer_poll = true
	below(sent.call() - before, 65535 / 2.0 + 100.0)
	await until_true(func(): return lengths(levels[1]) == lengths(levels[0]), "it catches up")
	equal(lengths(levels[1])[0], 3.5)
