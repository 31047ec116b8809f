extends DemoTest

const EXAMPLES := "res://addons/leash/examples/%s.tscn"


func test_both_leash_rigs_leash_and_drag_a_crate():
	for example in ["leash_tool", "third_person"]:
		await open(EXAMPLES % example)
		var crate: Node3D = scene.get_node("Crate2")
		var start := crate.position
		await pilot.aim_at(crate, Vector3.ZERO, 0.5)
		await pilot.click()
		await pilot.hold(KEY_S, 2.0)
		above(crate.position.z - start.z, 3.0, example)


func test_a_rig_prefers_the_projects_actions():
	await open(EXAMPLES % "leash_tool")
	var player: Node3D = scene.get_node("Player")
	var start := player.position
	InputMap.add_action("move_back")
	await pilot.hold(KEY_S, 0.3)
	near(player.position, start, 0.01)
	Input.action_press("move_back")
	await seconds(0.5)
	above(player.position.z - start.z, 1.5)


func test_the_grapple_rig_swings_and_keeps_its_momentum():
	await open(EXAMPLES % "grapple")
	var player = scene.get_node("Player")
	await pilot.aim_at(scene.get_node("Hook"))
	pilot.button(MOUSE_BUTTON_LEFT, true)
	pilot.key(KEY_W, true)
	check(await pilot.until(func(): return player.position.z < -3.0, 4.0))
	check(player.grapple.is_swinging())
	pilot.button(MOUSE_BUTTON_LEFT, false)
	await ticks(3)
	var speed: float = -player.velocity.z
	above(speed, player.walk_speed + 1.0)
	await seconds(0.2)
	near(-player.velocity.z, speed, 1e-3)


func test_every_rig_grabs_climbs_and_cuts():
	for example in ["leash_tool", "third_person", "grapple"]:
		await open(EXAMPLES % example)
		await seconds(0.5)
		var player: CharacterBody3D = scene.get_node("Player")
		var hands: LeashGrip = player.get_node("Hands")
		var start := player.position
		var rope := _hang_a_rope(hands.global_position + Vector3(1.2, 6, 0))
		await pilot.hold(KEY_R)
		check(not hands.is_holding(), "out of reach, " + example)
		rope.dispose()
		rope = _hang_a_rope(hands.global_position + Vector3(0, 6, 0))
		await pilot.hold(KEY_R)
		for it in [[KEY_E, 2.0, 1.0], [KEY_Q, 1.0, -1.0]]:
			pilot.key(it[0], true)
			await seconds(it[1])
			within(player.velocity.y, it[2] * hands.speed, 0.02, example)
			pilot.key(it[0], false)
		await pilot.hold(KEY_X, 0.5)
		above(player.position.y - start.y, 2.0, example)
		equal([hands.leash, rope.max_length], [rope, 6.5], "not the rope in hand, " + example)
		await pilot.hold(KEY_R, 1.5)
		check(player.is_on_floor() and not hands.is_holding(), example)
		await pilot.hold(KEY_X)
		near(rope.max_length, 6.0, 0.1, example)


func test_the_hands_leave_the_players_own_tether_alone():
	for example in ["leash_tool", "grapple"]:
		await open(EXAMPLES % example)
		await pilot.aim_at(scene.get_node("Hook" if example == "grapple" else "Crate2"))
		var before := Leash.get_all(scene.get_world_3d()).size()
		pilot.button(MOUSE_BUTTON_LEFT, true)
		await seconds(0.2)
		var hands = scene.get_node("Player/Hands")
		hands.reach = 1.5
		await pilot.hold(KEY_X)
		await pilot.hold(KEY_R)
		var ropes := Leash.get_all(scene.get_world_3d())
		equal([ropes.size(), hands.is_holding()], [before + 1, false], example)
		check(not ropes.any(func(rope): return rope.dangles), example)
		pilot.button(MOUSE_BUTTON_LEFT, false)


func test_only_the_weak_rope_snaps():
	await open(EXAMPLES % "rope_kinds")
	await seconds(3.0)
	for kind in ["Elastic", "Inextensible", "Rod", "Weak"]:
		equal(scene.has_node(kind + "/Leash"), kind != "Weak", kind)
	check(scene.get_node("Weak/Snap").visible)


func test_the_heavier_crate_lifts_the_lighter():
	await open(EXAMPLES % "pulley")
	var light: RigidBody3D = scene.get_node("Light")
	await seconds(0.3)
	var speed := light.linear_velocity.y
	await seconds(1.0)
	# Atwood's machine, nearing its top speed under the default damping of 0.1/s.
	var top_speed := 9.8 * (11.0 - 10.0) / (11.0 + 10.0) / 0.1
	within(light.linear_velocity.y, lerpf(top_speed, speed, exp(-0.1)), 0.02)


func test_the_swing_catches_on_the_bar():
	await open(EXAMPLES % "wrapping")
	var leash: Leash = scene.get_node("Leash")
	check(await pilot.until(func(): return leash.get_path_points().size() > 2, 2.0))
	check(await pilot.until(func(): return leash.get_path_points().size() == 2, 3.0))


func test_the_winch_lifts_and_lowers():
	await open(EXAMPLES % "winch")
	var crate: Node3D = scene.get_node("Crate")
	check(await pilot.until(func(): return crate.position.y > 3.1, 4.0))
	check(await pilot.until(func(): return crate.position.y < 0.8, 4.0))


func _hang_a_rope(from: Vector3) -> Leash:
	var rope := Leash.new()
	rope.node_a = scene
	rope.offset_a = from
	rope.max_length = 6.5
	rope.dangles = true
	scene.add_child(rope)
	return rope
