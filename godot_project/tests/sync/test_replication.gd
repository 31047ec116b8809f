extends NetTest


func post(index: int, arena := server) -> Node3D:
	return arena.get_node("Post%d" % index)


func test_a_leash_lives_and_ends_alike_on_a_client():
	host()
	var client := await join()
	var arrivals := record(client.sync.leash_replicated)
	var style := LeashStyle.new()
	var leash := server.rope(post(0), post(1), 6.0, {style = style, break_force = INF})
	await agree([client])
	var copy := twin(client, leash)
	equal([arrivals, copy.node_b, copy.break_force], [[copy], post(1, client), INF])

	leash.node_b = post(2)
	leash.guides = [server.get_node("Hook")]
	leash.max_length = 30.0
	leash.stiffness = 77.0
	style.color = Color.RED
	await agree([client])
	equal([copy.node_b, copy.stiffness, copy.style.color], [post(2, client), 77.0, Color.RED])

	var heard := [record(copy.reel_finished), record(copy.tightened), record(copy.disposed)]
	leash.reel_to(20.0, 5.0)
	await seconds(1.0)
	check(copy.is_reeling() and copy.max_length < 28.0 and copy.max_length > leash.max_length)
	await seconds(2.0)
	equal(copy.max_length, 20.0)
	within(copy.get_tension(), 77.0 * (leash.get_span() - 20.0), 0.03)

	var snaps := []
	copy.broke.connect(func(_position, tension): snaps.append(tension))
	var tension := leash.get_tension()
	leash.break_force = 1.0
	await agree([client])
	equal([heard, snaps.size()], [[[true], [true], [Leash.REASON_SNAPPED]], 1])
	within(snaps[0], tension, 1e-6)


func test_a_rope_that_snaps_at_birth_is_seen_to_snap():
	allow_error(EARLY_SNAP)
	host()
	var client := await join()
	var reasons := []
	var note := func(reason, leash): reasons.append([reason, client.sync.get_network_id(leash)])
	client.sync.leash_replicated.connect(func(leash): leash.disposed.connect(note.bind(leash)))
	server.rope(post(0), post(3), 1.0)
	await settle()
	equal(reasons, [[Leash.REASON_SNAPPED, 1]])


func test_a_late_joiner_gets_everything_and_its_scene_is_not_doubled():
	host()
	var late := new_arena()
	for arena in [server, late]:
		arena.rope(post(0, arena), post(1, arena), 9.0).name = "Kept"
		arena.rope(post(1, arena), post(2, arena), 9.0).name = "Cut"
	var kept := late.get_node("Kept")
	server.get_node("Kept").damping = 3.0
	server.get_node("Cut").snap()
	var early := await join(Vector3(0, 0.9, 0))
	for title in ["Post3", "Post2"]:
		click(early, title)
		early.artifact().take_another(early.get_node("Ground"), Vector3.ZERO)
	early.grapple().attach_to(early.get_node("Hook"), Vector3.ZERO)
	await settle()
	equal(server.ropes().size(), 6)
	var joined := record(late.sync.synchronized)
	await join(null, late)
	await agree([early, late])
	equal([joined, late.get_node("Kept"), kept.damping], [[true], kept, 3.0])
	check(not late.has_node("Cut"))


func test_an_end_that_has_not_spawned_is_tied_when_it_does():
	host()
	var client := await join()
	var buoys := [Marker3D.new(), Marker3D.new()]
	for buoy in buoys:
		buoy.set_meta("leash_id", "buoy")
	server.add_child(buoys[0])
	var leash := server.rope(post(0), buoys[0], 20.0)
	await settle()
	leash.damping = 1.0
	await seconds(4.0)
	equal([client.ropes(), client.sync.get_statistics().waiting], [[], 1])
	post(1, client).add_child(buoys[1])
	await ticks(2)
	equal([twin(client, leash).node_b, twin(client, leash).damping], [buoys[1], 1.0])

	# Out of sight and back, as a MultiplayerSynchronizer's visibility does it.
	post(1, client).remove_child(buoys[1])
	await settle()
	equal(client.ropes(), [])
	client.add_child(buoys[1])
	await ticks(2)
	equal(twin(client, leash).node_b, buoys[1])


