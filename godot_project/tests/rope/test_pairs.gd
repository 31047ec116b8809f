extends RopeTest
## The table of what a rope does for each pair of bodies.

enum Kind { DYNAMIC, SYNCED, UNSYNCED, FROZEN_KINEMATIC, STATIC, FROZEN_STATIC, MARKER }

const KINEMATIC := [Kind.SYNCED, Kind.UNSYNCED, Kind.FROZEN_KINEMATIC]
const FIXED := [Kind.STATIC, Kind.FROZEN_STATIC, Kind.MARKER]


func end(kind: Kind, at: Vector3) -> Node3D:
	match kind:
		Kind.SYNCED, Kind.UNSYNCED:
			return animatable(at, kind == Kind.SYNCED)
		Kind.STATIC:
			return block(at)
		Kind.MARKER:
			return anchor(at)
	var body := ball(at, 100.0, false)
	body.freeze_mode = int(kind == Kind.FROZEN_KINEMATIC) as RigidBody3D.FreezeMode
	body.freeze = kind != Kind.DYNAMIC
	return body


## Ties every pair of kinds, in both orders, with 1 m of overshoot. Calls `verify` a tick later
## with the leash, the first end (which started at x = 0) and the second (at x = 5).
func for_pairs(firsts: Array, others: Array, verify: Callable) -> void:
	var pairs := []
	for first in firsts:
		for second in others:
			for swapped in [false, true]:
				var at := lane(3.0)
				pairs.append([end(first, at), end(second, at + Vector3(5, 0, 0)), swapped])
	await ticks(2)
	for pair in pairs:
		pair.append(rope(pair[int(pair[2])], pair[1 - int(pair[2])], 4.0))
	await ticks(1)
	for pair in pairs:
		verify.call(pair[3], pair[0], pair[1])


## 400 N on 100 kg for one tick.
func check_pulled(body: RigidBody3D, direction: float) -> void:
	within(body.linear_velocity, Vector3(direction * 4.0 / 60.0, 0, 0), 0.01)


func test_dynamic_and_dynamic_get_equal_and_opposite_forces():
	var verify := func(_leash, first, second):
		check_pulled(first, 1.0)
		check_pulled(second, -1.0)
	await for_pairs([Kind.DYNAMIC], [Kind.DYNAMIC], verify)


func test_dynamic_is_pulled_and_kinematic_takes_half_of_the_rest():
	var verify := func(_leash, first, second):
		check_pulled(first, 1.0)
		near(second.position.x, 5.0 - (1.0 - first.position.x) / 2.0, 1e-4)
	await for_pairs([Kind.DYNAMIC], KINEMATIC, verify)


func test_dynamic_is_pulled_and_static_stays():
	var verify := func(_leash, first, second):
		check_pulled(first, 1.0)
		equal(second.position.x, 5.0)
	await for_pairs([Kind.DYNAMIC], FIXED, verify)


func test_two_kinematic_ends_each_move_half():
	var verify := func(leash, first, second):
		near(first.position.x, 0.5, 1e-4)
		near(second.position.x, 4.5, 1e-4)
		near(leash.get_tension(), 400.0, 0.1)
	await for_pairs(KINEMATIC, KINEMATIC, verify)


func test_kinematic_moves_all_the_way_to_static():
	var verify := func(leash, first, second):
		near(first.position.x, 1.0, 1e-4)
		equal(second.position.x, 5.0)
		near(leash.get_tension(), 400.0, 0.1)
	await for_pairs(KINEMATIC, FIXED, verify)


func test_two_static_ends_only_report():
	var verify := func(leash, first, second):
		equal([first.position.x, second.position.x], [0.0, 5.0])
		near(leash.get_tension(), 400.0, 0.1)
	await for_pairs(FIXED, FIXED, verify)


func test_the_games_own_move_and_the_ropes_both_count():
	for kind in KINEMATIC:
		for other_kind in [Kind.MARKER, Kind.DYNAMIC] + KINEMATIC:
			var body := end(kind, Vector3(4, 0, 0))
			var other := end(other_kind, Vector3.ZERO)
			await ticks(2)
			rope(other, body, 4.0)
			var expected := [Vector3(4, 0, 0), Vector3.ZERO]
			for _tick in 30:
				body.position += Vector3(0.05, 0.02, 0)
				expected[0] = body.position
				expected[1] = other.position
				await ticks(1)
				var over: float = expected[0].distance_to(expected[1]) - 4.0
				if other_kind == Kind.DYNAMIC:
					over = expected[0].distance_to(other.position) - 4.0
				var share := 1.0 if other_kind == Kind.MARKER else 0.5
				near(body.position, expected[0].move_toward(expected[1], over * share), 1e-3)
			above(body.position.y, 0.4, "the sideways move got through")
			await clear()


func test_kinematic_and_static_pairs_can_snap():
	allow_error(EARLY_SNAP)
	for kinds in [[Kind.SYNCED, Kind.UNSYNCED], [Kind.STATIC, Kind.MARKER]]:
		var far := end(kinds[1], lane() + Vector3(8, 0, 0))
		var leash := rope(end(kinds[0], far.position - Vector3(8, 0, 0)), far, 4.0)
		var reasons := record(leash.disposed)
		await ticks(2)
		equal(reasons, [Leash.REASON_SNAPPED], "4 m of overshoot is 1600 N")
		equal(far.position.x, 8.0)


func test_a_kinematic_end_on_several_leashes_does_not_jitter():
	for length in [4.5, 2.0]:
		var at := lane(20.0)
		var body := animatable(at + Vector3(0.7, -5, 0.3))
		for index in 3:
			var top := anchor(at + Vector3(3, 0, 0).rotated(Vector3.UP, index * TAU / 3.0))
			rope(top, body, length, {break_force = 0.0})
		await ticks(10)
		var settled := body.position
		for _tick in 30:
			await ticks(1)
			near(body.position, settled, 1e-4)
		near(body.position, at, 3.6 if length > 3.0 else 0.01)


