extends LoadTest
## Ropes on bodies that the engine's joints hold.

const JOINTS := ["PinJoint3D", "HingeJoint3D", "ConeTwistJoint3D", "Generic6DOFJoint3D"]
## Each part's mass and length, from the hand.
const FIGURE := [[0.5, 0.1], [1.5, 0.3], [3.0, 0.3], [45.0, 0.6], [20.0, 0.8]]


func _hook_and_load(type, at, mass := 200.0) -> Dictionary:
	var hook := part(0.5, at + Vector3.DOWN * 3.0, Vector3.ONE * 0.2)
	var cargo := part(mass, at + Vector3.DOWN * 3.6, Vector3.ONE * 0.8)
	var joint := join(ClassDB.instantiate(type), hook, cargo, at + Vector3.DOWN * 3.1)
	return {hook = hook, cargo = cargo, joint = joint, leash = cable(anchor(at), hook, 3.0)}


func test_a_light_hook_holds_a_heavy_load_and_both_sleep():
	await for_each(JOINTS, _hang_and_sleep)


func _hang_and_sleep(type, at, label):
	var it := _hook_and_load(type, at)
	below(await peak(2.0, stretch.bind(it.leash)), 0.001, label)
	within(it.leash.get_tension(), 200.5 * G, 0.005, label)
	check(all_sleep([it.hook, it.cargo]), label)
	it.cargo.apply_central_impulse(Vector3.RIGHT * 200.0)
	below(await peak(2.0, stretch.bind(it.leash)), 0.005, "woken, " + label)


func test_freeing_or_unhooking_a_joint_adds_no_energy():
	await for_each(["free", "unhook", "load freed", "asleep"], _let_the_load_go)


func _let_the_load_go(how, at, label):
	var it := _hook_and_load("PinJoint3D", at)
	await seconds(2.0 if how == "asleep" else 0.5)
	match how:
		"unhook":
			it.joint.node_b = NodePath()
			it.joint.node_a = NodePath()
		"load freed":
			it.cargo.free()
		_:
			it.joint.free()
	below(await peak(0.5, top_speed.bind([it.hook])), 0.05 + G * tick_time(), label)
	within(it.leash.get_tension(), 0.5 * G, 0.02, label)


func test_a_joint_that_is_given_its_bodies_later_holds_them():
	await for_each(JOINTS, _hook_on_later)


func _hook_on_later(type, at, label):
	var it := _hook_and_load(type, at)
	it.joint.node_a = NodePath()
	it.joint.node_b = NodePath()
	it.cargo.freeze = true
	await seconds(0.5)
	it.cargo.freeze = false
	it.joint.node_a = it.hook.get_path()
	it.joint.node_b = it.cargo.get_path()
	below(await peak(1.0, stretch.bind(it.leash)), unseen_fall(), label)
	within(it.leash.get_tension(), 200.5 * G, 0.01, label)


func test_a_ragdoll_swings_by_its_hand_and_gains_no_energy():
	await for_each(["PinJoint3D", "ConeTwistJoint3D"], _swing_a_figure)


func _swing_a_figure(type, at, label):
	var along := Vector3(0.5, -sqrt(0.75), 0)
	var parts := []
	var reached := 3.0
	for it in FIGURE:
		var body := part(it[0], at + along * (reached + it[1] / 2.0), Vector3(0.2, it[1], 0.2), 0.0)
		body.rotation.z = PI / 6.0
		if parts:
			var joint: Joint3D = ClassDB.instantiate(type)
			joint.rotation.z = PI / 6.0 - PI / 2.0
			join(joint, parts[-1], body, at + along * reached)
		parts.append(body)
		reached += it[1]
	var leash := cable(anchor(at), parts[0], 3.05)
	var height := func():
		return parts.reduce(func(sum, body): return sum + body.mass * body.position.y, 0.0) / 70.0
	var start: float = height.call()
	below(await peak(4.0, stretch.bind(leash)), 0.02, label)
	var highest := await peak(4.5, height)
	below(highest, start + 0.01, label)
	above(highest, start - 0.15, "it still swings, " + label)