func test_a_client_decides_nothing():
	host()
	var client := await join()
	var leash := server.rope(post(0), post(1), 5.0, {obstruction = Leash.OBSTRUCTION_BREAK})
	await settle()
	var before := server.state()
	var copy := twin(client, leash)
	var reasons := record(copy.disposed)
	copy.snap()
	copy.dispose()
	copy.max_length = 1.0
	copy.reel_to(0.0, 5.0)
	copy.stiffness = 1.0
	copy.node_a = post(3, client)
	post(1, client).position.x = 100.0
	var own := client.rope(post(2, client), post(3, client), 9.0)
	check("only the authority" in LeashSave.from_json(client, LeashSave.to_json(client)).error)
	await seconds(3.5)
	equal([client.state(), server.state(), reasons], [before, before, []])
	check(not is_instance_valid(own))
	copy.free()
	await seconds(2.5)
	equal(client.state(), before)


func test_resting_ropes_send_nothing():
	host()
	var client := await join(Vector3(3, 9, 0))
	var weight := server.spawn("crate", "Weight", Vector3(0, 7.75, 0))
	var leash := server.rope(server.get_node("Hook"), weight, 4.0)
	server.rope(post(0), post(1), 6.0, {style = LeashStyle.new()})
	await seconds(2.0)
	click(client, "Post2")
	await seconds(8.0)
	equal(client.ropes().size(), 3)
	within(twin(client, leash).get_tension(), 10.0 * G, 0.03)
	var before := [server.sync.get_statistics(), client.sync.get_statistics()]
	await seconds(3.0)
	equal([server.sync.get_statistics(), client.sync.get_statistics()], before)

	leash.reel_to(9.0, 1.0)
	await seconds(1.0)
	var sent: int = server.sync.get_statistics().bytes_sent
	await seconds(2.0)
	var rate: float = (server.sync.get_statistics().bytes_sent - sent) / 2.0
	within(rate, 940, 0.05, "the figure in docs/multiplayer.md")


func test_bends_follow_the_authority_even_when_a_client_saw_another_way_round():
	host()
	var ends := []
	var client := await join()
	var late := new_arena()
	for arena in [server, client, late]:
		arena.anchor(Vector3(-2, 1, -8)).name = "Fixed"
		ends.append(arena.anchor(Vector3(0, 1, 0)))
		ends[-1].name = "Moving"
	var leash := server.rope(
		server.get_node("Fixed"), ends[0], 30.0, {obstruction = Leash.OBSTRUCTION_WRAP}
	)
	await settle()
	await each_tick(0.5, func(): ends[0].position.x -= 0.1)
	var corners := leash.get_path_points()
	equal(corners.size(), 4)
	ends[1].position = ends[0].position
	ends[2].position = ends[0].position
	twin(client, leash).reset()
	await join(null, late)
	await seconds(2.0)
	for arena in [client, late]:
		var seen := twin(arena, leash).get_path_points()
		if equal(seen.size(), corners.size()):
			near(seen[1], corners[1], 0.01)


func test_a_load_on_the_server_reaches_clients_while_paused():
	host()
	var client := await join(Vector3(0, 0.9, 0))
	click(client, "Post0")
	await settle()
	var text := LeashSave.to_json(server)
	client.artifact().drop()
	await settle()
	for peer in [server, client]:
		peer.get_parent().process_mode = Node.PROCESS_MODE_PAUSABLE
	get_tree().paused = true
	equal(LeashSave.from_json(server, text).leashes.size(), 1)
	await agree([client])
	equal(client.artifact().get_held_leashes().size(), 1)


func test_peers_may_replace_their_sync_at_different_times():
	host()
	var client := await join()
	server.rope(post(0), post(1), 6.0)
	for arena in [server, client, client, server]:
		await settle()
		arena.sync.free()
		await settle()
		server.rope(post(1), post(2), 6.0)
		arena.sync = LeashSync.new()
		arena.sync.name = "Sync"
		arena.add_child(arena.sync)
		await seconds(1.5)
		await agree([client])
		equal(client.find_children("*", "Leash", false, false).size(), server.ropes().size())


func test_a_handler_may_free_the_whole_game():
	host()
	var client := await join()
	client.sync.leash_replicated.connect(func(_leash): client.queue_free())
	server.rope(post(0), post(1), 6.0)
	await settle()
	check(not is_instance_valid(client))


func test_bad_settings_are_refused():
	var sync: LeashSync = new_arena().sync
	for property in [
		"send_rate", "max_requests_per_second", "max_leashes_per_peer", "lag_allowance"
	]:
		var before = sync.get(property)
		expect_error(property + " must be")
		sync.set(property, -1)
		equal(sync.get(property), before)
