extends ToolTest
## Each bad value gets one error that names the node and the property, and changes nothing.

const AMOUNTS := [NAN, -1.0, INF]
const LIMITS := [NAN, -1.0, -INF]
const CONSTANTS := [-1, 3, 99]
const RESPONSES := [-1, 4, 99]
const MASKS := [-1, 1 << 32]
const VECTORS := [Vector3(NAN, 0, 0), Vector3(0, INF, 0)]


func check_refusals(node: Node, properties: Dictionary) -> void:
	for property in properties:
		var before = node.get(property)
		for value in properties[property]:
			node.set(property, value)
			equal(node.get(property), before, property)
		expect_error("%s': %s must be" % [node.name, property], properties[property].size())


func test_leash_properties():
	var leash := rope(anchor(), anchor(), 3.0, {name = "Lead"})
	var properties := {guides = [[1], ["ring"]], collision_mask = MASKS}
	for property in ["max_length", "min_length", "stiffness", "damping", "break_window"]:
		properties[property] = AMOUNTS
	properties.merge({break_force = LIMITS, reel_max_force = LIMITS})
	properties.merge({offset_a = VECTORS, offset_b = VECTORS})
	properties.merge({mode = CONSTANTS, response_a = RESPONSES, response_b = RESPONSES})
	check_refusals(leash, properties)


func test_handling():
	var leash := rope(anchor(), anchor(Vector3.RIGHT * 3.0), 3.0, {name = "Line"})
	var properties := {friction = AMOUNTS, mass_per_length = AMOUNTS}
	check_refusals(leash, properties.merged({reel_slip_force = LIMITS, reel_slip_length = LIMITS}))
	check_refusals(LeashAttachable.get_or_add(anchor()), {friction = [NAN, INF]})
	var grip := LeashGrip.new()
	grip.name = "Hand"
	ball(Vector3.RIGHT).add_child(grip)
	check_refusals(
		grip, {distance = AMOUNTS, climb_speed = [NAN, INF], slip_force = LIMITS, reach = LIMITS}
	)
	check(not grip.grab(null) and not grip.grab(leash, NAN))
	expect_error("leash must be")
	for method in ["get_tension_at", "get_position_at", "get_velocity_at", "cut"]:
		leash.call(method, NAN)
	leash.apply_impulse(Vector3.ONE, NAN)
	expect_error("distance must be", 6)
	leash.apply_impulse(Vector3.INF, 1.0)
	expect_error("impulse must be")
	leash.get_closest_distance(Vector3.INF)
	expect_error("world_point must be")
	equal([leash.max_length, leash.get_grips()], [3.0, []])


func test_attachable_properties():
	var properties := {response = RESPONSES, mass = AMOUNTS + [0.0], pull_strength = LIMITS}
	properties.climb_height = AMOUNTS
	check_refusals(LeashAttachable.get_or_add(anchor()), properties)


func test_artifact_properties():
	var wrong_root := PackedScene.new()
	wrong_root.pack(anchor())
	var properties := {leash_scene = [wrong_root, PackedScene.new()], leashable_layers = MASKS}
	for property in ["max_range", "max_leash_length", "stiffness", "damping"]:
		properties[property] = AMOUNTS
	properties.merge({aim_mode = CONSTANTS, click_flow = CONSTANTS, out_of_reach = CONSTANTS})
	properties.merge({obstruction = CONSTANTS, rope_aim_radius = AMOUNTS})
	check_refusals(
		artifact(Vector3.ZERO, {name = "Tool"}), properties.merged({break_force = LIMITS})
	)


func test_grapple_properties():
	var properties := {
		max_range = AMOUNTS, aim_assist_angle = AMOUNTS + [91.0], collision_mask = MASKS
	}
	properties.merge({aim_mode = CONSTANTS, mode = CONSTANTS, break_tether_velocity = LIMITS})
	properties.merge({hook_speed = LIMITS + [0.0], reel_speed = [NAN, INF, -INF]})
	properties.merge({arrive_distance = AMOUNTS, target_response = CONSTANTS})
	check_refusals(equip(LeashGrapple.new(), ball(Vector3.ZERO), {name = "Hook"}), properties)


