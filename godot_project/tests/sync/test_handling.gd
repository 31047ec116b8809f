extends NetTest
## Grips, cuts and slipping winches across peers.

const STANDING := Vector3(0, 0.9, 0)


## It reaches from the hook, 12 m up, to the floor.
func _hang_rope(settings := {}) -> Leash:
	var leash := Leash.new()
	var all := {dangles = true, max_length = 11.8, inextensible = true, break_force = 0.0}
	all.merge(settings, true)
	for property in all:
		leash.set(property, all[property])
	leash.node_a = server.get_node("Hook")
	server.add_child(leash)
	await settle()
	return leash


func test_a_client_climbs_at_once_and_every_peer_follows():
	host()
	var client := await join(STANDING)
	var watcher := await join()
	var leash := await _hang_rope({friction = 0.2, mass_per_length = 0.1})
	var grips := [client.grip(), server.grip(client.id), watcher.grip(client.id)]
	var grabs := grips.map(func(grip): return record(grip.grabbed))
	var releases := grips.map(func(grip): return record(grip.released))
	check(grips[0].grab(twin(client, leash)))
	grips[0].climb_speed = 2.0
	await seconds(0.4)
	for _tick in 120:
		var before := client.player().position.y
		await ticks(1)
		within((client.player().position.y - before) * 60.0, 2.0, 0.02)
	grips[0].climb_speed = 0.0
	await seconds(0.5)
	var joiner := await join()
	await agree([client, watcher, joiner])
	for grip in grips + [joiner.grip(client.id)]:
		near(grip.distance, 12.0 - client.player().position.y, 0.01)
	within(leash.get_tension(), (80.0 + 1.18) * G, 0.03)
	grips[0].release()
	await seconds(2.5)
	await agree([client, watcher, joiner])
	equal([leash.get_grips(), refusals], [[], []])
	equal([grabs.map(len), releases], [[1, 1, 1], [[0], [0], [0]]])


func test_a_cut_gives_every_peer_two_ropes_and_a_grip_goes_with_its_piece():
	host()
	var client := await join(STANDING)
	var leash := await _hang_rope()
	var copy := twin(client, leash)
	var pieces := record(copy.split)
	var releases := record(client.grip().released)
	check(client.grip().grab(copy))
	client.grip().climb_speed = 2.0
	await seconds(1.5)
	client.grip().climb_speed = 0.0
	await settle()
	equal(copy.cut(5.0), null, "only the authority cuts")
	var distance := client.grip().distance
	var other := leash.cut(5.0)
	await seconds(2.5)
	await agree([client])
	equal([pieces, client.grip().leash], [[twin(client, other)], twin(client, other)])
	near(client.grip().distance, distance - 5.0, 0.01)
	near(client.player().position.y, 0.9, 0.02)
	equal([releases, refusals, copy.max_length], [[], [], 5.0])
	client.grip().release()
	await agree([client])
	equal(client.ropes(), [copy])


func test_a_rope_that_dangles_snaps_for_everyone():
	host()
	var client := await join(STANDING)
	var leash := await _hang_rope()
	var order := []
	twin(client, leash).broke.connect(func(_position, _tension): order.append("broke"))
	twin(client, leash).split.connect(func(_other): order.append("split"))
	client.grip().climb_speed = 2.0
	check(client.grip().grab(twin(client, leash)))
	await seconds(2.0)
	client.grip().climb_speed = 0.0
	leash.break_force = 400.0
	await seconds(3.0)
	await agree([client])
	equal([order, server.ropes().size()], [["broke", "split"], 2])


func test_a_grab_from_too_far_is_refused_and_anothers_grip_is_not_to_be_worked():
	host()
	var client := await join(STANDING + Vector3.RIGHT * 12.0)
	var other := await join(STANDING)
	var leash := await _hang_rope()
	var releases := record(client.grip().released)
	client.grip().reach = 20.0
	check(client.grip().grab(twin(client, leash), 11.0))
	client.grip(other.id).grab(twin(client, leash), 11.5)
	await agree([client, other])
	equal([refusals[0], releases], ["range", [LeashGrip.RELEASE_ROPE_LOST]])
	equal(leash.get_grips(), [])

	refusals.clear()
	client.grip(other.id).set_multiplayer_authority(client.id)
	client.grip(other.id).grab(twin(client, leash))
	await agree([client, other])
	equal(refusals[0], "owner")

	refusals.clear()
	server.sync.max_requests_per_second = 2
	for _grab in 6:
		other.grip().release()
		await ticks(2)
		other.grip().grab(twin(other, leash))
		await ticks(2)
	await agree([client, other])
	check(not refusals.is_empty() and refusals.all(func(reason): return reason == "rate"))


func test_the_authority_puts_a_clients_grip_on_and_takes_it_off():
	host()
	var client := await join(STANDING)
	var leash := await _hang_rope()
	check(server.grip(client.id).grab(leash))
	await agree([client])
	equal(client.grip().leash, twin(client, leash))
	server.grip(client.id).release()
	await agree([client])
	check(not client.grip().is_holding())


func test_a_winch_slips_under_a_clients_load():
	host()
	var client := await join()
	var load_body := server.spawn("ball", "Load", Vector3(0, 10, 0), client.id, 50.0)
	var leash := Leash.between(server.get_node("Hook"), load_body, 2.0)
	leash.inextensible = true
	leash.break_force = 0.0
	leash.reel_slip_force = 450.0
	leash.reel_slip_length = 6.0
	server.add_child(leash)
	await seconds(5.0)
	await agree([client])
	near(leash.max_length, 6.0, 1e-4)
	near(load_body.position.y, 6.0, 0.01)
