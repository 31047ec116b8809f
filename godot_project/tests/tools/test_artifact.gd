extends ToolTest
## The leash tool's clicks.

const MISSED := LeashArtifact.RESULT_MISSED
const IGNORED := LeashArtifact.RESULT_IGNORED
const CREATED := LeashArtifact.RESULT_CREATED
const TIED := LeashArtifact.RESULT_TIED
const TOO_FAR := LeashArtifact.RESULT_TOO_FAR


class ClicksWhenReady:
	extends Node3D
	var tool: LeashArtifact

	func _ready():
		tool.use_on(get_parent().get_child(0), Vector3(0, 0, -3))


func use_on(tool: LeashArtifact, target: Node3D) -> int:
	return tool.use_on(target, target.global_position)


func test_constants_have_their_fixed_numbers():
	equal([MISSED, IGNORED, CREATED, TIED, TOO_FAR], [0, 1, 2, 3, 4])


func test_every_row_of_the_collect_flow():
	var tool := artifact()
	var first := block(Vector3(3, 0, 0))
	var second := block(Vector3(-3, 0, 0))
	var refusing := block(Vector3(0, 3, 0))
	LeashAttachable.get_or_add(refusing).leashable = false
	var results := record(tool.used)
	var created := record(tool.leash_created)
	var tied := record(tool.leash_tied)
	await ticks(1)
	equal(tool.use(), MISSED)
	equal(use_on(tool, tool.get_parent()), IGNORED, "the player")
	equal(use_on(tool, block(Vector3.UP).get_child(0)), CREATED, "a bare object")
	tool.drop()
	equal(use_on(tool, place(Marker3D.new(), Vector3.UP, tool)), IGNORED, "under the player")
	equal(use_on(tool, refusing), IGNORED)
	equal(tool.use_on(first, Vector3(2.5, 0.2, 0)), CREATED)
	var leash: Leash = tool.get_held_leashes()[0]
	near(leash.get_end_a_position(), Vector3(2.5, 0.2, 0), 1e-6)
	equal([leash.node_a, leash.node_b, leash.is_held()], [first, tool, true])
	equal(use_on(tool, first), IGNORED, "the newest leash is on it")
	equal(use_on(tool, second), CREATED)
	equal(use_on(tool, first), TIED)
	equal([tied[0].node_a, tied[0].node_b, tied[0].is_held()], [second, first, false])
	equal(tool.get_held_leashes(), [leash])
	equal(use_on(tool, second), TIED, "a fourth click makes a second rope")
	equal(LeashAttachable.find_on(second).get_leashes().size(), 2)
	equal(use_on(tool, second), CREATED, "empty hands")
	equal([results.size(), results[-1], created.size(), tied.size()], [11, CREATED, 4, 2])
	equal(leash.get_parent(), get_tree().current_scene)


func test_the_tie_flow():
	var tool := artifact(Vector3.ZERO, {click_flow = LeashArtifact.FLOW_TIE})
	var wall := block(Vector3(3, 0, 0), Vector3(1, 4, 4))
	var box := ball(Vector3(-3, 0, 0), 1.0, false)
	equal(tool.use_on(wall, Vector3(2.5, 1, 1)), CREATED)
	equal(tool.use_on(wall, Vector3(2.5, 1, -1)), TIED, "two points of one static body")
	equal(use_on(tool, box), CREATED)
	equal(use_on(tool, box), IGNORED, "a loop on a moving body would pull nothing")
	equal(tool.take_another(box, box.position), CREATED)
	equal(tool.get_held_leashes().size(), 2)
	equal(use_on(tool, block(Vector3(0, 3, 0))), TIED)
	equal(tool.get_held_leashes().size(), 1)
	await ticks(2)


func test_drop_takes_the_newest_and_unequipping_the_rest():
	var tool := artifact()
	var posts := [block(Vector3(2, 0, 0)), block(Vector3(4, 0, 0)), block(Vector3(6, 0, 0))]
	var created := record(tool.leash_created)
	for index in [0, 1, 0, 2]:
		use_on(tool, posts[index])
	var reasons := created.map(func(leash): return record(leash.disposed))
	check(tool.drop())
	equal(reasons, [[], [], [Leash.REASON_DROPPED]])
	tool.equipped = false
	equal(reasons, [[Leash.REASON_UNEQUIPPED], [], [Leash.REASON_DROPPED]])
	check(not tool.drop())
	equal(use_on(tool, posts[2]), IGNORED)
	tool.get_parent().free()
	await ticks(2)
	equal(created.map(is_instance_valid), [false, true, false], "the tied one outlives the tool")


