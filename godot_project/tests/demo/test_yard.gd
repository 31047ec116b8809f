extends DemoTest

const YARD := "res://demo/yard/yard.tscn"


func test_click_drag_tie_drop_and_unequip():
	await open(YARD)
	var artifact: LeashArtifact = scene.artifact
	var crosshair = part("Player").get_node("Overlay/Crosshair")
	var crate: RigidBody3D = part("LightCrate")
	var post: Node3D = part("Grounds").get_node("Post")

	await pilot.aim_at(crate)
	await ticks(2)
	equal(crosshair.result, LeashArtifact.RESULT_CREATED)
	await pilot.click()
	if not equal(artifact.get_held_leashes().size(), 1, "click"):
		return
	check(artifact.get_held_leashes()[0].references_object(crate))

	var start := crate.position
	pilot.key(KEY_S, true)
	await seconds(1.0)
	above(figure(&"rope 0"), 50.0, "the HUD shows the pull")
	pilot.key(KEY_S, false)
	await seconds(1.5)
	above(crate.position.z - start.z, 3.0, "drag")

	await pilot.aim_at(post, Vector3.UP)
	await pilot.click()
	await pilot.aim_at(crate)
	await ticks(2)
	equal(crosshair.result, LeashArtifact.RESULT_TIED)
	await pilot.click()
	var on_post := LeashAttachable.find_on(post)
	check(on_post.get_leashes()[0].references_object(crate), "tie")
	equal(artifact.get_held_leashes().size(), 1)

	await pilot.click(MOUSE_BUTTON_RIGHT)
	equal(artifact.get_held_leashes().size(), 0, "drop")
	equal(hud.get_line(&"rope 0"), "")

	await pilot.click()
	equal(artifact.get_held_leashes().size(), 1)
	await pilot.hold(KEY_2)
	await pilot.click()
	equal(artifact.get_held_leashes().size(), 0, "unequip")
	check(not crosshair.visible)
	equal(on_post.get_leashes().size(), 1, "a tied leash stays")
	await pilot.hold(KEY_1)
	await pilot.click()
	equal(artifact.get_held_leashes().size(), 1, "equip")


func test_the_train_snaps_a_rope_to_the_heavy_crate():
	await open(YARD)
	await pilot.hold(KEY_F)
	await pilot.aim_at(part("Cart"), Vector3(-0.8, 1.3, 0))
	await pilot.click()
	if not equal(scene.artifact.get_held_leashes().size(), 1):
		return
	var leash: Leash = scene.artifact.get_held_leashes()[0]
	var reasons := []
	leash.disposed.connect(reasons.append)
	await pilot.aim_at(part("HeavyCrate"), Vector3(-0.3, 0.4, 0))
	await pilot.click()
	check(leash.references_object(part("Cart")) and leash.references_object(part("HeavyCrate")))
	await pilot.until(func(): return not reasons.is_empty(), 20.0)
	equal(reasons, [Leash.REASON_SNAPPED])
	check(hud.get_node("%NoticeText").text.begins_with("Snapped at"))


func test_the_dog_roams_tugs_on_a_lead_and_comes_to_heel():
	await open(YARD)
	var dog = part("Dog")
	var start: Vector3 = dog.position
	check(await pilot.until(func(): return dog.position.distance_to(start) > 4.0, 30.0), "roams")
	await pilot.aim_at(dog, Vector3(0, 0.6, 0))
	await pilot.click()
	if not equal(dog.mood, dog.Mood.TUGGING):
		return
	var attachable := LeashAttachable.find_on(dog)
	check(await pilot.until(func(): return attachable.get_net_force().length() > 1.0, 3.0), "tugs")
	var stood: Vector3 = part("Player").position
	await seconds(1.0)
	near(part("Player").position, stood, 0.2, "the player holds it")
	await pilot.hold(KEY_S, 0.5)
	above(part("Player").position.distance_to(stood), 1.0, "and can haul it away")
	var at_heel := func(): return dog.position.distance_to(part("Player").position) < 3.5
	check(await pilot.until(at_heel, 15.0), "comes to heel")
	check(dog.is_on_floor())
	await pilot.click(MOUSE_BUTTON_RIGHT)
	equal(dog.mood, dog.Mood.ROAMING)
