@tool
extends "live_gizmos.gd"
## Makes a rope clickable, and gives it a handle on each end and one for its length.

enum Handle { END_A, END_B, LENGTH }

const PROPERTIES: Array[String] = ["offset_a", "offset_b", "max_length"]
## m. The length's ruler lies this far beside the rope, so that its handle never covers an end's.
const RULER_OFFSET := 0.4
## m. The inspector's step for an offset.
const OFFSET_STEP := 0.001


func _get_gizmo_name() -> String:
	return "Leash"


func _has_gizmo(node: Node3D) -> bool:
	return node is Leash


func _property_of(handle: int) -> String:
	return PROPERTIES[handle]


func _outline(node: Node3D) -> Array:
	var leash := node as Leash
	return [leash.global_transform, leash.max_length, leash.get_rope_points()]


func _draw_gizmo(gizmo: EditorNode3DGizmo, to_local: Transform3D) -> void:
	var leash := gizmo.get_node_3d() as Leash
	var rope := _segments(leash.get_rope_points())
	if not rope.is_empty():
		gizmo.add_collision_segments(to_local * rope)
	var path := leash.get_path_points()
	if path.is_empty() or not _is_selected(leash):
		return
	var ruler := _ruler(leash)
	var reach := ruler.origin + ruler.basis.x * _last_leg_length(leash)
	var lines := rope + _segments([path[-2], ruler.origin, reach, reach - ruler.basis.y])
	gizmo.add_lines(to_local * lines, get_material("lines", gizmo))
	var handles := PackedVector3Array([path[0], path[-1], reach])
	gizmo.add_handles(to_local * handles, get_material("handles", gizmo), [])


func _set_handle(
	gizmo: EditorNode3DGizmo, handle: int, _secondary: bool, camera: Camera3D, cursor: Vector2
) -> void:
	var leash := gizmo.get_node_3d() as Leash
	if handle == Handle.LENGTH:
		var ruler := _ruler(leash)
		var last_leg := _distance_along(ruler.origin, ruler.basis.x, camera, cursor)
		if is_finite(last_leg):
			var length := leash.max_length - _last_leg_length(leash) + last_leg
			leash.max_length = maxf(snappedf(length, Actions.LENGTH_STEP), 0.0)
		return
	var node := leash.node_a if handle == Handle.END_A else leash.node_b
	if _has_volume(node):
		var now := node.to_global(leash.get(PROPERTIES[handle]))
		var point := _point_on(node, now, camera, cursor)
		leash.set(PROPERTIES[handle], node.to_local(point).snappedf(OFFSET_STEP))


## Where the cursor meets the end's own body, or else the cursor's place at the depth of `now`.
static func _point_on(node: Node3D, now: Vector3, camera: Camera3D, cursor: Vector2) -> Vector3:
	var eye := camera.project_ray_origin(cursor)
	var far := eye + camera.project_ray_normal(cursor) * RAY_LENGTH
	var query := PhysicsRayQueryParameters3D.create(eye, far)
	var hit := node.get_world_3d().direct_space_state.intersect_ray(query)
	var collider: Node = hit.get("collider")
	if collider != null and (collider == node or collider.is_ancestor_of(node)):
		return hit.position
	return camera.project_position(cursor, -camera.to_local(now).z)


## Starts beside the last corner before end B. X runs towards B, and Y is its offset from the rope.
static func _ruler(leash: Leash) -> Transform3D:
	var path := leash.get_path_points()
	var along := path[-2].direction_to(path[-1])
	if along == Vector3.ZERO:
		along = Vector3.DOWN
	var side := Vector3.UP.slide(along)
	if side.is_zero_approx():
		side = Vector3.RIGHT
	side = side.normalized() * RULER_OFFSET
	return Transform3D(along, side, along.cross(side), path[-2] + side)


## The rope that is left after its last guide.
static func _last_leg_length(leash: Leash) -> float:
	var path := leash.get_path_points()
	return leash.max_length - leash.get_span() + path[-2].distance_to(path[-1])


static func _segments(line: PackedVector3Array) -> PackedVector3Array:
	var ends := PackedVector3Array()
	for index in range(1, line.size()):
		ends.append_array([line[index - 1], line[index]])
	return ends
