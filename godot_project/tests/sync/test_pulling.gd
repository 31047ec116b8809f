extends NetTest
## Who pulls what, with 100 ms of delay each way.


func test_a_clients_swing_is_the_same_as_offline():
	host()
	var client := await join(Vector3(0, 0.9, 0))
	var alone := new_arena()
	alone.transport = client.transport
	alone.add_child(
		alone.spawner.spawn_function.call(
			{
				kind = "player",
				title = client.player().name,
				at = Vector3(0, 0.9, 0),
				peer = client.id
			}
		)
	)
	await seconds(0.5)
	for arena in [client, alone]:
		arena.player().position = Vector3(6, 8, 0)
	await ticks(20)
	for arena in [client, alone]:
		arena.grapple().attach_to(arena.get_node("Hook"), Vector3.ZERO)
	var worst := 0.0
	for tick in 240:
		for arena in [client, alone]:
			if tick < 60:
				arena.grapple().get_leash().reel_to(2.0, 2.0)
			elif tick == 60:
				arena.grapple().get_leash().stop_reel()
		await ticks(1)
		worst = maxf(worst, client.player().position.distance_to(alone.player().position))
	below(worst, 1e-4)
	check(client.grapple().is_swinging())
	await until(func(): return client.state() == server.state(), "the server has the length", 2.0)
	below(server.ropes()[0].max_length, 6.5)


func test_a_client_whose_script_overwrites_its_velocity_swings_and_is_thrown():
	host()
	var client := await join(Vector3(0, 0.9, 0))
	var player: CharacterBody3D = client.player()
	var grapple := client.grapple()
	var seen: Node3D = server.player(client.id)
	player.set_script(CharacterTest.Movers.Template)
	player.position = Vector3(6, 8, 0)
	grapple.attach_to(client.get_node("Hook"), Vector3(0, 12, 0))
	await until(func(): return player.position.x < 0.0, "it reaches the bottom", 3.0)
	var speed := sqrt(2.0 * G * (8.0 - player.position.y))
	within(-player.velocity.x, speed, 0.03)
	grapple.release()
	await seconds(0.5)
	within(-player.velocity.x, speed, 0.03, "it flies on")
	near(
		seen.position.x, player.position.x + speed * delay, 0.5, "the server sees it a delay behind"
	)
	check(not LeashAttachable.get_or_add(seen).is_carried(), "only its own peer moves it")


func test_a_clients_body_hangs_with_its_weight_and_snaps_only_on_the_authoritys_word():
	host()
	var client := await join()
	var weight := server.spawn("ball", "Weight", Vector3(0, 8, 0), client.id, 50.0)
	var leash := server.cable(server.get_node("Hook"), weight, 4.0, {break_force = 1e5})
	await seconds(3.0)
	near(weight.position.y, 8.0, 0.01)
	within(leash.get_tension(), 50.0 * G, 0.03)

	leash.break_force = 800.0
	await settle()
	var order := []
	leash.broke.connect(func(_position, tension): order.append(["server", roundi(tension / 100)]))
	twin(client, leash).broke.connect(
		func(_position, tension): order.append(["client", roundi(tension / 100)])
	)
	client.get_node("Weight").mass = 100.0
	client.get_node("Weight").sleeping = false
	await seconds(0.15)
	near(client.get_node("Weight").position.y, 8.0, 0.03, "it holds meanwhile")
	await settle()
	equal(order, [["server", 10], ["client", 10]])


func test_a_client_that_ignores_its_rope_snaps_it():
	host()
	var client := await join(Vector3(-6, 0.9, 0))
	click(client, "Post0")
	await settle()
	var reasons := record(server.ropes()[0].disposed)
	client.ropes()[0].process_mode = Node.PROCESS_MODE_DISABLED
	# 8 m of rope, 2 m of allowance, and 1500 N at 400 N/m make 13.75 m.
	client.player().position.z = -4.0 + 13.6
	await settle()
	equal(reasons, [])
	client.player().position.z = -4.0 + 13.9
	await settle()
	equal(reasons, [Leash.REASON_SNAPPED])


func test_nobody_pulls_another_peers_body():
	host()
	var client := await join()
	var weight := server.spawn("ball", "Weight", Vector3(0, 8, 0))
	weight.get_node("Synchronizer").replication_interval = 1000.0
	server.cable(server.get_node("Hook"), weight, 4.0)
	await settle()
	var copy: RigidBody3D = client.get_node("Weight")
	copy.freeze = false
	await seconds(1.0)
	near(copy.linear_velocity.y, -G, 0.3, "the copy falls freely")
	near(weight.position.y, 8.0, 0.01)
	equal(client.ropes().size(), 1)


