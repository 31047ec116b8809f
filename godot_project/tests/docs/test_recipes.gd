extends SampleTest
## Builds each recipe from its own list of nodes and its own script, and checks what it promises.

const NodeList := preload("node_list.gd")
const SWING := "recipes.md: Swing"


func test_the_dog_stays_on_its_lead_and_is_dragged_along():
	var level = _recipe("recipes.md: Dog", {Player = Walker})
	var dog = level.get_node("Dog")
	var player = level.get_node("Player")
	await seconds(2.0)
	near(dog.position.x, 3.0, 0.01)
	near(player.position.x, 0.0, 0.001, "the player is not tugged")
	player.wish = Vector3.LEFT * 5.0
	await seconds(2.0)
	near(dog.position.x, 3.0 - 10.0, 0.1)


func test_the_tow_truck_winches_tows_and_lets_go():
	var level = _recipe("recipes.md: Tow truck")
	var truck = level.get_node("Truck")
	var wreck = level.get_node("Wreck")
	for body in [truck, wreck]:
		body.lock_rotation = true
	truck.winch_in()
	truck.hitch(wreck, Vector3(0, 0.5, 5.5))
	near(truck.cable.max_length, 5.0, 1e-4)
	truck.winch_in()
	await seconds(5.0)
	near(truck.cable.get_span(), 2.0, 0.15)
	var start = wreck.position.z
	truck.constant_force = Vector3.FORWARD * (3700.0 * G + 3700.0)
	await seconds(3.0)
	below(wreck.position.z, start - 3.0, "1 m/s² for 3 s, less damping")
	within(stretch(truck.cable), 1200.0 * (G + 1.0) / 100_000.0, 0.15, "10 cm for each 10 kN")
	truck.unhitch()
	await frames(2)
	check(not LeashAttachable.find_on(wreck).has_leashes())
	truck.unhitch()


func test_the_crane_hoists_turns_and_stalls():
	var level = _recipe("recipes.md: Crane")
	var cargo = level.get_node("Load")
	await _hold("ui_up", 3.0)
	await seconds(1.0)
	near(cargo.position.y, 0.5 + 3.0 * 1.5, 0.3)
	await _hold("ui_left", 0.5 * PI / 0.3)
	await seconds(8.0)
	near(cargo.position.slide(Vector3.UP), Vector3(0, 0, -6), 0.3)
	near(level.get_node("Jib").position, Vector3(0, 10, 0), 1e-4, "the jib stays up")
	await _hold("ui_down", 4.0)
	await seconds(1.0)
	cargo.mass = 2200.0
	await _hold("ui_up", 4.0)
	near(cargo.position.y, 0.5, 0.05, "21.6 kN is too much")


func test_a_roped_climbers_fall_is_held():
	var level = _recipe("recipes.md: Roped climbers", {Holder = Walker, Climber = Walker})
	await seconds(3.0)
	check(level.get_node("Holder").is_on_floor())
	below(level.get_node("Climber").position.y, 7.5)
	within(level.get_node("Rope").get_tension(), 80.0 * G, 0.05)


func test_the_template_swings_to_the_far_side():
	var level = _recipe(SWING)
	var player = level.get_node("Player")
	await seconds(1.0)
	await mouse(MOUSE_BUTTON_LEFT, true)
	check(player.get_node("Camera3D/LeashGrapple").is_attached())
	level.get_node("Ledge").queue_free()
	var farthest = [Vector3.ZERO]
	await each_tick(
		3.5,
		func(): farthest[0] = player.position if player.position.z < farthest[0].z else farthest[0]
	)
	near(farthest[0], Vector3(0, 10, -12), 0.2, "as high as it started")
	await mouse(MOUSE_BUTTON_LEFT, false)
	var speed = player.velocity.z
	await ticks(5)
	above(speed, 3.0)
	near(player.velocity.z, speed, 1e-3, "letting go keeps the speed")


func test_the_player_zips_to_the_hook_and_hangs_there():
	var level = _recipe("recipes.md: Zip to the hook", {Player = Walker})
	var player = level.get_node("Player")
	var grapple = player.get_node("Camera3D/LeashGrapple")
	var arrivals = record(grapple.arrived)
	await seconds(0.5)
	await mouse(MOUSE_BUTTON_LEFT, true)
	check(grapple.is_flying())
	await seconds(0.3)
	check(grapple.is_attached(), "10 m at 40 m/s")
	await seconds(2.0)
	equal(arrivals, [true])
	var beam = level.get_node("Beam").position
	await each_tick(1.0, func(): below(player.position.distance_to(beam), 2.01))
	await mouse(MOUSE_BUTTON_LEFT, false)
	check(not grapple.is_attached())


