extends DemoTest

const ClimbRun := preload("res://demo/autopilot/climb_run.gd")
const Manual := preload("res://tests/docs/manual.gd")
const PITCHES := ["swing", "wall", "bridge", "lift", "belay", "zip"]


func test_input_alone_finishes_the_climb_with_the_template():
	var run = await _start(0)
	var player = part("Player")
	equal(player.get_script().source_code, Manual.blocks("gdscript")["recipes.md: Swing"])
	var held = []
	player.get_node("Hands").grabbed.connect(func(rope): held.append(str(rope.owner.name)))
	for index in PITCHES.size():
		await run.call(PITCHES[index])
		var where = "%s ended at %s" % [PITCHES[index], player.position]
		if not equal([scene.pitch, scene.retries], [index + 1, 0], where):
			return
		equal(hud.summary, scene.present_pitch().hint)
	check(scene.is_finished())
	equal(held, ["Swing", "Wall", "Belay", "Zip"])


func test_a_jump_without_the_rope_ends_in_the_water():
	await _start(0)
	pilot.key(KEY_W, true)
	await pilot.until(func(): return part("Player").position.z < -4.9, 3.0)
	await pilot.hold(KEY_SPACE)
	check(await pilot.until(func(): return scene.retries == 1, 3.0))
	equal(scene.pitch, 0)
	near(part("Player").position, Vector3(0, 6, 0), 0.3)


func test_a_turn_round_the_bollard_holds_the_crate():
	var run = await _start(4)
	await run.take_the_crates_rope()
	await run.carry_the_rope(1)
	await pilot.hold(KEY_X)
	await seconds(2.0)
	var hands = part("Player").get_node("Hands")
	within(hands.leash.get_tension_at(0.5), 300.0 * 9.8, 0.02)
	above(figure(&"pull"), 300.0 * 9.8 / exp(0.3 * 1.5 * TAU), "under a turn and a half")
	below(figure(&"pull"), 300.0 * 9.8 / exp(0.3 * TAU), "over a turn")
	near(scene.present_pitch().get_node("Crate").linear_velocity.y, 0.0, 0.02)
	check(not scene.present_pitch().is_cleared())


func test_without_the_bollard_the_crate_is_smashed_and_comes_back():
	var run = await _start(4)
	await run.take_the_crates_rope()
	await run.carry_the_rope(0)
	await pilot.hold(KEY_X)
	check(await pilot.until(func(): return scene.retries == 1, 6.0))
	await seconds(0.5)
	near(scene.present_pitch().get_node("Crate").position.y, 1.2, 0.01)
	check(not scene.present_pitch().is_cleared())


func test_backspace_brings_back_a_lift_that_has_gone():
	await _start(3)
	var deck = scene.present_pitch().get_node("Deck")
	scene.present_pitch().get_node("Stay").cut(12.0)
	check(await pilot.until(func(): return deck.position.y > 4.8, 6.0))
	await pilot.hold(KEY_BACKSPACE)
	await seconds(0.5)
	near(scene.present_pitch().get_node("Deck").position.y, -0.08, 0.01)


## Walks no pitch before `index`.
func _start(index):
	await open(DemoMenu.SCENES["The climb"])
	if index > 0:
		scene.pitch = index
		await pilot.hold(KEY_BACKSPACE)
		scene.retries = 0
	return ClimbRun.new(pilot, scene)
