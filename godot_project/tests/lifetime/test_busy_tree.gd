extends ToolTest
## Ropes that are tied, snapped or changed while the engine is adding or removing nodes.

const BUSY := "Parent node is busy"


func effect_style() -> LeashStyle:
	var root := Marker3D.new()
	root.name = "Effect"
	var style := LeashStyle.new()
	style.snap_effect = PackedScene.new()
	style.snap_effect.pack(root)
	root.free()
	return style


func test_a_snap_shows_its_effect_while_a_sibling_leaves():
	var leash := rope(anchor(), ball(Vector3(0, -2, 0)), 2.0, {style = effect_style()})
	var enemy := anchor()
	enemy.tree_exiting.connect(leash.snap)
	await ticks(2)
	enemy.free()
	await frames(1)
	check(has_node("Effect"))


func test_a_pooled_body_comes_back_with_a_new_rope():
	for body in [ball(Vector3(0, -2, 0)), animatable(Vector3(0, -2, 0))]:
		remove_child(body)
		var leash := Leash.between(anchor(), body, 2.0)
		body.add_child(leash)
		add_child(body)
		equal(LeashAttachable.find_on(body).get_leashes(), [leash])
		await frames(1)
		equal(LeashAttachable.find_on(body).get_parent(), body)


func test_a_body_may_be_disabled_as_soon_as_it_is_given_its_rope():
	var body := ball(Vector3(0, -2, 0))
	body.add_child(Leash.between(anchor(), body, 2.0))
	body.process_mode = PROCESS_MODE_DISABLED
	await frames(1)
	equal(LeashAttachable.find_on(body).get_parent(), body)


func test_a_click_while_a_sibling_leaves_loses_no_leash():
	var tool := artifact(Vector3.ZERO, {leash_parent = self})
	var load := ball(Vector3(0, -2, 0))
	var enemy := anchor()
	enemy.tree_exiting.connect(tool.use_on.bind(load, load.position))
	expect_error(BUSY)
	enemy.free()
	await frames(1)
	equal(tool.get_held_leashes().map(func(leash): return leash.get_parent()), [self])


## The engine would leave any other node in its parent's list, freed.
func test_a_leash_that_is_freed_while_a_sibling_leaves_goes_at_the_end_of_the_frame():
	for is_disposed in [false, true]:
		var leash := rope(anchor(), ball(Vector3(0, -2, 0)), 2.0)
		var id := leash.get_instance_id()
		var reasons := record(leash.disposed)
		var enemy := anchor()
		enemy.tree_exiting.connect(func(): instance_from_id(id).free())
		await ticks(2)
		if is_disposed:
			leash.dispose()
		expect_error(BUSY, 2)
		enemy.free()
		check(is_instance_id_valid(id), "its parent still lists it")
		var children := get_child_count()
		await frames(1)
		check(not is_instance_id_valid(id), "it has gone")
		equal(get_child_count(), children - 1)
		equal(reasons, [Leash.REASON_DISPOSED])


## Children leave last first, so the leash is outside the tree by then.
func test_so_does_one_that_is_freed_while_its_whole_room_leaves():
	for way in ["free", "remove"]:
		for is_disposed in [false, true]:
			var room := place(Node3D.new(), Vector3.ZERO)
			var enemy := place(Node3D.new(), Vector3.ZERO, room)
			var leash := Leash.between(anchor(), ball(Vector3(0, -2, 0)), 2.0)
			room.add_child(leash)
			var id := leash.get_instance_id()
			var reasons := record(leash.disposed)
			enemy.tree_exiting.connect(func(): instance_from_id(id).free())
			await ticks(2)
			if is_disposed:
				leash.dispose()
			expect_error(BUSY, 2 if is_disposed else 1)
			if way == "free":
				room.free()
			else:
				remove_child(room)
			await frames(1)
			check(not is_instance_id_valid(id), "it has gone")
			equal(reasons, [Leash.REASON_DISPOSED])
			if way == "remove":
				equal(room.get_children(), [enemy])
				room.free()


func test_a_grapple_that_can_take_no_tether_leaks_none():
	var grapple := equip(LeashGrapple.new(), ball(Vector3.ZERO))
	var point := hook_point(Vector3(0, 3, 0))
	var part := place(Node3D.new(), Vector3.ZERO, grapple)
	var caught := []
	part.tree_exiting.connect(func(): caught.append(grapple.attach_to(point, Vector3.ZERO)))
	expect_error(BUSY)
	part.free()
	equal([caught, grapple.is_attached()], [[false], false])


func test_a_rope_tied_to_a_body_as_it_is_freed_loses_its_end():
	var leash := rope(anchor(), ball(Vector3(0, -2, 0)), 2.0)
	var reasons := record(leash.disposed)
	var doomed := ball(Vector3(0, -3, 0))
	doomed.tree_exiting.connect(leash.set_node_b.bind(doomed))
	await ticks(2)
	doomed.free()
	await ticks(2)
	equal(reasons, [Leash.REASON_END_LOST])


## The engine leaves a child inside the tree if it is added during its parent's `tree_exiting`.
func test_nothing_is_left_in_the_tree_by_a_node_that_is_tied_as_it_leaves():
	var leash := rope(anchor(), ball(Vector3(0, -2, 0)), 2.0)
	var grapple := equip(LeashGrapple.new(), ball(Vector3.ZERO))
	var point := hook_point(Vector3(0, 3, 0))
	var leavers := [anchor(), ball(Vector3(0, -3, 0)), grapple]
	await ticks(2)
	for node in leavers.slice(0, 2):
		node.tree_exiting.connect(leash.set_node_b.bind(node))
	grapple.tree_exiting.connect(grapple.attach_to.bind(point, Vector3.ZERO))
	for node in leavers:
		node.get_parent().remove_child(node)
		var stranded = node.get_children(true).filter(func(child): return child.is_inside_tree())
		equal(stranded, [], node.get_class())
	await ticks(2)
	leavers.map(func(node): node.free())