func test_the_pulley_balances_twice_the_weight():
	var level = _recipe("recipes.md: Pulley")
	var cargo = level.get_node("Load")
	var counterweight = level.get_node("Counterweight")
	await seconds(2.0)
	near(cargo.position.y, 4.0, 0.02)
	within(level.get_node("Leash").get_tension(), 10.0 * G, 0.01)
	counterweight.mass = 12.0
	counterweight.sleeping = false
	await seconds(1.5)
	above(cargo.position.y, 4.3)
	within(7.0 - counterweight.position.y, 2.0 * (cargo.position.y - 4.0), 0.02)


func test_the_zip_line_carries_its_rider_to_the_end():
	var level = _recipe("recipes.md: Zip line", {Player = compile(source_of(SWING))})
	var player = level.get_node("Player")
	var grip = player.get_node("LeashGrip")
	check(grip.grab(level.get_node("Line")))
	for _tick in 600:
		await ticks(1)
		if not grip.is_holding():
			break
	near(grip.global_position.distance_to(Vector3(30, 6, 0)), 2.8, 0.25)
	within(player.velocity.length(), sqrt(2.0 * G * (10.4 - player.position.y)), 0.05)
	await seconds(2.0)
	check(player.is_on_floor())


func test_the_zip_line_outlives_its_rider():
	var level = _recipe("recipes.md: Zip line", {Player = compile(source_of(SWING))})
	check(level.get_node("Player/LeashGrip").grab(level.get_node("Line")))
	await seconds(0.5)
	level.get_node("Player").queue_free()
	await ticks(3)
	check(level.get_node("Line").get_grips().is_empty())


func test_the_template_climbs_the_rope_rappels_and_lets_go():
	var level = _recipe("recipes.md: Climbing rope", {Player = compile(source_of(SWING))})
	var player = level.get_node("Player")
	await seconds(0.2)
	await _hold("ui_page_up", 5.0)
	await seconds(0.5)
	near(player.position.y, 0.5 + 5.0 * 1.5, 0.3)
	var top = player.position.y
	await _hold("ui_page_down", 2.0)
	await seconds(1.0)
	var speed = 2.0 * (G - 700.0 / 80.0)
	within(top - player.position.y, speed + 0.5 * speed ** 2 / (1200.0 / 80.0 - G), 0.05)
	near(player.velocity.y, 0.0, 0.01)
	await _hold("ui_accept", 1.5)
	check(player.is_on_floor())


func test_a_turn_round_the_bollard_lowers_the_crate():
	var level = await _belay([Vector2(3, 1.5), Vector2(4.5, 0), Vector2(3, -1.5), Vector2(1.5, 0)])
	var player = level.get_node("Player")
	var start = player.position
	await seconds(2.0)
	within(level.get_node("Crate").linear_velocity.y, -1.0, 0.02)
	var line = level.get_node("Rope")
	# A half turn at the ring, a quarter at the fairlead, and just over three quarters at the bollard.
	within(line.get_tension_at(0.5), 300.0 * G / exp(0.2 * 3.07 * PI), 0.03)
	await seconds(4.5)
	near(level.get_node("Crate").position.y, 0.5, 0.05)
	near(player.position, start, 0.05)


func test_with_no_turn_the_crate_drags_the_player():
	var level = await _belay([])
	var start = level.get_node("Player").position
	await seconds(1.5)
	above(level.get_node("Player").position.distance_to(start), 1.0)


func test_the_knife_cuts_only_the_rope_that_it_aims_at():
	var level = _recipe("recipes.md: Knife")
	var pieces = record(level.get_node("Leash").split)
	await seconds(0.2)
	for miss in [0.2, 0.05]:
		equal(pieces, [])
		level.get_node("Camera3D").position.x = miss
		await mouse(MOUSE_BUTTON_LEFT, true)
		await mouse(MOUSE_BUTTON_LEFT, false)
	await seconds(1.5)
	near(Vector2(level.get_node("Leash").max_length, pieces[0].max_length), Vector2(3, 1), 0.02)
	near(level.get_node("Lamp").position.y, 0.5, 0.03)


func test_the_heavy_chain_draws_its_block_in_while_it_is_slack():
	var level = _recipe("recipes.md: Heavy chain")
	var cargo = level.get_node("Block")
	await seconds(6.0)
	below(cargo.position.x, 9.8)
	near(cargo.linear_velocity, Vector3.ZERO, 0.02)
	var chain = level.get_node("Chain")
	check(not chain.is_taut())
	# A catenary's tension grows by the weight of as much chain as the end is higher.
	within(chain.get_tension_at(0.0) - chain.get_tension_at(12.6), 8.0 * G * 7.5, 0.02)