func test_physical_bones_fall_onto_a_rope_and_hang():
	var types := [
		PhysicalBone3D.JOINT_TYPE_PIN,
		PhysicalBone3D.JOINT_TYPE_CONE,
		PhysicalBone3D.JOINT_TYPE_HINGE
	]
	await for_each(types, _drop_a_skeleton)


func _drop_a_skeleton(type, at, label):
	var skeleton: Skeleton3D = place(Skeleton3D.new(), at + Vector3.DOWN * 2.5)
	var simulator := PhysicalBoneSimulator3D.new()
	# Every other bone has no body, as in a real skeleton.
	for index in 2 * FIGURE.size():
		skeleton.add_bone(str(index))
		skeleton.set_bone_parent(index, index - 1)
		skeleton.set_bone_rest(index, Transform3D(Basis(), Vector3.DOWN * 0.2 * signi(index)))
	skeleton.reset_bone_poses()
	skeleton.add_child(simulator)
	var bones := []
	for index in FIGURE.size():
		var bone: PhysicalBone3D = add_box(PhysicalBone3D.new(), Vector3(0.15, 0.4, 0.15))
		bone.mass = FIGURE[index][0]
		bone.collision_layer = 0
		bone.set("bone_name", str(2 * index))
		bone.body_offset = Transform3D(Basis(), Vector3.DOWN * 0.2)
		bone.joint_offset = Transform3D(Basis(), Vector3.UP * 0.2)
		bone.joint_type = type if bones else PhysicalBone3D.JOINT_TYPE_NONE
		simulator.add_child(bone)
		bones.append(bone)
	await seconds(0.1)
	simulator.physical_bones_start_simulation()
	var leash := cable(anchor(at), bones[0], 3.2)
	below(await peak(2.5, stretch.bind(leash)), 0.005, label)
	within(leash.get_tension(), 70.0 * G, 0.01, label)
	check(all_sleep(bones), label)


func test_a_drawbridge_is_held_and_raised():
	await for_each(["world second", "world first", "on a wall"], _raise_a_drawbridge)


func _raise_a_drawbridge(variant, at, label):
	var deck := part(300.0, at + Vector3.RIGHT * 2.0, Vector3(4, 0.2, 2))
	var wall = block(at + Vector3.LEFT * 2.0) if variant == "on a wall" else null
	var sides := [deck, wall] if variant == "world second" else [wall, deck]
	join(HingeJoint3D.new(), sides[0], sides[1], at)
	var leash := cable(anchor(at + Vector3.UP * 3.0), deck, 5.0, {offset_b = Vector3.RIGHT * 2.0})
	below(await peak(0.9, stretch.bind(leash)), 0.001, label)
	# Moments about the hinge: m g · 2 m = T · 3/5 · 4 m.
	within(leash.get_tension(), 300.0 * G * 2.0 / 2.4, 0.01, label)
	leash.reel_to(sqrt(13.0), 1.0)
	below(await peak(3.0, stretch.bind(leash)), 0.005, label)
	near(deck.rotation.z, PI / 6.0, 0.01, label)


func test_a_winch_stalls_at_its_limit_against_a_joints_stop():
	var variants := []
	for kind in ["hinge", "six axes turning", "slider", "six axes sliding"]:
		for sides in ["first", "second", "alone"]:
			variants.append([kind, sides])
	await for_each(variants, _pull_to_a_stop, [60, 120])


