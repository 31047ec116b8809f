@tool
extends EditorTest
## The rope in the 3D view: seeing it, clicking it and dragging its handles.

const LEFT := Vector3(-2, 1, 0)
const RIGHT := Vector3(1, 1, 0)
## m. A few pixels, from the editor's first camera.
const PIXELS := 0.04


func test_the_rope_follows_its_ends_and_leaves_the_scene_alone():
	var post = block(LEFT)
	var lift = animatable(RIGHT)
	var empty = await screenshot()
	var leash = rope(post, lift, 2.0)
	var saved = await save()
	await reopen()
	leash = scene.get_node("Leash")
	lift = leash.node_b
	var middle = LEFT.lerp(RIGHT, 0.5)
	check(differs_at(middle, empty, await screenshot()), "the rope is drawn")
	await seconds(0.5)
	equal(lift.position, RIGHT, "nothing is pulled")
	check(lift.sync_to_physics)
	equal(LeashAttachable.find_on(lift), null)
	equal(leash.get_child_count(true), 0)
	check(not is_unsaved())
	equal(await save(), saved)

	lift.position.y += 1.0
	var moved = await screenshot()
	check(not differs_at(middle, empty, moved), "it has left its old place")
	check(differs_at(middle + Vector3.UP * 0.5, empty, moved), "it is in its new place")


func test_a_click_on_the_rope_selects_it():
	var leash = rope(anchor(LEFT), anchor(RIGHT), 5.0)
	await settle()
	leash.node_b.position.y += 1.0
	await settle()
	var on_rope = leash.sample_transform(0.5).origin
	await click(on_screen(on_rope + Vector3.UP))
	equal(EditorInterface.get_selection().get_selected_nodes(), [])
	await click(on_screen(on_rope))
	equal(EditorInterface.get_selection().get_selected_nodes(), [leash])


func test_an_end_is_dragged_over_its_body_and_undone():
	var leash = rope(anchor(LEFT), crate(RIGHT), 4.0)
	await select([leash])
	var on_lid = RIGHT + Vector3(0.2, 0.5, 0.1)
	await drag(RIGHT, on_lid)
	near(leash.offset_b, on_lid - RIGHT, PIXELS)
	check(is_unsaved())
	await screenshot("handles")
	await undo()
	equal(leash.offset_b, Vector3.ZERO)
	await undo(true)
	near(leash.offset_b, on_lid - RIGHT, PIXELS)

	var sideways = camera.global_basis.x * 0.5
	await drag(LEFT, LEFT + sideways)
	near(leash.offset_a, sideways, PIXELS, "with no body, it keeps its depth")


func test_the_length_is_dragged_undone_and_cancelled():
	var leash = rope(anchor(LEFT), anchor(RIGHT), 3.0)
	await select([leash])
	var handle = RIGHT + Vector3.UP * 0.4
	await drag(handle, handle + Vector3.RIGHT * 0.75)
	near(leash.max_length, 3.75, PIXELS)
	await undo()
	equal(leash.max_length, 3.0)

	await drag(handle, handle + Vector3.LEFT, false)
	near(leash.max_length, 2.0, PIXELS)
	await click(on_screen(handle), MOUSE_BUTTON_RIGHT)
	press_mouse(on_screen(handle), false)
	equal(leash.max_length, 3.0)


func test_the_tools_show_their_reach():
	for tool in [LeashArtifact.new(), LeashGrapple.new()]:
		tool.max_range = 1.5
		place(tool, Vector3.UP)
		await select([])
		var unselected = await screenshot()
		await select([tool])
		var selected = await screenshot("reach")
		var spoke = Vector3(-1, 0, 1).normalized()
		check(differs_at(Vector3.UP + spoke * 1.5, unselected, selected), "a circle at max_range")
		check(not differs_at(Vector3.UP + spoke * 1.9, unselected, selected), "none beyond it")
		await drag(Vector3(0, 1, -1.5), Vector3(0, 1, -2.5))
		near(tool.max_range, 2.5, 0.11)
		await undo()
		equal(tool.max_range, 1.5)


func test_the_plugin_is_switched_off_and_on():
	var leash = rope(anchor(LEFT), anchor(RIGHT), 4.0)
	await select([leash])
	for enabled in [false, true, false, true]:
		EditorInterface.set_plugin_enabled(PLUGIN, enabled)
		await select([leash.node_a, leash.node_b])
		equal(button("Tie with a leash") != null, enabled)
		await select([leash])
		equal(button("Fit length to ends") != null, enabled)
		equal(leash.get_gizmos().size(), 1 if enabled else 0)