func test_a_far_click_takes_up_slack_as_the_player_approaches():
	ground()
	var player := walker(Vector3(0, 0.9, 0))
	var tool := equip(LeashArtifact.new(), player)
	block(Vector3(0, 1, -25.5), Vector3(1, 2, 1))
	await ticks(3)
	equal(tool.use(), CREATED)
	var leash: Leash = tool.get_held_leashes()[0]
	await seconds(0.5)
	near(leash.max_length, 25.0, 0.01)
	player.wish = Vector3(0, 0, -5)
	await seconds(2.0)
	near(leash.max_length, 15.0, 0.1)
	await seconds(2.5)
	equal([leash.max_length, leash.mode, leash.min_length], [8.0, Leash.MODE_ROPE, 0.0])
	var far := block(Vector3(20, 1, -25))
	tool.click_flow = LeashArtifact.FLOW_TIE
	equal(use_on(tool, far), TIED)
	await ticks(5)
	near(leash.max_length, 20.0, 0.01, "it does not snap when tied either")


func test_reach_refuse():
	var settings := {out_of_reach = LeashArtifact.REACH_REFUSE, click_flow = LeashArtifact.FLOW_TIE}
	var tool := artifact(Vector3.ZERO, settings)
	equal(use_on(tool, block(Vector3(9, 0, 0))), TOO_FAR)
	equal(use_on(tool, block(Vector3(5, 0, 0))), CREATED)
	equal(use_on(tool, block(Vector3(-5, 0, 0))), TOO_FAR)
	equal(tool.get_held_leashes().size(), 1)


func test_csg_gridmap_and_trimesh_targets():
	var csg := CSGCombiner3D.new()
	csg.use_collision = true
	csg.add_child(CSGBox3D.new())
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	var grid := GridMap.new()
	grid.mesh_library = library
	grid.cell_size = Vector3.ONE
	grid.set_cell_item(Vector3i.ZERO, 0)
	var trimesh := add_shape(StaticBody3D.new(), BoxMesh.new().create_trimesh_shape())
	for target in [csg, grid, trimesh]:
		var at := lane()
		place(target, at + Vector3(0, 0, -4) - Vector3.ONE * (0.5 if target == grid else 0.0))
		var tool := artifact(at + Vector3(0.1, 0.2, 0))
		await ticks(3)
		equal(tool.preview().target, target)
		if equal(tool.use(), CREATED):
			near(
				tool.get_held_leashes()[0].get_end_a_position(), at + Vector3(0.1, 0.2, -3.5), 0.01
			)
			check(LeashAttachable.find_on(target).has_leashes())


func test_preview_and_target_changed_follow_the_aim_within_range():
	var tool := artifact(Vector3.ZERO, {max_range = 5.0})
	var camera := place(Camera3D.new(), Vector3(0, 0, 6))
	tool.aim = null
	var post := block(Vector3(0, 0, -5))
	var targets := record(tool.target_changed)
	await ticks(2)
	var preview := tool.preview()
	equal([preview.result, preview.target], [CREATED, post], "through the player, from behind")
	near(preview.position, Vector3(0, 0, -4.5), 1e-3)
	check(tool.get_held_leashes().is_empty())
	tool.max_range = 4.0
	await ticks(2)
	equal(tool.preview().result, MISSED)
	equal(targets, [post, null])
	camera.free()
	equal(tool.use(), MISSED, "no camera")


func test_mouse_buttons_stand_in_for_missing_actions():
	var actions := {use_action = &"missing_use", drop_action = &"missing_drop"}
	var tool := artifact(Vector3.ZERO, actions)
	block(Vector3(0, 0, -4))
	await ticks(2)
	await click()
	equal(tool.get_held_leashes().size(), 1)
	await click(MOUSE_BUTTON_RIGHT)
	equal(tool.get_held_leashes().size(), 0)
	var results := record(tool.used)
	tool.equipped = false
	await click()
	tool.equipped = true
	tool.use_action = &""
	await click()
	tool.use_action = &"ui_accept"
	await click()
	equal(results, [])
	var key := InputEventKey.new()
	key.keycode = KEY_ENTER
	key.pressed = true
	await send(key)
	equal(results, [CREATED])


func test_aim_cursor():
	var tool := artifact(
		Vector3.ZERO, {aim_mode = LeashArtifact.AIM_CURSOR, use_action = &"missing"}
	)
	var camera := place(Camera3D.new(), Vector3(0, 0, 3))
	var post := block(Vector3(2, 1, -4))
	await ticks(2)
	var on_screen: Vector2 = (
		get_viewport().get_final_transform() * camera.unproject_position(post.position)
	)
	await click(MOUSE_BUTTON_LEFT, on_screen)
	equal(tool.get_held_leashes().map(func(leash): return leash.node_a), [post])


