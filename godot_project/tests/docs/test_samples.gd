extends SampleTest
## The samples outside the recipes. One that no test in this folder names is still run.


func test_every_sample_with_no_test_of_its_own_runs_in_silence():
	var tests = ""
	for file in DirAccess.get_files_at("res://tests/docs"):
		if file.begins_with("test_"):
			tests += FileAccess.get_file_as_string("res://tests/docs".path_join(file))
	var samples = Manual.blocks("gdscript")
	check(not samples.is_empty())
	for id in samples:
		if not tests.contains('"%s"' % id):
			var level = await _run_unaided(id)
			await seconds(0.5)
			level.queue_free()
			await frames(2)


func test_the_readme_rope_holds_the_crate():
	var level = await run_fragment("README.md: A first rope")
	level.leash.dispose()
	level.crate.linear_velocity = Vector3.RIGHT * 7.0
	await seconds(2.0)
	below(level.crate.position.x, 3.3, "loose, it would slide to 4.5 m")
	equal(LeashAttachable.find_on(level.crate).get_leashes()[0].max_length, 3.0)


func test_a_player_belongs_to_its_peer_and_the_server_ties():
	var level = await run_fragment("multiplayer.md: Setting up")
	var player = level.make_player(load("res://addons/leash/examples/rigs/third_person.tscn"), 7)
	equal(player.find_child("LeashArtifact").get_multiplayer_authority(), 7)
	player.free()
	level.tie(level.post, level.player)
	check(LeashAttachable.find_on(level.player).has_leashes())


func test_the_first_script_makes_a_rope_that_holds_and_breaks():
	var level = await run_fragment("getting-started.md: The same from a script")
	var box = level.get_node("Crate")
	level.get_node("Leash").dispose()
	box.constant_force = Vector3.RIGHT * 150.0
	await seconds(4.0)
	near(box.position.x, 3.3, 0.4)
	check(not box.is_in_group("loose"))
	box.constant_force = Vector3.RIGHT * 1000.0
	await seconds(1.0)
	check(box.is_in_group("loose"))


func test_a_respawn_lets_go_of_everything():
	var level = await run_fragment("getting-started.md: Give your own player a tool")
	level.artifact.break_force = 0.0
	level.artifact.use_on(level.crate, level.crate.position)
	level.post.add_to_group("grappling_node")
	check(level.grapple.attach_to(level.post, Vector3.ZERO))
	await ticks(2)
	equal(level.artifact.get_held_leashes().size(), 1)
	level.respawn(Vector3(60, 0.9, 0))
	await seconds(0.5)
	near(level.player.position, Vector3(60, 0.9, 0), 0.01)


func test_a_lost_leash_gives_its_reason():
	var level = await run_fragment("troubleshooting.md: See what the ropes are doing")
	expect_error("The leash went: reason %d" % Leash.REASON_END_LOST)
	level.get_node("Crate").queue_free()
	await frames(2)


func test_a_frozen_anchor_is_immovable():
	var level = await run_fragment("unity.md: Bodies")
	level.get_node("Leash").max_length = 1.0
	await seconds(0.5)
	near(level.get_node("Crate").position.x, 2.0, 1e-4)


func test_a_group_and_an_attachable_choose_the_targets():
	var level = await run_fragment("unity.md: Tags, layers and components")
	equal(level.artifact.use_on(level.crate, Vector3.ZERO), LeashArtifact.RESULT_IGNORED)
	check(level.grapple.attach_to(level.post, Vector3.ZERO))


func test_a_path_follows_a_hidden_rope():
	var path = compile(source_of("unity.md: LineRenderer")).new()
	path.leash = rope(anchor(), anchor(Vector3(3, 0, 0)), 3.0)
	place(path, Vector3.UP)
	await frames(2)
	equal(path.curve.point_count, 18 + 1)
	near(path.curve.get_point_position(9), Vector3(1.5, -1, 0), 0.01)
	path.leash.dispose()
	await frames(2)
	check(not is_instance_valid(path))


func test_the_sample_test_passes():
	var test = (
		compile(
			(
				source_of("contributing.md: Writing an engine test")
				. replace("():", "() -> void:")
				. replace("leash =", "leash :=")
			)
		)
		. new()
	)
	add_child(test)
	await test.test_a_negative_length_is_refused()


func test_a_sharp_obstacle_cuts_a_wrapping_rope():
	block(Vector3(1.5, 0.5, -1), Vector3.ONE * 0.2).add_to_group("sharp")
	var level = await run_fragment("wrapping.md: Wrapping round obstacles")
	var reasons = record(level.leash.disposed)
	await ticks(5)
	level.crate.linear_velocity = Vector3(3, 0, -8)
	await seconds(1.0)
	equal(reasons, [Leash.REASON_SNAPPED])


func test_the_tackle_holds_the_crate_with_half_its_weight():
	var level = stage()
	level.get_node("Leash").enabled = false
	level.get_node("Post").position = Vector3(0, 6, 0)
	level.get_node("Crate").position = Vector3(0.25, 1.5, 0)
	level.get_node("Player").position = Vector3(2, 0.9, 0)
	await run_fragment("wrapping.md: Guides", {}, level)
	var tackle = level.get_child(-1)
	tackle.max_length = tackle.get_span()
	await seconds(1.0)
	within(tackle.get_tension(), 10.0 * G / 2.0, 0.01)


func test_a_quick_load_brings_a_lost_leash_back():
	var level = await run_fragment("saving.md: Saving and loading")
	level.quick_save()
	level.leash.dispose()
	await frames(2)
	level.quick_load()
	equal(LeashAttachable.find_on(level.crate).get_leashes()[0].max_length, 4.0)


func test_an_id_names_a_node_in_a_save():
	var level = await run_fragment("saving.md: Naming nodes")
	equal(JSON.parse_string(LeashSave.to_json(level)).leashes[0].b.node.id, "crate-7")


func test_styles_are_given_to_a_leash_and_a_tool():
	var level = await run_fragment("styles.md: Styles and the drawn rope")
	equal(level.leash.style.resource_path.get_file(), "chain.tres")
	level.artifact.use_on(level.crate, Vector3.ZERO)
	equal(level.artifact.get_held_leashes()[0].style.shape, LeashStyle.SHAPE_SIMULATED)


func test_a_lantern_hangs_at_the_middle_of_the_rope():
	var level = await run_fragment("styles.md: Asking where the rope is")
	near(level.get_child(-1).position.x, 1.0, 0.02)
	below(level.get_child(-1).position.y, 0.4)


## A script goes on the first node of the stage that can take it. A fragment's functions that take
## no arguments are called in turn.
func _run_unaided(id) -> Node3D:
	var source = source_of(id)
	if not RegEx.create_from_string(r"(?m)^extends ").search(source):
		var played = await run_fragment(id)
		for method in RegEx.create_from_string(r"(?m)^func ([a-z]\w*)\(\)").search_all(source):
			await played.call(method.get_string(1))
		return played
	var script = compile(source)
	var level = stage()
	var hosts = [level] + level.find_children("*", "", true, false)
	hosts = hosts.filter(func(node): return node.is_class(script.get_instance_base_type()))
	if check(not hosts.is_empty(), "'%s' needs a test of its own" % id):
		hosts[0].set_script(script)
	enter(level)
	return level
