extends RopeTest
## What a game can ask about a leashed object.


func test_it_appears_on_the_first_tie_and_tells_of_leashes():
	var body := ball(Vector3(0, -2, 0), 10.0)
	equal(LeashAttachable.find_on(body), null)
	var first := rope(anchor(), body, 2.0)
	var attachable := LeashAttachable.find_on(body)
	equal(
		[attachable.get_parent(), LeashAttachable.get_or_add(body.get_child(0))], [body, attachable]
	)
	await seconds(8.0)
	within(attachable.get_net_force(), Vector3(0, 98, 0), 0.01)
	var added := record(attachable.leash_added)
	var removed := record(attachable.leash_removed)
	var second := rope(anchor(), body, 9.0)
	first.dispose()
	equal([added, removed, attachable.get_leashes()], [[second], [first], [second]])
	second.node_b = null
	check(not attachable.has_leashes())
	await ticks(2)
	check(is_instance_valid(second), "null disposes nothing")


func test_a_leash_under_its_own_end_finds_it_while_loading():
	var body := add_box(RigidBody3D.new(), Vector3.ONE)
	var leash := Leash.between(anchor(Vector3(0, 2, 0)), body, 2.0)
	body.add_child(leash)
	add_child(body)
	equal(LeashAttachable.find_on(body).get_leashes(), [leash])
	await ticks(1)
	equal(LeashAttachable.find_on(body).get_parent(), body)


func test_one_placed_beforehand_is_used():
	var body := ball(Vector3(0, -2, 0))
	var placed := LeashAttachable.new()
	placed.response = Leash.RESPONSE_ANCHOR
	body.add_child(placed)
	var leash := rope(anchor(), body, 2.0, {break_force = 0.0})
	await seconds(0.5)
	equal(placed.get_leashes(), [leash])
	within(body.linear_velocity.y, -G * 0.5, 0.01)
	placed.free()
	await seconds(6.0)
	within(leash.get_tension(), G, 0.01, "without it, the defaults hold")


func test_add_leash_and_remove_leash_only_change_the_list():
	var leash := rope(anchor(), block(Vector3(2, 0, 0)), 3.0)
	var bystander := block(Vector3(0, 5, 0))
	var listed := LeashAttachable.get_or_add(bystander)
	var added := record(listed.leash_added)
	listed.add_leash(leash)
	listed.add_leash(leash)
	equal([listed.get_leashes(), added], [[leash], [leash]])
	check(not leash.references_object(bystander))
	var on_end := LeashAttachable.find_on(leash.node_b)
	on_end.remove_leash(leash)
	check(not on_end.has_leashes() and leash.references_object(leash.node_b))
	on_end.add_leash(leash)
	check(on_end.has_leashes())
	var reasons := record(leash.disposed)
	bystander.queue_free()
	await ticks(2)
	equal(reasons, [Leash.REASON_END_LOST])