func test_methods():
	var post := block(Vector3(2, 0, 0))
	var leash := rope(anchor(), post, 3.0)
	var tool := artifact(Vector3(0, 4, 0))
	var grapple := equip(LeashGrapple.new(), ball(Vector3.ZERO), {target_group = &""})
	var outside := Node3D.new()
	var with_points := [
		leash.configure_endpoint_a_on_object,
		leash.configure_endpoint_b_on_object,
		leash.terminate_hand_end_onto,
		tool.use_on,
		tool.take_another,
		grapple.attach_to
	]
	for method in with_points:
		method.call(null, Vector3.ZERO)
		method.call(outside, Vector3.ZERO)
		method.call(post, Vector3(NAN, 0, 0))
	outside.free()
	expect_error("target must be", 2 * with_points.size())
	expect_error("world_point must be", with_points.size() + 1)
	check(not tool.untie(null, Vector3.ZERO) and not tool.untie(leash, Vector3.INF))
	LeashAttachable.find_on(post).add_leash(null)
	LeashAttachable.find_on(post).remove_leash(null)
	expect_error("leash must be", 3)
	leash.configure_endpoint_b_on_player_hand(null, null)
	expect_error("muzzle must be")
	check(not leash.references_object(null))
	equal([LeashAttachable.find_on(null), LeashAttachable.get_or_add(null)], [null, null])
	expect_error("node must be", 3)
	for arguments in [[NAN, 1.0], [-1.0, 1.0], [1.0, 0.0], [1.0, NAN]]:
		leash.reel_to(arguments[0], arguments[1])
	expect_error("length must be", 3)
	expect_error("speed must be", 2)
	var made := Leash.between(null, post, -2.0)
	expect_error(" a must be")
	equal([made.node_b, made.max_length], [post, 8.0])
	made.free()
	equal([leash.node_b, leash.offset_b, leash.is_reeling()], [post, Vector3.ZERO, false])
	check(tool.get_held_leashes().is_empty() and not grapple.is_attached())


func test_rays():
	var world := rope(anchor(), anchor(Vector3.UP), 1.0).get_world_3d()
	equal([Leash.get_all(null), Leash.intersect_ray(null, Vector3.ZERO, Vector3.UP)], [[], {}])
	expect_error("world must be", 2)
	for vector in VECTORS:
		equal(Leash.intersect_ray(world, vector, Vector3.UP), {})
		equal(Leash.intersect_ray(world, Vector3.UP, vector), {})
	for radius in AMOUNTS:
		equal(Leash.intersect_ray(world, Vector3.ZERO, Vector3.UP, radius), {})
	expect_error("from must be", 2)
	expect_error("to must be", 2)
	expect_error("radius must be", 3)


func test_a_freed_argument_changes_nothing():
	var leash := rope(anchor(), block(Vector3(2, 0, 0)), 3.0)
	var post := leash.node_b
	var arguments := [Node3D.new(), Vector3.ZERO]
	arguments[0].free()
	allow_error("configure_endpoint_b_on_object")
	leash.callv("configure_endpoint_b_on_object", arguments)
	equal(leash.node_b, post)


func test_both_ends_on_one_moving_body_warn_and_pull_nothing():
	var body := ball(Vector3.ZERO, 1.0, false)
	var leash := rope(body, body, 0.1, {offset_a = Vector3.UP, offset_b = Vector3.RIGHT})
	expect_error("both ends are on one moving body")
	await ticks(5)
	equal([leash.get_tension(), body.angular_velocity], [0.0, Vector3.ZERO])


func test_extreme_but_legal_values_stay_finite():
	var bodies := []
	for settings in [
		{stiffness = 0.0},
		{damping = 0.0},
		{stiffness = 1e15, damping = 1e15},
		{break_window = 1e15},
		{max_length = 1e15}
	]:
		for inextensible in [false, true]:
			bodies.append(ball(Vector3(1, -2, 0)))
			var leash := rope(
				anchor(),
				bodies[-1],
				2.0,
				settings.merged({inextensible = inextensible, break_force = INF})
			)
			leash.reel_to(1.0, INF)
	await seconds(1.0)
	for body in bodies:
		below(body.position.length(), 100.0)