func test_a_kinematic_end_is_not_pulled_through_a_wall():
	block(Vector3(2, 0, 0), Vector3(0.2, 40, 40))
	var puller := anchor(Vector3(4, 0, 0))
	var body := animatable(Vector3.ZERO)
	rope(puller, body, 4.0, {break_force = 0.0})
	await each_tick(1.0, func(): puller.position += Vector3(0.5, 0.05, 0))
	near(body.position.x, 2.0 - 0.1 - 0.25, 0.01)
	above(body.position.y, 1.0, "it slides along the wall")


func test_sync_to_physics_is_borrowed_and_given_back():
	var body := animatable(Vector3(5, 0, 0))
	await ticks(2)
	var leashes := [rope(anchor(), body, 4.0), rope(anchor(), body, 4.5)]
	check(not body.sync_to_physics)
	await ticks(2)
	leashes[0].dispose()
	await ticks(2)
	check(not body.sync_to_physics, "another rope may still move it")
	leashes[1].response_b = Leash.RESPONSE_ANCHOR
	await ticks(2)
	check(body.sync_to_physics)
	body.position.y += 1.0
	near(body.position, Vector3(4, 0, 0), 1e-4, "it does not flash back to where it was")
	await ticks(2)
	near(body.position, Vector3(4, 1, 0), 1e-4)


func test_sync_to_physics_comes_back_when_the_attachable_is_displaced_or_carried_off():
	var lifts := [animatable(Vector3(0, -2, 0)), animatable(Vector3(4, -2, 0))]
	var leashes := lifts.map(func(lift): return rope(anchor(), lift, 8.0))
	var hook := place(Marker3D.new(), Vector3.ZERO, lifts[1])
	leashes[1].enabled = false
	await ticks(2)
	lifts[0].add_child(LeashAttachable.new())
	hook.add_child(LeashAttachable.new())
	leashes[1].enabled = true
	check(not lifts[0].sync_to_physics and not lifts[1].sync_to_physics)
	hook.reparent(self)
	leashes.map(func(leash): leash.dispose())
	await ticks(2)
	equal(lifts.map(func(lift): return lift.sync_to_physics), [true, true])


func test_a_scene_saved_during_the_loan_keeps_the_users_sync_to_physics():
	var level := place(Node3D.new(), Vector3.ZERO)
	var body := animatable(Vector3(3, 0, 0))
	body.name = "Lift"
	body.reparent(level)
	body.owner = level
	rope(anchor(), body, 4.0)
	await ticks(2)
	var scene := PackedScene.new()
	scene.pack(level)
	for copy in [scene.instantiate(), level.duplicate()]:
		check(copy.get_node("Lift").sync_to_physics)
		copy.free()
	check(not body.sync_to_physics)


func test_response_anchor_makes_any_body_immovable():
	var lift := animatable(Vector3.ZERO)
	LeashAttachable.get_or_add(lift).response = Leash.RESPONSE_ANCHOR
	var by_attachable := rope(lift, ball(Vector3(0, -2, 0), 10.0), 2.0)
	var drone := ball(lane() + Vector3(5, 0, 0), 1.0, false)
	rope(drone, ball(Vector3(5, -2, 0), 10.0), 2.0, {response_a = Leash.RESPONSE_ANCHOR})
	await seconds(6.0)
	equal([lift.position, drone.position], [Vector3.ZERO, Vector3(5, 0, 0)])
	check(lift.sync_to_physics)
	within(by_attachable.get_tension(), 98.0, 0.01)
	by_attachable.response_a = Leash.RESPONSE_SHARE
	await ticks(10)
	below(lift.position.y, -0.1, "the end's own response wins")


func test_a_bodys_kind_is_read_as_it_is_now():
	var top := ball(Vector3.ZERO)
	top.freeze = true
	var load := ball(Vector3(0, -2, 0))
	var leash := rope(top, load, 2.0)
	await seconds(3.0)
	within(leash.get_tension(), G, 0.01)
	top.freeze = false
	await seconds(0.5)
	below(load.linear_velocity.y, -4.0, "both fall")
	top.process_mode = Node.PROCESS_MODE_DISABLED
	leash.break_force = 0.0
	var height := top.position.y
	await seconds(4.0)
	equal(top.position.y, height, "a disabled end is an anchor")
	within(leash.get_tension(), G, 0.01)


func test_an_end_under_a_body_pulls_that_body_at_its_own_place():
	var body := ball(Vector3(5, 0, 0), 100.0, false)
	var ring := place(Marker3D.new(), Vector3(0, 0.25, 0), body)
	await ticks(2)
	var leash := rope(anchor(Vector3(0, 0.25, 0)), ring, 4.0)
	await ticks(1)
	check(leash.references_object(body))
	equal(LeashAttachable.find_on(ring).get_parent(), body)
	within(body.angular_velocity.z, 400.0 * 0.25 / (0.4 * 100.0 * 0.0625) / 60.0, 0.02)


func test_a_simulating_physical_bone_is_dynamic():
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("root")
	var simulator := PhysicalBoneSimulator3D.new()
	skeleton.add_child(simulator)
	var bone := add_box(PhysicalBone3D.new(), Vector3.ONE * 0.3)
	bone.mass = 5.0
	simulator.add_child(bone)
	bone.set("bone_name", "root")
	place(skeleton, Vector3(0, -2, 0))
	simulator.physical_bones_start_simulation()
	var leash := rope(anchor(), bone, 2.0)
	await seconds(6.0)
	within(leash.get_tension(), 5.0 * G, 0.01)
