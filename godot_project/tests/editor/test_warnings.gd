@tool
extends EditorTest
## Each warning shows in the Scene dock, and goes once its advice is followed.


func test_a_leash_warns_of_its_ends_length_and_mask():
	var box = crate(Vector3.ZERO)
	var leash = rope(box, null, 2.0)
	await _says(leash, "Set Node B")
	leash.node_b = place(Marker3D.new(), Vector3.UP, box)
	await _says(leash, "Both ends are on 'RigidBody3D'")
	var post = anchor(Vector3.UP)
	leash.node_b = post
	equal(await warning(leash), "")
	post.position.y = 3.0
	await _says(leash, "(2.00 m) is shorter than the gap (3.00 m)")
	leash.max_length = 3.0
	leash.collision_mask = 0
	equal(await warning(leash), "")
	leash.obstruction = Leash.OBSTRUCTION_WRAP
	await _says(leash, "Collision Mask is empty")
	scene.remove_child(post)
	await _says(leash, "Set Node B")
	post.free()
	await _says(leash, "Set Node B")


func test_a_leash_warns_of_a_weight_only_if_it_will_hang():
	var beam = anchor(Vector3(0, 6, 0))
	var box = crate(Vector3(0, 3, 0), 150.0)
	var leash = rope(beam, box, 3.0)
	ground()
	equal(await warning(leash), "", "1470 N is under the default 1500 N")
	box.mass = 200.0
	await _says(leash, "pulls with 1960 N, and the rope snaps at 1500 N")
	leash.max_length = 6.0
	equal(await warning(leash), "", "it lands first")
	leash.max_length = 3.0
	rope(beam, box, 3.0)
	equal(await warning(leash), "", "two ropes share it")


func test_a_grapple_warns_of_a_zip_with_no_room():
	var grapple = add(LeashGrapple.new(), crate(Vector3.ZERO))
	grapple.aim = grapple
	grapple.target_group = &""
	grapple.arrive_distance = 30.0
	equal(await warning(grapple), "")
	grapple.reel_speed = 5.0
	await _says(grapple, "Arrive Distance less than Max Range")


func test_a_rope_may_dangle_and_a_grip_needs_a_body_and_no_rod():
	var leash = rope(anchor(Vector3.UP * 3), null, 2.0)
	await _says(leash, "turn on Dangles")
	leash.dangles = true
	equal(await warning(leash), "")
	near(leash.get_rope_points()[-1], Vector3.UP, 0.05, "it is drawn hanging")
	await _says(add(LeashGrip.new()), "under no body")
	var grip = add(LeashGrip.new(), crate(Vector3.UP))
	grip.leash = leash
	equal([await warning(grip), grip.leash], ["", leash])
	leash.mode = Leash.MODE_ROD
	await _says(grip, "A rod cannot be gripped")


func test_a_crane_is_told_to_be_an_anchor():
	var jib = animatable(Vector3.UP * 3)
	var leash = rope(jib, crate(Vector3.ZERO), 3.0)
	await _says(leash, "Response to Anchor")
	add(LeashAttachable.new(), jib).response = Leash.RESPONSE_ANCHOR
	equal(await warning(leash), "")


func test_the_tools_warn_of_a_missing_camera_player_and_target():
	var artifact = add(LeashArtifact.new())
	var grapple = add(LeashGrapple.new())
	await _says(artifact, "Add a Camera3D")
	for fix in ["Add a Camera3D", "set Player", "No node is in the group 'grappling_node'"]:
		await _says(grapple, fix)
	add(Camera3D.new())
	grapple.player = add(CharacterBody3D.new())
	block(Vector3.UP * 5).add_to_group("grappling_node", true)
	equal(await warning(artifact), "")
	equal(await warning(grapple), "")
	artifact.leashable_layers = 0
	await _says(artifact, "Leashable Layers is empty")


func test_a_misplaced_attachable_warns():
	var box = crate(Vector3.ZERO)
	equal(await warning(add(LeashAttachable.new(), box)), "")
	await _says(add(LeashAttachable.new(), box), "Delete this one")
	await _says(add(LeashAttachable.new(), box.get_child(0)), "direct child of 'RigidBody3D'")


func test_scenes_that_are_parts_of_others_do_not_warn():
	await open(Leash.new(), "leash_template")
	equal(await warning(scene), "")
	await open(CharacterBody3D.new(), "player")
	add(Camera3D.new())
	equal(await warning(add(LeashGrapple.new())), "")


func test_the_examples_open_with_no_warning_and_no_change():
	for folder in ["res://addons/leash/examples", "res://addons/leash/examples/rigs"]:
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() != "tscn":
				continue
			EditorInterface.open_scene_from_path(folder.path_join(file))
			await settle()
			for node in scene.find_children("*", "", true):
				if node.get_class().begins_with("Leash") and node.owner == scene:
					equal(await warning(node), "", file)
			check(not is_unsaved(), file)


func _says(node, text):
	var said = await warning(node)
	check(said.contains(text), "'%s' is not in '%s'" % [text, said])