## The engine crashes if it sorts a group with such a child in it, as a later handler may ask.
func test_nor_while_the_rest_of_its_branch_is_leaving():
	var leash := rope(anchor(), ball(Vector3(0, -2, 0)), 2.0)
	var room := place(Node3D.new(), Vector3.ZERO)
	var last := place(Node3D.new(), Vector3.ZERO, room)
	var end := place(Marker3D.new(), Vector3.ZERO, room)
	var grapple := equip(LeashGrapple.new(), ball(Vector3.ZERO))
	grapple.get_parent().reparent(room)
	var point := hook_point(Vector3(0, 3, 0))
	await ticks(2)
	end.tree_exiting.connect(leash.set_node_b.bind(end))
	grapple.tree_exiting.connect(grapple.attach_to.bind(point, Vector3.ZERO))
	var stranded := []
	last.tree_exiting.connect(
		func():
			for node in [end, grapple]:
				stranded.append_array(
					node.get_children(true).filter(func(child): return child.is_inside_tree())
				)
	)
	remove_child(room)
	equal(stranded, [])
	check(end.get_child(0) is LeashAttachable, "the end has its attachable")
	await ticks(2)
	room.free()


func test_an_object_that_is_tied_as_its_last_child_enters_gets_its_attachable():
	var leash := rope(anchor(), ball(Vector3(0, -2, 0)), 2.0)
	var end := anchor()
	var part := place(Node3D.new(), Vector3.ZERO, end)
	await ticks(1)
	remove_child(end)
	part.tree_entered.connect(leash.set_node_b.bind(end))
	allow_error(BUSY)
	add_child(end)
	await ticks(1)
	equal(LeashAttachable.find_on(end).get_parent(), end)


func test_a_leash_whose_guide_was_freed_can_be_copied_and_packed():
	var guides := [anchor(Vector3.RIGHT), anchor(Vector3.LEFT)]
	var leash := rope(anchor(), ball(Vector3(0, -2, 0)), 8.0, {guides = guides})
	guides[0].free()
	var copy := leash.duplicate()
	equal(copy.guides, [null, guides[1]])
	equal(PackedScene.new().pack(leash), OK)
	copy.free()


func test_a_change_does_not_hide_that_an_end_has_left():
	var load := ball(Vector3(0, -2, 0))
	var leash := rope(anchor(), load, 2.0)
	var reasons := record(leash.disposed)
	await ticks(2)
	remove_child(load)
	leash.collision_mask = 3
	await ticks(2)
	equal(reasons, [Leash.REASON_END_LOST])
	load.free()


func test_an_awaited_end_is_not_lost_when_the_other_is_reparented():
	var post := anchor()
	var late := Node3D.new()
	var reasons := record(rope(post, late, 2.0).disposed)
	await ticks(2)
	post.reparent(anchor())
	await ticks(2)
	add_child(late)
	equal(reasons, [])


func test_a_leash_disposed_by_its_first_attachable_is_added_before_it_is_removed():
	var ends := [anchor(), ball(Vector3(0, -2, 0))]
	var leash := Leash.between(ends[0], ends[1], 2.0)
	var heard := []
	var listen := func(attachable):
		attachable.leash_added.connect(func(_leash): heard.append("added"))
		attachable.leash_removed.connect(func(_leash): heard.append("removed"))
		leash.dispose()
	ends[0].child_entered_tree.connect(listen)
	add_child(leash)
	await frames(1)
	equal(heard, ["added", "removed"])


func test_an_attachable_that_is_taken_off_its_body_no_longer_speaks_for_it():
	var load := ball(Vector3(0, -2, 0))
	var leash := rope(anchor(), load, 2.0)
	var attachable := LeashAttachable.find_on(load)
	attachable.response = Leash.RESPONSE_ANCHOR
	load.remove_child(attachable)
	equal(LeashAttachable.find_on(load), null)
	await seconds(2.0)
	within(leash.get_tension(), G, 0.01)
	attachable.free()


func test_a_crate_that_a_load_rests_on_may_leave_the_tree():
	ground()
	var under := crate(Vector3(0, 1, 0), 100.0, 2.0)
	var load := crate(Vector3(0, 2.5, 0))
	cable(anchor(Vector3(4, 2.5, 0)), load, 4.0).reel_to(3.0, 0.5)
	await seconds(0.5)
	above(PhysicsServer3D.body_get_direct_state(load.get_rid()).get_contact_count(), 0)
	remove_child(under)
	await ticks(2)
	under.free()


func test_freeing_a_level_makes_no_new_attachable():
	var level := anchor()
	var lift := animatable(Vector3(0, -2, 0))
	lift.reparent(level)
	var leashes := [rope(level, lift, 3.0), rope(level, lift, 3.0)]
	await ticks(2)
	remove_child(level)
	LeashAttachable.find_on(lift).free()
	leashes[0].dispose()
	equal(LeashAttachable.find_on(lift), null)
	level.free()


func test_a_rope_waits_through_a_pause_for_an_end_that_is_not_in_the_tree():
	var load := ball(Vector3(0, -2, 0))
	remove_child(load)
	var leash := cable(anchor(), load, 2.0)
	get_tree().paused = true
	await ticks(3)
	get_tree().paused = false
	add_child(load)
	await seconds(0.5)
	within(leash.get_tension(), G, 0.01)
