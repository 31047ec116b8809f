extends RopeTest
## Reeling in and paying out.


func hanging(mass: float, length: float, settings := {}) -> Leash:
	var at := lane()
	var stretched := 0.0 if settings.get("inextensible", true) else mass * G / 400.0
	var load := ball(at - Vector3(0, length + stretched, 0), mass)
	return rope(anchor(at), load, length, settings.merged({inextensible = true, break_force = 0.0}))


func test_it_wakes_lifts_finishes_and_holds():
	var leash := hanging(100.0, 10.0)
	var finished := record(leash.reel_finished)
	await seconds(2.0)
	check(leash.node_b.sleeping)
	leash.reel_to(4.0, 2.0)
	await seconds(1.5)
	near(leash.node_b.linear_velocity.y, 2.0, 0.01)
	near(stretch(leash), 0.0, 1e-3)
	await seconds(1.45)
	check(finished.is_empty() and leash.is_reeling())
	await seconds(0.35)
	equal([finished.size(), leash.max_length, leash.is_reeling()], [1, 4.0, false])
	await each_tick(2.0, func(): near(leash.node_b.position.y, -4.0, 2e-3))
	equal(finished.size(), 1)


func test_it_stalls_at_reel_max_force_and_holds():
	var leashes := []
	for inextensible in [true, false]:
		leashes.append(hanging(100.0, 10.0, {reel_max_force = 500.0, inextensible = inextensible}))
	var at := lane()
	leashes.append(
		cable(anchor(at), walker(at + Vector3(0, -10, 0)), 10.0, {reel_max_force = 500.0})
	)
	await ticks(5)
	var heights := leashes.map(func(leash): return leash.node_b.position.y)
	for leash in leashes:
		leash.reel_to(4.0, 2.0)
	await seconds(4.0)
	for index in leashes.size():
		near(leashes[index].node_b.position.y, heights[index], 2e-3)
		near(leashes[index].max_length, 10.0, 1e-3)
		leashes[index].reel_max_force = 1200.0
	await seconds(6.0)
	for leash in leashes:
		equal(leash.max_length, 4.0, "it resumes")


func test_its_own_start_and_stop_never_snap_the_rope():
	block(Vector3(20, -0.5, 0), Vector3(4, 1, 4))
	var leashes := []
	for inextensible in [true, false]:
		for speed in [2.0, 20.0]:
			var settings := {break_force = 1100.0, inextensible = inextensible}
			leashes.append(hanging(100.0, 10.0, settings))
			leashes[-1].reel_to(9.0, speed)
			leashes.append(hanging(100.0, 10.0, settings))
			leashes[-1].reel_to(12.0, speed)
	var resting := crate(Vector3(20, 0.5, 0), 100.0)
	leashes.append(cable(anchor(Vector3(20, 6, 0)), resting, 8.0, {break_force = 1500.0}))
	leashes[-1].reel_to(3.0, 2.0)
	await seconds(12.0)
	for index in leashes.size():
		check(
			is_instance_valid(leashes[index]) and not leashes[index].is_reeling(), "case %d" % index
		)
	near(resting.position.y, 3.0, 0.01)


func test_a_winch_that_is_stuck_snaps_its_rope_in_the_end():
	allow_error(EARLY_SNAP)
	block(Vector3(0, -2, 0), Vector3(10, 1, 10))
	var leash := cable(anchor(), crate(Vector3(0, -3.01, 0), 50.0), 3.01, {break_force = 1500.0})
	var reasons := record(leash.disposed)
	leash.reel_to(1.0, 1.0)
	await seconds(3.0)
	equal(reasons, [Leash.REASON_SNAPPED])


func test_it_never_reels_a_character_through_a_wall():
	ground()
	block(Vector3(3, 10, 0), Vector3(0.2, 20, 40))
	var player := walker(Vector3(6, 0.9, 0))
	var leash := cable(anchor(Vector3(0, 0.9, 0)), player, 6.0)
	leash.reel_to(1.0, 10.0)
	await seconds(3.0)
	near(player.position.x, 3.4, 0.01)
	below(stretch(leash), 0.25, "the winch waits")


func test_it_stops_at_min_length_and_on_stop_reel():
	var limited := hanging(5.0, 5.0, {min_length = 3.0})
	var stopped := hanging(5.0, 5.0)
	var finished := [record(limited.reel_finished), record(stopped.reel_finished)]
	limited.reel_to(0.0, 2.0)
	stopped.reel_to(0.0, 1.0)
	await seconds(1.0)
	stopped.stop_reel()
	var length := stopped.max_length
	await seconds(1.0)
	equal([limited.max_length, stopped.max_length], [3.0, length])
	equal(finished, [[true], []])


func test_paying_out_suspends_the_ratchet():
	var leash := hanging(5.0, 3.0, {mode = Leash.MODE_RATCHET})
	leash.reel_to(8.0, 3.0)
	await seconds(3.0)
	near(leash.max_length, 8.0, 0.01)
	near(leash.node_b.position.y, -8.0, 0.01)


func test_calling_reel_to_every_tick_runs_at_full_speed():
	var leash := hanging(5.0, 10.0)
	await each_tick(1.0, func(): leash.reel_to(1.0, 3.0))
	near(leash.node_b.linear_velocity.y, 3.0, 0.01)
