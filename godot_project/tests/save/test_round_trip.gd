extends SaveTest


## Gives every property that Leash stores a value other than its default.
func unusual_leash() -> Leash:
	var style := LeashStyle.new()
	style.color = Color(0.1, 0.2, 0.3, 0.4)
	var settings := {
		offset_a = Vector3(0.1, 0.2, 0.3),
		offset_b = Vector3(-1e-7, 0, 3),
		response_a = Leash.RESPONSE_SHARE,
		response_b = Leash.RESPONSE_ANCHOR,
		enabled = false,
		min_length = 1.0 / 3.0,
		mode = Leash.MODE_ROD,
		stiffness = 12345.678,
		damping = 0.0,
		inextensible = true,
		break_force = INF,
		break_window = 0.25,
		reel_max_force = 77.0,
		reel_slip_force = 88.0,
		reel_slip_length = 9.5,
		friction = 0.3,
		mass_per_length = 0.125,
		dangles = true,
		obstruction = Leash.OBSTRUCTION_WRAP,
		collision_mask = 0xFFFFFFFF,
		guides = [named(anchor(), "Ring")],
		style = style,
	}
	var hand := named(ball(Vector3.ONE), "箱")
	var leash := rope(named(anchor(), "Piquet éa"), hand, PI, settings)
	leash.hand_body = hand
	return leash


## Nodes stand as their names, and a style as its colour.
func stored_values(leash: Leash) -> Dictionary:
	var values := {}
	for property in ClassDB.class_get_property_list("Leash", true):
		if property.usage & PROPERTY_USAGE_STORAGE:
			var value = leash.get(property.name)
			if value is Array:
				value = value.map(func(node): return node.name)
			values[property.name] = (
				value.name if value is Node else value.color if value is LeashStyle else value
			)
	return values


func test_every_property_survives():
	var expected := stored_values(unusual_leash())
	var defaults := stored_values(named(Leash.new(), "Plain"))
	for property in expected:
		check(expected[property] != defaults[property], "%s is covered" % property)
	$Plain.free()
	var text := LeashSave.to_json(self)
	leashes()[0].free()
	equal(stored_values(restore(text)[0]), expected)
	equal(LeashSave.to_json(self), text)


func test_packing_and_duplicating_keep_ends_and_settings():
	var leash := unusual_leash()
	var level := Node3D.new()
	var parts := get_children()
	add_child(level)
	for part in parts:
		part.reparent(level)
		part.owner = level
	var scene := PackedScene.new()
	equal(scene.pack(level), OK)
	equal(ResourceSaver.save(scene, "user://level.tscn"), OK)
	for copy in [scene.instantiate(), load("user://level.tscn").instantiate(), level.duplicate()]:
		add_child(copy)
		var twin: Leash = leashes(copy)[0]
		equal(stored_values(twin), stored_values(leash))
		for node in [twin.node_a, twin.node_b, twin.hand_body, twin.guides[0]]:
			equal(node.get_parent(), copy, "it is tied within the copy")
	var lone := leash.duplicate()
	level.add_child(lone)
	equal([lone.node_a, lone.node_b, lone.guides], [leash.node_a, leash.node_b, leash.guides])


func test_loading_twice_doubles_nothing():
	var body := named(ball(Vector3.DOWN), "Ball")
	var old := rope(named(anchor(), "Post"), body, 2.0)
	named(old, "Line")
	var text := LeashSave.to_json(self)
	var reasons := record(old.disposed)
	rope($Post, body, 5.0)
	restore(text)
	var loaded := restore(text)
	equal(reasons, [Leash.REASON_DISPOSED])
	equal(leashes(), loaded)
	equal(LeashAttachable.find_on(body).get_leashes(), [$Line])
	await frames(2)
	equal(leashes(), loaded)


func test_a_leash_of_the_scene_keeps_its_node_and_connections():
	var leash := rope(named(anchor(), "Post"), named(ball(Vector3.DOWN), "Ball"), 2.0)
	named(leash, "Line").owner = self
	var reasons := record(leash.disposed)
	var text := LeashSave.to_json(self)
	leash.node_a = anchor(Vector3.UP)
	leash.reel_to(1.0, 1.0)
	leash.stiffness = 5.0
	equal(restore(text), [leash])
	equal([leash.node_a, leash.stiffness, leash.is_reeling(), reasons], [$Post, 400.0, false, []])

	leash.snap()
	var mended: Leash = restore(text)[0]
	equal([mended.name, leashes()], [&"Line", [mended]], "it takes the place of one that is fading")


func test_ids_find_nodes_that_were_renamed_and_respawned():
	var body := ball(Vector3.DOWN)
	body.set_meta("leash_id", 12)
	rope(named(anchor(), "Post"), named(Marker3D.new(), "Handle", body), 2.0)
	var text := LeashSave.to_json(self)
	body.queue_free()
	var respawned := named(ball(Vector3.DOWN), "Other", named(Node3D.new(), "Shelf"))
	respawned.set_meta("leash_id", 12.0)
	var handle := named(Marker3D.new(), "Handle", respawned)
	equal(restore(text)[0].node_b, handle)

	anchor().set_meta("leash_id", "12")
	var saved_by_path := LeashSave.to_json(self)
	var result := LeashSave.from_json(self, text)
	check("more than one node" in result.missing[0].reason, str(result.missing))
	equal(restore(saved_by_path)[0].node_b, handle)