## Each joint goes 0.5 one way, and 0.2 the other.
func _pull_to_a_stop(variant, at, label):
	var door := part(30.0, at + Vector3.RIGHT, Vector3(2, 0.2, 1))
	door.gravity_scale = 0.0
	var frame = null if variant[1] == "alone" else block(at + Vector3.BACK * 3.0)
	var sides := [frame, door] if variant[1] == "second" else [door, frame]
	var turns: bool = variant[0] in ["hinge", "six axes turning"]
	match variant[0]:
		"hinge":
			var limits := {"angular_limit/lower": -0.2, "angular_limit/upper": 0.5}
			join(HingeJoint3D.new(), sides[0], sides[1], at, limits).set(
				"angular_limit/enable", true
			)
		"six axes turning":
			var limits := {"angular_limit_z/lower_angle": -0.2, "angular_limit_z/upper_angle": 0.5}
			join(Generic6DOFJoint3D.new(), sides[0], sides[1], at, limits)
		"slider":
			var limits := {"linear_limit/lower_distance": -0.2, "linear_limit/upper_distance": 0.5}
			join(SliderJoint3D.new(), sides[0], sides[1], at, limits)
		_:
			var limits := {
				"linear_limit_x/lower_distance": -0.2, "linear_limit_x/upper_distance": 0.5
			}
			join(Generic6DOFJoint3D.new(), sides[0], sides[1], at, limits)
	var winch := anchor(at + (Vector3(2, 4, 0) if turns else Vector3(6, 0, 0)))
	var leash := cable(winch, door, 4.0, {offset_b = Vector3.RIGHT, reel_max_force = 1200.0})
	leash.reel_to(0.5, 1.0)
	below(await peak(2.5, leash.get_tension), 1.05 * 1200.0, label)
	within(leash.get_tension(), 1200.0, 0.01, label)
	below(await peak(0.5, top_speed.bind([door])), 0.01, label)
	# The engine's own stop, with no rope, is the measure of where that is: Godot Physics has its
	# hinges' angles up to 0.07 off.
	var reached := door.rotation.z if turns else door.position.x - 1.0
	leash.dispose()
	door.constant_force = Vector3.UP * 30.0 if turns else Vector3.RIGHT * 30.0
	await seconds(2.0)
	near(door.rotation.z if turns else door.position.x - 1.0, reached, 0.03, label)
	near(minf(absf(reached - 0.2), absf(reached - 0.5)), 0.0, 0.07, label)


func test_a_crank_lifts_its_bucket():
	await for_each([0.5, 2.0], _turn_a_crank)


func _turn_a_crank(speed, at, label):
	var drum := part(3.0, at, Vector3(0.6, 0.6, 0.4), 0.0)
	var motor := {"motor/enable": true, "motor/target_velocity": speed, "motor/max_impulse": 100.0}
	join(HingeJoint3D.new(), drum, null, at, motor)
	var bucket := part(80.0, at + Vector3.DOWN * 3.3)
	var leash := cable(drum, bucket, 3.0, {offset_a = Vector3.DOWN * 0.3})
	below(await peak(PI / speed, stretch.bind(leash)), 0.01, label)
	near(bucket.position.y, -2.7, 0.03, label)


func test_a_load_on_a_hinge_of_a_moving_ship_is_held():
	var ship := animatable(Vector3.ZERO)
	var boom := part(50.0, Vector3(2, 0, 0), Vector3(3, 0.2, 0.2), 0.0)
	join(HingeJoint3D.new(), ship, boom, Vector3(0.5, 0, 0))
	var leash := cable(
		ship, boom, 5.0, {offset_a = Vector3(0.5, 4, 0), offset_b = Vector3(1.5, 0, 0)}
	)
	leash.response_a = Leash.RESPONSE_ANCHOR
	var speed := [0.0]
	var sail := func():
		speed[0] = minf(speed[0] + 2.0 * tick_time(), 3.0)
		ship.position.z += speed[0] * tick_time()
		return stretch(leash)
	below(await peak(3.0, sail), 0.005)
	within(leash.get_tension(), 50.0 * G * 1.5 / 2.4, 0.05)
