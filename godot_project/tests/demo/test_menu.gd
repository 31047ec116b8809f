extends DemoTest


func test_the_keyboard_leads_from_the_main_scene_through_every_other():
	await open(ProjectSettings.get_setting("application/run/main_scene"))
	var paths := DemoMenu.SCENES.values()
	equal(scene.scene_file_path, paths[0])
	for path in paths.slice(1):
		await pilot.hold(KEY_ESCAPE)
		await pilot.hold(KEY_DOWN)
		await pilot.hold(KEY_ENTER)
		equal(get_tree().current_scene.scene_file_path, path)
		check(not get_tree().paused)
	await pilot.hold(KEY_ESCAPE)
	check(get_tree().current_scene.get_node("%Hud/%Menu").visible)


func test_escape_pauses_and_resumes():
	await open(DemoMenu.SCENES["The yard"])
	await pilot.hold(KEY_ESCAPE)
	var parked: Vector3 = part("Cart").position
	await seconds(0.3)
	equal(part("Cart").position, parked)
	await pilot.hold(KEY_ESCAPE)
	await seconds(0.3)
	above(part("Cart").position.distance_to(parked), 0.5)