func test_the_reel_lands_a_weak_fish_and_gives_line_to_a_strong_one():
	var level = _recipe("recipes.md: Fishing reel")
	var fish = level.get_node("Fish")
	var line = level.get_node("Line")
	var reasons = record(line.disposed)
	fish.constant_force = Vector3.RIGHT * 20.0
	await seconds(2.0)
	within(fish.linear_velocity.x, -1.0, 0.02)
	fish.constant_force = Vector3.RIGHT * 150.0
	await seconds(2.5)
	within(line.get_tension(), 60.0, 0.02)
	# Its own damping adds to the project's 0.1.
	within(fish.linear_velocity.x, (150.0 - 60.0) / (5.0 * 2.1), 0.03)
	equal(reasons, [])
	await seconds(3.0)
	equal(reasons, [Leash.REASON_SNAPPED], "the spool is empty")


func test_the_rope_bridge_bears_a_crate():
	var level = _recipe("recipes.md: Rope bridge")
	var parts = level.get_node("Bridge").get_children()
	var ropes = parts.filter(func(node): return node is Leash)
	await seconds(2.0)
	var box = crate(parts[12].position + Vector3.UP * 0.26, 100.0, 0.4)
	await seconds(6.0)
	below(ropes.map(stretch).max(), 0.002)
	near(box.position.y, parts[12].position.y + 0.25, 0.03)
	# The banks bear the planks and the crate.
	var lift = 0.0
	for leash in ropes.slice(0, 2) + ropes.slice(-2):
		var line = leash.get_end_a_position().direction_to(leash.get_end_b_position())
		lift += absf(line.y) * leash.get_tension()
	within(lift, 180.0 * G, 0.03)


func test_the_ragdoll_hangs_with_its_whole_weight():
	var leash = _recipe("recipes.md: Ragdoll").get_node("Leash")
	below(await peak(2.0, stretch.bind(leash)), 0.001)
	within(leash.get_tension(), 71.0 * G, 0.005)


func test_the_npc_wins_the_tug_of_war_and_breaks_free():
	var level = _recipe("recipes.md: An NPC that resists", {Player = Walker})
	var npc = level.get_node("Npc")
	var player = level.get_node("Player")
	var tool = player.get_node("LeashArtifact")
	await ticks(2)
	equal(tool.preview().target, npc, "the camera starts aimed at it")
	equal(tool.use_on(npc, npc.position + Vector3(0, -0.3, -0.3)), LeashArtifact.RESULT_CREATED)
	var reasons = record(tool.get_held_leashes()[0].disposed)
	player.wish = Vector3.RIGHT * 2.0
	await seconds(3.4)
	equal(reasons, [], "taut after 0.65 s")
	# It feels a pull that has lasted three ticks, and then walks off at its own speed.
	near(npc.position.x, -(2.75 - 3.0 / 60.0) * 2.0, 0.1)
	await seconds(0.45)
	equal(reasons, [Leash.REASON_SNAPPED])


func test_the_hotbar_switches_tools():
	var level = _recipe("recipes.md: Inventory hotbar")
	var items = level.get_node("Player/Camera3D/Hotbar").get_children()
	var box = crate(Vector3(0, 0.5, -3))
	box.add_to_group("grappling_node")
	var tied = rope(box, anchor(Vector3.UP), 8.0)
	await ticks(2)
	await mouse(MOUSE_BUTTON_LEFT, true)
	equal([items[0].get_held_leashes().size(), items[1].is_attached()], [1, false])
	await mouse(MOUSE_BUTTON_LEFT, false)
	var key := InputEventKey.new()
	key.physical_keycode = KEY_2
	key.pressed = true
	await send(key)
	equal(items.map(func(item): return item.visible), [false, true, false])
	equal(LeashAttachable.find_on(box).get_leashes(), [tied])
	await mouse(MOUSE_BUTTON_LEFT, true)
	equal([items[0].get_held_leashes().size(), items[1].is_attached()], [0, true])


## Walks the belayer through some places on the floor, and starts to lower.
func _belay(places) -> Node3D:
	var level = _recipe("recipes.md: Belay", {Player = Walker})
	var player = level.get_node("Player")
	for place in places + [Vector2(3, 2)]:
		player.wish = (Vector3(place.x, 0, place.y) - player.position).slide(Vector3.UP) * 2.0
		await seconds(0.5)
	player.wish = Vector3.ZERO
	await seconds(0.2)
	level.get_node("Rope").lower()
	return level


## `scripts` are those that the recipe leaves to the reader, by node.
func _recipe(id, scripts := {}) -> Node3D:
	var script = compile(source_of(id)) if id in Manual.blocks("gdscript") else null
	var level = NodeList.build(Manual.blocks("text")[id], script)
	for path in scripts:
		level.get_node(str(path)).set_script(scripts[path])
	ground()
	enter(level)
	return level


func _hold(action, duration):
	for pressed in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = pressed
		await send(event)
		await seconds(duration if pressed else 0.0)
