extends NetTest

const STANDING := Vector3(0, 0.9, 0)


func test_a_client_leashes_ties_unties_and_drops():
	host()
	var client := await join(STANDING)
	var watcher := await join(STANDING)
	var tool := client.artifact()
	var heard := [record(tool.leash_created), record(tool.leash_tied)]
	equal(click(client, "Post0"), LeashArtifact.RESULT_CREATED)
	equal(client.ropes(), [], "it waits for the authority")
	click(client, "Post1")
	await agree([client, watcher])
	equal(click(client, "Post0"), LeashArtifact.RESULT_TIED)
	await agree([client, watcher])
	var ropes := client.ropes()
	equal([heard, tool.get_held_leashes()], [[ropes, [ropes[1]]], [ropes[0]]])

	check(tool.untie(ropes[1], client.get_node("Post1").position))
	await agree([client, watcher])
	equal([tool.get_held_leashes(), ropes[1].node_a], [ropes, client.get_node("Post0")])

	equal(click(watcher, "Post3", client.id), LeashArtifact.RESULT_IGNORED)
	check(not watcher.artifact(client.id).drop())
	var reasons := record(server.ropes()[1].disposed)
	check(tool.drop())
	await agree([client, watcher])
	equal([reasons, server.ropes().size()], [[Leash.REASON_DROPPED], 1])
	tool.equipped = false
	await agree([client, watcher])
	equal([server.ropes(), refusals], [[], []])


func test_a_grapple_hooks_at_once_and_keeps_its_rope_when_the_answer_comes():
	host()
	var client := await join(STANDING)
	var watcher := await join(STANDING)
	var hook := client.get_node("Hook")
	var seen := watcher.grapple(client.id)
	var own := [record(client.grapple().attached), record(client.grapple().released)]
	var others := [record(seen.attached), record(seen.released)]
	check(client.grapple().attach_to(hook, Vector3.ZERO))
	var leash := client.grapple().get_leash()
	await agree([client, watcher])
	equal([client.ropes(), own], [[leash], [[hook], []]])

	client.grapple().break_tether_velocity = 1.0
	client.player().jumps = true
	await agree([client, watcher])
	equal(own[1], [LeashGrapple.RELEASE_TOO_FAST])
	equal(others, [[watcher.get_node("Hook")], [LeashGrapple.RELEASE_TOO_FAST]])


func test_taps_faster_than_the_round_trip_leave_no_rope_behind():
	host()
	var client := await join(STANDING)
	var hooks := record(client.grapple().attached)
	for _tap in 4:
		client.grapple().attach_to(client.get_node("Hook"), Vector3.ZERO)
		await ticks(3)
		client.grapple().release()
		await ticks(3)
	await seconds(3.0)
	equal([server.ropes(), client.ropes(), hooks.size(), refusals], [[], [], 4, []])


func test_only_its_own_player_works_a_tool():
	host()
	var client := await join(STANDING)
	server.spawn("player", "Player1", STANDING)
	await settle()
	var clicks := {}
	for arena in [server, client]:
		for peer in [1, client.id]:
			clicks[[arena.id, peer]] = record(arena.artifact(peer).used)
		var press := InputEventMouseButton.new()
		press.button_index = MOUSE_BUTTON_LEFT
		press.pressed = true
		arena.get_viewport().push_input(press)
	await ticks(2)
	for pair in clicks:
		equal(clicks[pair].size(), int(pair[0] == pair[1]), str(pair))


