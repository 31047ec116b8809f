extends DemoTest


func test_the_yard_comes_back_as_it_was_saved():
	await open("res://demo/yard/yard.tscn")
	await pilot.hold(KEY_F9)
	check("No saved game" in hud.get_node("%NoticeText").text)
	var artifact: LeashArtifact = scene.artifact
	var crate: RigidBody3D = scene.get_node("Props/Crate")
	await pilot.wait(0.5)
	equal(artifact.use_on(crate, crate.global_position), LeashArtifact.RESULT_CREATED)
	await pilot.hold(KEY_F5)
	var places := [crate.global_position, part("Player").global_position]
	var ropes := scene.find_children("*", "Leash", true, false).size()

	scene.get_node("HangingRope").snap()
	await pilot.hold(KEY_S, 1.0)
	await pilot.hold(KEY_2)
	above(part("Player").global_position.distance_to(places[1]), 0.5)
	await pilot.hold(KEY_F9)
	near(crate.global_position, places[0], 0.05)
	near(part("Player").global_position, places[1], 0.05)
	await pilot.wait(1.0)
	equal(artifact.get_held_leashes().map(func(leash): return leash.node_a), [crate])
	equal(scene.find_children("*", "Leash", true, false).size(), ropes)
	check(scene.get_node("HangingRope").is_taut())