func test_a_client_drags_a_crate_of_the_servers_and_is_held_by_a_heavy_one():
	host()
	var client := await join(Vector3(2, 0.9, 5))
	var box := server.spawn("crate", "Crate", Vector3(0, 0.5, 5))
	server.artifact(client.id).max_leash_length = 3.0
	await settle()
	click(client, "Crate")
	client.player().wish = Vector3(3, 0, 0)
	await seconds(5.0)
	var start := box.position.x
	await seconds(3.0)
	within((box.position.x - start) / 3.0, 3.0, 0.1, "98 N of friction does not slow it")

	box.mass = 500.0
	await seconds(3.0)
	start = box.position.x
	await seconds(2.0)
	near(box.position.x, start, 0.01)
	var leash: Leash = server.ropes()[0]
	within(leash.get_tension(), 600.0, 0.1, "its pull strength")
	near(stretch(leash), 600.0 / 400.0, 0.15)


func test_a_walker_drags_a_standing_player_at_half_speed():
	host()
	var walking := await join(Vector3(2, 0.9, 5))
	var standing := await join(Vector3(0, 0.9, 5))
	var leash := server.rope(server.player(walking.id), server.player(standing.id), 3.0)
	walking.player().wish = Vector3(4, 0, 0)
	await seconds(4.0)
	var start := standing.player().position.x
	await seconds(3.0)
	var speed := (standing.player().position.x - start) / 3.0
	# Each closes the overshoot that it sees in T = 0.25 s, and sees the other D late.
	# Then s = v T / (2 (T + D)), with D two relays of 0.1 s and up to four frames.
	above(speed, 4.0 * 0.25 / (2.0 * 0.55))
	below(speed, 2.0)
	below(stretch(leash), 1.5)

	walking.player().wish = Vector3.ZERO
	leash.reel_to(1.1, 2.0)
	await seconds(2.5)
	equal([leash.max_length, leash.is_reeling()], [1.1, false])
	below(leash.get_span(), 1.15)


func test_a_stiff_rope_between_two_peers_bodies_comes_to_rest():
	for masses in [[1.0, 1.0], [200.0, 200.0], [80.0, 0.5], [20.0, 500.0]]:
		host()
		var client := await join()
		var upper := server.spawn("ball", "Upper", Vector3(0, 10, 0), 1, masses[0])
		var lower := server.spawn("ball", "Lower", Vector3(0, 8, 0), client.id, masses[1])
		upper.gravity_scale = 0.0
		await until(func(): return client.has_node("Lower"), "it spawns")
		var own: RigidBody3D = client.get_node("Lower")
		own.gravity_scale = 0.0
		own.linear_velocity = Vector3.ZERO
		server.cable(upper, lower, 2.5, {mode = Leash.MODE_ROD})
		await settle()
		own.linear_velocity = Vector3(0, -3, 0)
		var fastest := [0.0]
		await each_tick(
			6.0,
			func():
				fastest[0] = maxf(
					fastest[0], maxf(own.linear_velocity.length(), upper.linear_velocity.length())
				)
		)
		below(fastest[0], 6.0, "an elastic knock gives at most twice the speed: %s" % [masses])
		near(upper.linear_velocity, own.linear_velocity, 0.1, str(masses))
		near(upper.position.distance_to(own.position), 2.5, 0.1, str(masses))
		for child in get_children():
			child.free()
		disconnect_all()


func test_a_holder_winches_a_shared_rope_within_the_rules():
	host()
	server.sync.max_reel_speed = 2.0
	var client := await join(Vector3(7, 0.9, 5))
	var box := server.spawn("crate", "Crate", Vector3(0, 0.5, 5))
	await settle()
	click(client, "Crate")
	await settle()
	var finished := record(client.ropes()[0].reel_finished)
	client.ropes()[0].reel_to(2.0, 100.0)
	await seconds(1.5)
	above(server.ropes()[0].max_length, 8.0 - 2.0 * 1.5)
	await seconds(4.0)
	await agree([client])
	equal([client.ropes()[0].max_length, finished], [2.0, [true]])
	above(box.position.x, 4.0)
