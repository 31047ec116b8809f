extends DemoTest

const SwingRun := preload("res://demo/autopilot/swing_run.gd")


func test_input_alone_crosses_the_course_with_each_controller():
	var names := ["adds to it", "overwrites it", "keeps its own"]
	for presses in names.size():
		await open(DemoMenu.SCENES["Swing course"])
		for _press in presses:
			await pilot.hold(KEY_C)
		equal(hud.get_line(&"script").get_slice(": ", 1), names[presses])
		var hooked := []
		part("Player").grapple.attached.connect(hooked.append)
		await SwingRun.new(pilot, scene).run()
		await ticks(5)
		equal(hooked, Array(part("Hooks").get_children()), names[presses])
		equal(scene.falls, 0, names[presses])
		check(scene.is_finished(), "%s ended at %s" % [names[presses], part("Player").position])


func test_a_swing_goes_on_through_changes_of_controller():
	await open(DemoMenu.SCENES["Swing course"])
	var player: CharacterBody3D = part("Player")
	var hook: Node3D = part("Hooks").get_child(0)
	player.position = hook.position + Vector3(4.33, -2.5, 0)
	player.grapple.mode = LeashGrapple.MODE_LOOSE
	player.grapple.attach_to(hook, hook.position)
	var top := player.position.y
	for _press in 4:
		await pilot.wait(0.7)
		await pilot.hold(KEY_C)
	var highest := -INF
	for _tick in 180:
		await ticks(1)
		highest = maxf(highest, player.position.y)
	near(highest, top, 0.3)


func test_a_jump_falls_short_and_returns_to_the_island():
	await open(DemoMenu.SCENES["Swing course"])
	pilot.key(KEY_W, true)
	await pilot.until(func(): return part("Player").position.z < -7.0, 3.0)
	within(figure(&"speed"), 5.0, 0.02)
	await pilot.hold(KEY_SPACE)
	check(await pilot.until(func(): return scene.falls == 1, 4.0))
	near(part("Player").position, part("Islands").get_child(0).position, 4.0)


func test_the_mode_keys_the_highlight_and_climbing():
	await open(DemoMenu.SCENES["Swing course"])
	var grapple: LeashGrapple = part("Player").grapple
	var hook: Node3D = part("Hooks").get_child(0)
	await pilot.hold(KEY_3)
	equal(grapple.mode, LeashGrapple.MODE_RIGID)
	await pilot.hold(KEY_2)
	equal(hud.get_line(&"mode"), "Tether: loose")

	await pilot.aim_at(hook, Vector3(30, 0, 0))
	await ticks(2)
	check(not hook.get_node("Glow").visible)
	await pilot.aim_at(hook)
	await ticks(2)
	check(hook.get_node("Glow").visible)

	pilot.button(MOUSE_BUTTON_LEFT, true)
	await ticks(3)
	var length := grapple.get_leash().max_length
	await pilot.hold(KEY_E, 1.0)
	near(grapple.get_leash().max_length, length - part("Player").climb_speed, 1.0)