## The client has altered its own copy of the game, so that its tools send what they should not.
func test_the_authority_checks_owner_range_layers_and_equipment():
	host()
	var client := await join(STANDING)
	var victim := await join(STANDING)
	click(victim, "Post0")
	for arena in [server, client]:
		arena.block(Vector3(0, 1, 40)).name = "Far"
		arena.get_node("Post1").collision_layer = 2
	await settle()
	var tool := client.artifact()
	var cheats := [
		["range", func(): click(client, "Far")],
		["layers", func(): click(client, "Post1")],
		["layers", func(): tool.use_on(client.get_node("Far"), Vector3(0, 5, 0))],
		["owner", func(): click(client, "Post2", victim.id)],
		["owner", func(): client.artifact(victim.id).get_held_leashes()[0].reel_to(1.0, 1.0)],
		["target", func(): tool.use_on(client.block(Vector3.ONE), Vector3.ONE)],
	]
	client.artifact(victim.id).set_multiplayer_authority(client.id)
	# A fresh record makes the client think that the victim's leash is in its own hand.
	server.ropes()[0].offset_a = Vector3(0, 0.1, 0)
	await settle()
	var before := server.state()
	for cheat in cheats:
		cheat[1].call()
		await settle()
		equal([refusals.pop_back(), refusals, server.state()], [cheat[0], [], before])

	var releases := record(client.grapple().released)
	server.grapple(client.id).max_range = 5.0
	check(client.grapple().attach_to(client.get_node("Hook"), Vector3.ZERO))
	server.artifact(client.id).equipped = false
	click(client, "Post2")
	client.artifact(victim.id).drop()
	await settle()
	refusals.sort()
	equal([refusals, server.state()], [["owner", "range", "unequipped"], before])
	equal(releases, [LeashGrapple.RELEASE_TARGET_LOST])


func test_a_flood_gets_no_more_than_the_rate_and_the_count():
	host()
	var client := await join(STANDING)
	var ground_body := client.get_node("Ground")
	for _click in 300:
		client.artifact().take_another(ground_body, Vector3.ZERO)
	await agree([client])
	equal([server.ropes().size(), refusals.front()], [10, "rate"])

	server.sync.max_leashes_per_peer = 12
	await seconds(1.0)
	for _click in 5:
		client.artifact().take_another(ground_body, Vector3.ZERO)
	await agree([client])
	equal([server.ropes().size(), refusals.back()], [12, "count"])


func test_replayed_and_damaged_packets_change_nothing():
	delay = 0.0
	host()
	var packets := []
	server.multiplayer.peer_packet.connect(func(_peer, bytes): packets.append(bytes))
	var victim := await join(Vector3(0, 5, 0))
	victim.multiplayer.peer_packet.connect(func(_peer, bytes): packets.append(bytes))
	var forger := await join()
	click(victim, "Post0")
	victim.grapple().attach_to(victim.get_node("Hook"), Vector3.ZERO)
	await settle()
	victim.grapple().get_leash().reel_to(10.0, 5.0)
	await seconds(3.0)
	var before := server.state()
	var genuine := packets.duplicate()
	var random := RandomNumberGenerator.new()
	random.seed = 6
	for turn in 1500:
		var bytes: PackedByteArray = genuine[turn % genuine.size()].duplicate()
		if turn >= genuine.size():
			bytes[random.randi_range(8, bytes.size() - 1)] = random.randi() % 256
			bytes = bytes.slice(0, random.randi_range(9, 2 * bytes.size()))
		forger.multiplayer.send_bytes(bytes, 0)
		await ticks(int(turn % 10 == 0))
	await agree([victim])
	equal(server.state(), before)
	check("owner" in refusals and "malformed" in refusals, str(refusals))


func test_a_peer_that_leaves_loses_its_held_leashes_and_keeps_its_tied_ones():
	host()
	var client := await join(STANDING)
	var watcher := await join()
	for title in ["Post0", "Post1", "Post0"]:
		click(client, title)
		await settle()
	client.grapple().attach_to(client.get_node("Hook"), Vector3.ZERO)
	await settle()
	var ropes := server.ropes()
	var reasons := [record(ropes[0].disposed), record(ropes[2].disposed)]
	client.transport.close()
	await agree([watcher])
	equal(server.ropes(), [ropes[1]])
	equal(reasons, [[Leash.REASON_UNEQUIPPED], [Leash.REASON_UNEQUIPPED]])
	check(not client.sync.is_synchronized())