func test_new_leashes_get_the_tools_settings_or_its_scene():
	var settings := {stiffness = 900.0, damping = 5.0, inextensible = true, break_force = 70.0}
	var tool := artifact(
		Vector3.ZERO, settings.merged({max_leash_length = 3.0, leash_parent = self})
	)
	use_on(tool, block(Vector3(2, 0, 0)))
	var plain: Leash = tool.get_held_leashes()[0]
	for property in settings:
		equal(plain.get(property), settings[property])
	equal([plain.max_length, plain.get_parent()], [3.0, self])
	var template := Leash.new()
	template.max_length = 5.0
	var scene := PackedScene.new()
	scene.pack(template)
	template.free()
	tool.leash_scene = scene
	tool.out_of_reach = LeashArtifact.REACH_REFUSE
	equal(use_on(tool, block(Vector3(0, 6, 0))), TOO_FAR)
	equal(use_on(tool, block(Vector3(0, 4, 0))), CREATED)
	var made: Leash = tool.get_held_leashes()[1]
	equal([made.max_length, made.stiffness], [5.0, 400.0])


func test_untie_takes_the_nearer_end():
	var tool := artifact()
	var posts := [block(Vector3(3, 0, 0)), block(Vector3(-3, 0, 0))]
	for index in 2:
		var leash := rope(posts[0], posts[1], 7.0)
		check(tool.untie(leash, posts[index].position))
		equal([leash.node_a, leash.node_b, leash.is_held()], [posts[1 - index], tool, true])
		check(not LeashAttachable.find_on(posts[index]).get_leashes().has(leash))
		check(not tool.untie(leash, Vector3.ZERO), "it is in hand already")
	equal(tool.get_held_leashes().size(), 2)


func test_a_rigid_player_is_pulled_without_tipping():
	var player := ball(Vector3.ZERO, 80.0, false)
	var tool := equip(
		LeashArtifact.new(), player, {position = Vector3(0, 1, 0), max_leash_length = 3.0}
	)
	use_on(tool, block(Vector3(3, 1, 0)))
	player.linear_velocity = Vector3(-2, 0, 0)
	await seconds(1.5)
	above(player.linear_velocity.x, 0.0)
	equal(player.angular_velocity, Vector3.ZERO)


func test_a_click_while_the_scene_is_loading():
	var level := Node3D.new()
	level.add_child(add_box(StaticBody3D.new(), Vector3.ONE))
	var clicker := ClicksWhenReady.new()
	clicker.tool = equip(LeashArtifact.new(), clicker, {leash_parent = level})
	level.add_child(clicker)
	add_child(level)
	await ticks(2)
	equal(clicker.tool.get_held_leashes().map(func(leash): return leash.get_parent()), [level])


func check_views_agree(tool: LeashArtifact, leashes: Array, objects: Array) -> void:
	var held := leashes.filter(func(leash): return leash.is_held())
	equal(tool.get_held_leashes(), held)
	for object in objects + [tool.get_parent()]:
		var attachable := LeashAttachable.find_on(object)
		var expected := leashes.filter(func(leash): return leash.references_object(object))
		equal(attachable.get_leashes() if attachable else [], expected)


func test_random_play_keeps_the_stack_and_the_attachables_true():
	var random := RandomNumberGenerator.new()
	random.seed = 8
	var tool := artifact()
	var objects := []
	var live := []
	var on_created := func(leash):
		live.append(leash)
		leash.disposed.connect(func(_reason): live.erase(leash))
	tool.leash_created.connect(on_created)
	var most := 0
	for _step in 600:
		while objects.size() < 6:
			objects.append(ball(Vector3(random.randf_range(-9, 9), 2, 0), 1.0, false))
		var object: Node3D = objects[random.randi() % objects.size()]
		match random.randi() % 14:
			0:
				tool.drop()
			1 when live:
				live[random.randi() % live.size()].call(["snap", "dispose"][random.randi() % 2])
			6 when live:
				live[random.randi() % live.size()].free()
			2:
				objects.erase(object)
				destroy(object, random.randf() < 0.5)
				await ticks(2)
			3:
				tool.click_flow = random.randi() % 2
			4:
				tool.equipped = random.randf() > 0.2
				tool.equipped = true
			5:
				await ticks(1)
			_:
				use_on(tool, object)
		most = maxi(most, live.size())
		check_views_agree(tool, live, objects)
	above(most, 5)