func test_a_lost_end_is_listed_and_the_rest_load():
	var post := named(anchor(), "Post")
	named(rope(post, named(ball(Vector3.DOWN), "Lost"), 2.0), "First")
	rope(post, named(ball(Vector3.UP), "Kept"), 3.0, {guides = [named(anchor(), "Ring")]})
	var text := LeashSave.to_json(self)
	$Lost.free()
	$Ring.free()
	var result := LeashSave.from_json(self, text)
	check(result.ok)
	equal(result.leashes.map(func(leash): return leash.node_b), [$Kept])
	var reason := "leashes[0].b.node: Lost is not there"
	equal(result.missing, [{"index": 0, "name": "First", "node": "Lost", "reason": reason}])
	equal(result.warnings, ["leashes[1].guides: Ring is not there"])


func test_only_leashes_under_the_root_are_touched():
	var level := named(Node3D.new(), "Level")
	var post := named(anchor(), "Post", level)
	var outer := rope(post, named(ball(Vector3.DOWN), "Ball"), 2.0)
	named(rope(post, $Ball, 2.0), "Stray", level)
	expect_error("tied to Ball, outside the root")
	var result := LeashSave.from_json(level, LeashSave.to_json(level))
	equal([result.ok, result.missing.size(), leashes()], [true, 1, [outer]])


func test_tools_hold_what_they_held():
	var player := named(ball(Vector3.ZERO, 80.0, false), "Player")
	var artifact: LeashArtifact = named(LeashArtifact.new(), "Artifact", player)
	var grapple: LeashGrapple = named(LeashGrapple.new(), "Grapple", player)
	var posts := [0, 1, 2, 3].map(func(index): return block(Vector3(3, 0, 2 * index)))
	artifact.leash_parent = self
	artifact.style = LeashStyle.new()
	artifact.style.material = StandardMaterial3D.new()
	var oldest := rope(posts[0], posts[3], 8.0)
	artifact.use_on(posts[1], posts[1].position)
	artifact.untie(oldest, posts[3].position)
	artifact.take_another(posts[2], posts[2].position)
	grapple.target_group = ""
	grapple.attach_to(posts[3], posts[3].position)
	var hooks := [record(grapple.released), record(grapple.attached)]
	var text := LeashSave.to_json(self)
	restore(text)
	await ticks(2)
	var held := artifact.get_held_leashes()
	equal(held.map(func(leash): return leash.node_a), [posts[1], posts[0], posts[2]])
	equal(held[0].style, artifact.style, "a style that is in use is shared again")
	equal(hooks, [[LeashGrapple.RELEASE_INPUT], [posts[3]]])
	equal(grapple.get_child_count(), 0, "the tether stays internal")
	grapple.release()
	equal(artifact.use_on(posts[0], posts[0].position), LeashArtifact.RESULT_TIED)

	artifact.equipped = false
	equal(LeashSave.from_json(self, text).missing.size(), 3)


func test_loading_works_before_and_while_a_level_enters_the_tree():
	rope(named(anchor(), "Post"), named(ball(Vector3.DOWN), "Ball"), 1.0)
	var text := LeashSave.to_json(self)
	free_everything()
	for early in [true, false]:
		var level := Node3D.new()
		named(anchor(), "Post", level)
		var body := named(ball(Vector3.DOWN), "Ball", level)
		for _time in 2:
			if early:
				restore(text, level)
			else:
				body.request_ready()
				body.ready.connect(func(): restore(text, level), CONNECT_REFERENCE_COUNTED)
		add_child(level)
		await seconds(1.0)
		equal(leashes(level).size(), 1)
		near(body.position.y, -1.0 - G / 400.0, 0.005)


func test_a_handler_may_free_the_root_during_a_load():
	var level := named(Node3D.new(), "Level")
	var leash := rope(named(anchor(), "A", level), named(anchor(), "B", level), 1.0)
	leash.reparent(level)
	allow_error("while a signal is being emitted")
	leash.disposed.connect(func(_reason): level.free())
	equal(LeashSave.from_json(level, LeashSave.to_json(level)).leashes, [])


func test_every_property_of_a_style_with_no_file_survives():
	var style := LeashStyle.new()
	var scene := load("res://addons/leash/styles/grappling_hook.tscn")
	var chain: LeashStyle = load("res://addons/leash/styles/chain_links.tres")
	var values := {link_mesh = chain.link_mesh, end_a_scene = scene, end_b_scene = scene}
	for property in ClassDB.class_get_property_list("LeashStyle", true):
		match property.type:
			TYPE_BOOL:
				values[property.name] = true
			TYPE_INT:
				values[property.name] = 2
			TYPE_FLOAT:
				values[property.name] = 1.0 / values.size()
	for property in values:
		style.set(property, values[property])
	var leash := rope(named(anchor(), "A"), named(anchor(), "B"), 1.0, {style = style})
	var text := LeashSave.to_json(self)
	leash.free()
	var loaded: LeashStyle = restore(text)[0].style
	for property in values:
		equal(loaded.get(property), values[property], property)
