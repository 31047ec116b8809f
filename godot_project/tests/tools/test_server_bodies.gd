extends ToolTest
## A wall that was made on the PhysicsServer3D, and has no node.

var _shape := BoxShape3D.new()
var _wall: RID


func _exit_tree():
	PhysicsServer3D.free_rid(_wall)


func raise_wall() -> void:
	_shape.size = Vector3(4, 4, 0.5)
	_wall = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(_wall, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(_wall, _shape.get_rid(), Transform3D(Basis(), Vector3(0, 0, -3)))
	PhysicsServer3D.body_set_space(_wall, get_world_3d().space)
	await ticks(3)


func test_it_breaks_a_grapples_line_of_sight():
	var grapple := equip(LeashGrapple.new(), block(Vector3.ZERO), {disconnect_on_los_break = true})
	var reasons := record(grapple.released)
	grapple.attach_to(hook_point(Vector3(0, 0, -6)), Vector3.ZERO)
	await ticks(3)
	equal(reasons, [])
	await raise_wall()
	equal(reasons, [LeashGrapple.RELEASE_LINE_OF_SIGHT])


func test_it_hides_a_target_from_the_aim_and_from_aim_assist():
	var tool := artifact()
	var grapple := equip(LeashGrapple.new(), tool.get_parent(), {aim_assist_angle = 20.0})
	var hook := hook_point(Vector3(0, 0, -6))
	await ticks(3)
	equal([grapple.get_aim_target(), tool.preview().result], [hook, LeashArtifact.RESULT_CREATED])
	await raise_wall()
	equal([grapple.get_aim_target(), tool.preview().result], [null, LeashArtifact.RESULT_MISSED])
