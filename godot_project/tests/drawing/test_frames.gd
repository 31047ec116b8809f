extends DrawingTest
## sample_frame(), and the links and fittings that use it.

const HOOK := preload("res://addons/leash/styles/grappling_hook.tscn")


## The turn between two bases in degrees, less the turn that -Z had to make.
func twist(from: Basis, to: Basis) -> float:
	return rad_to_deg((Quaternion(from.z, to.z) * from.y).angle_to(to.y))


func fittings(owner_node: Node) -> Array:
	var is_hook := func(node): return node.scene_file_path and not node.is_queued_for_deletion()
	return owner_node.get_children(true).filter(is_hook)


func test_a_rope_that_loops_the_loop_never_flips():
	for tilt in [0.0, 0.01, 0.3]:
		var leash := strung(Vector3.ZERO, Vector3.RIGHT * 3.0, 3.0)
		var before := leash.sample_frame(0.5).basis
		for degrees in range(2, 722, 2):
			var place := Vector3.RIGHT.rotated(
				Vector3(0, tilt, 1).normalized(), deg_to_rad(degrees)
			)
			leash.node_b.position = place * 3.0
			var now := leash.sample_frame(0.5).basis
			below(twist(before, now), 0.1 + 7.0 * tilt, "at %d°" % degrees)
			near(-now.z, place, 1e-3)
			before = now


func test_frames_do_not_twist_along_a_helix_of_guides():
	var leash := strung(Vector3.RIGHT, Vector3(1, 4, 0), 30.0, {shape = 1, segments = 64})
	var ring := func(step): return anchor(Vector3(cos(step), step / 3.0, sin(step)))
	leash.guides = range(1, 12).map(ring)
	await ticks(2)
	for step in 2000:
		var frames := [step, step + 1].map(func(at): return leash.sample_frame(at / 2000.0))
		below(twist(frames[0].basis, frames[1].basis), 5.0)
		near(frames[0].origin, leash.sample_transform(step / 2000.0).origin, 1e-4)
		near(frames[0].basis.determinant(), 1.0, 1e-4)


func test_flags_stay_upright_on_a_ship_that_turns():
	var leash := strung(Vector3.ZERO, Vector3(6, 2, 0), 7.0, {shape = 1})
	for step in 720:
		leash.node_b.position = Vector3(6, 2, 0).rotated(Vector3.UP, step * 0.05)
		var frame := leash.sample_frame(0.3).basis
		check(absf(frame.x.y) < 0.01 and frame.y.y > 0.0, str(frame))


func test_a_rope_with_no_length_and_a_bad_ratio_give_a_place():
	var leash := strung(Vector3.ONE, Vector3.ONE, 0.0)
	equal(leash.sample_frame(0.5).origin, Vector3.ONE)
	expect_error("ratio must be")
	check(leash.sample_frame(NAN).is_finite())


func test_links_keep_their_spacing_as_rope_is_paid_out():
	Leash.set_drawing_forced(true)
	var links := {link_mesh = BoxMesh.new(), link_spacing = 0.25, shape = 1, segments = 64}
	var leash := strung(Vector3.ZERO, Vector3(4, 0, 0), 4.0, links)
	await frames(2)
	for length in [4.5, 6.0, 11.0, 4.0]:
		var before: int = Leash.get_statistics().links_placed
		leash.max_length = length
		await frames(3)
		equal(
			Leash.get_statistics().links_placed - before, length / 0.25, "once, and then it rests"
		)


func test_links_with_no_tube_lie_on_the_floor_by_their_own_width():
	ground()
	await ticks(2)
	var leash := strung(Vector3(0, 0.3, 0), Vector3(2, 0.3, 0), 5.0)
	leash.style = load("res://addons/leash/styles/chain_links.tres").duplicate(true)
	near(lowest(leash), 0.075 / 2.0, 1e-3)
	leash.style.link_mesh.width = 0.1
	await frames(2)
	near(lowest(leash), 0.05, 1e-3)


func test_fittings_stay_on_the_ends_and_point_into_the_rope():
	var load := ball(Vector3(2, -2, 0))
	var leash := cable(anchor(), load, 3.0, {style = styled({end_a_scene = HOOK})})
	leash.style.end_b_scene = HOOK
	leash.position = Vector3(5, 5, 5)
	await seconds(0.5)
	for _frame in 60:
		await frames(1)
		var placed := [leash.sample_frame(0.0), leash.sample_frame(1.0)]
		get_tree().paused = true
		await frames(1)
		var hooks := fittings(leash)
		near(hooks[0].global_position, Vector3.ZERO, 1e-4)
		near(hooks[1].global_position, load.position, 1e-4)
		near(hooks[0].global_basis.z, placed[0].basis.z, 0.1)
		near(hooks[1].global_basis.z, -placed[1].basis.z, 0.1)
		get_tree().paused = false
	equal(leash.get_child_count(), 0, "they are not the user's children")
	leash.style.end_a_scene = null
	await frames(2)
	equal(fittings(leash).size(), 1)


func test_a_cut_leaves_each_fitting_on_its_own_end_through_a_save():
	var ends := {end_a_scene = HOOK, end_b_scene = HOOK}
	var leash := strung(Vector3.ZERO, Vector3(4, 0, 0), 4.0, ends)
	leash.node_a.name = "A"
	leash.node_b.name = "B"
	await frames(2)
	leash.cut(2.0)
	for _pass in 2:
		await frames(2)
		var places := []
		var leashes := Leash.get_all(get_world_3d())
		for piece in leashes:
			places.append_array(fittings(piece).map(func(hook): return roundi(hook.position.x)))
		equal(places, [0, 4])
		var text := LeashSave.to_json(self)
		leashes.map(func(piece): piece.free())
		check(LeashSave.from_json(self, text).ok)


func test_a_grapples_hook_flies_and_then_sits_in_its_target():
	var grapple: LeashGrapple = place(
		LeashGrapple.new(), Vector3.ZERO, ball(Vector3.ZERO, 1, false)
	)
	grapple.aim = grapple
	grapple.target_group = &""
	grapple.hook_speed = 20.0
	grapple.style = styled({end_a_scene = HOOK})
	block(Vector3(0, 0, -10.5))
	await ticks(2)
	grapple.fire()
	await seconds(0.25)
	near(fittings(grapple)[0].global_position, Vector3(0, 0, -5), 0.5)
	await seconds(0.5)
	equal(fittings(grapple), [])
	near(fittings(grapple.get_leash())[0].global_position, Vector3(0, 0, -10), 0.05)


func test_an_end_scene_must_be_3d():
	var flat := PackedScene.new()
	var root := Control.new()
	flat.pack(root)
	root.free()
	var style := styled({end_a_scene = HOOK})
	expect_error(
		"end_a_scene must be a scene whose root is a Node3D, not one whose root is Control"
	)
	style.end_a_scene = flat
	equal(style.end_a_scene, HOOK)
